#include "theme.h"

#include <glib.h>

// clang-format off
static const uint32_t colours[][SWELL_THEME_COUNT] = {
    //                        dark        light
    [COLOUR_PANEL]         = {0x141a2ae6, 0xe9ebf0ee},
    [COLOUR_HELP_PANEL]    = {0x141a2af7, 0xe9ebf0fa},
    [COLOUR_PROBLEM_PANEL] = {0x3d121cf2, 0xffdde0f7},
    [COLOUR_FAINT]         = {0xffffff1c, 0x10183022},
    [COLOUR_STRONG]        = {0xf4f6fbff, 0x10141fff},
    [COLOUR_DIM]           = {0xa5b0c8ff, 0x4a5468ff},
    [COLOUR_BLUE]          = {0x62c6ffff, 0x0b62b8ff},
    [COLOUR_GREEN]         = {0x7be0a0ff, 0x0c7540ff},
    [COLOUR_AMBER]         = {0xffc868ff, 0xa35400ff},
    [COLOUR_VIOLET]        = {0xc4a0ffff, 0x7040c0ff},
    [COLOUR_ROSE]          = {0xffb3b8ff, 0x9c1c2cff},
};
// clang-format on

uint32_t theme_rgba(SwellTheme theme, ThemeColour colour)
{
    return colours[colour][theme];
}

Sizes theme_sizes(int width, int height, double display_scale)
{
    int least = (int)(9 * MAX(display_scale, 1));
    int normal = CLAMP(MIN(height / 40, width / 60), least, 108);
    return (Sizes){normal * 3 / 2, normal, MAX(normal * 5 / 6, least), normal * 5 / 9};
}
