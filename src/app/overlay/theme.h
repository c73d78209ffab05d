// The overlay's colours and sizes.
#pragma once

#include "canvas.h"

#define COLOUR_PANEL 0x141a2ae6U
#define COLOUR_HELP_PANEL 0x141a2af7U
#define COLOUR_PROBLEM_PANEL 0x3d121cf2U
#define COLOUR_FAINT 0xffffff14U
#define COLOUR_BRIGHT 0xf4f6fbffU
#define COLOUR_DIM 0xa5b0c8ffU
#define COLOUR_BLUE 0x62c6ffffU
#define COLOUR_GREEN 0x7be0a0ffU
#define COLOUR_AMBER 0xffc868ffU
#define COLOUR_VIOLET 0xc4a0ffffU
#define COLOUR_ROSE 0xffb3b8ffU

// In pixels.
typedef struct Sizes {
    int large, normal, small; // text
    int gap;                  // around and inside panels
} Sizes;
