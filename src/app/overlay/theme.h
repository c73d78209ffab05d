// The overlay's colours and sizes.
#pragma once

#include <stdint.h>

#include "swell.h"

typedef enum ThemeColour {
    COLOUR_PANEL,
    COLOUR_HELP_PANEL,
    COLOUR_PROBLEM_PANEL,
    COLOUR_FAINT,
    COLOUR_STRONG,
    COLOUR_DIM,
    COLOUR_BLUE,
    COLOUR_GREEN,
    COLOUR_AMBER,
    COLOUR_VIOLET,
    COLOUR_ROSE,
} ThemeColour;

uint32_t theme_rgba(SwellTheme theme, ThemeColour colour); // as 0xRRGGBBAA

// In pixels.
typedef struct Sizes {
    int large, normal, small; // text
    int gap;                  // around and inside panels
} Sizes;

// All follow the picture's size, down to the smallest text that the display shows clearly.
Sizes theme_sizes(int width, int height, double display_scale);
