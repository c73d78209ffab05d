#include "colour_tables.h"

#include <math.h>

enum { STOPS = 7 };

// As 0xRRGGBB, evenly spaced. Both ramps brighten all the way, so they read in greyscale too.
static const uint32_t deep_to_foam[STOPS] = {0x35207a, 0x2b48b8, 0x1f7fd6, 0x1fb5cf,
                                             0x5fe0bd, 0xd2f3a6, 0xfff6d8};
static const uint32_t slow_to_fast[STOPS] = {0x1c4fd0, 0x25a5e8, 0x9a6cf0, 0xf254a8,
                                             0xff8a4a, 0xffd25e, 0xfffbe0};

// Okabe and Ito's colours, which stay distinct for most colour-blind viewers, with white for black.
static const uint32_t hues[CATEGORY_HUES] = {0xe69f00, 0x56b4e9, 0x009e73, 0xf0e442,
                                             0x0072b2, 0xd55e00, 0xcc79a7, 0xeeeeee};

// Also turns 0xRRGGBB into the byte order of a texel.
static uint32_t mix(uint32_t from, uint32_t to, double t)
{
    uint32_t colour = 0;
    for (int shift = 0; shift <= 16; shift += 8) {
        double channel = (1 - t) * (from >> shift & 255) + t * (to >> shift & 255);
        colour |= (uint32_t)lround(channel) << (16 - shift);
    }
    return colour;
}

static uint32_t along_ramp(const uint32_t stops[STOPS], int index)
{
    double place = index * (STOPS - 1.0) / (PALETTE_SIZE - 1);
    int stop = (int)fmin(place, STOPS - 2);
    return mix(stops[stop], stops[stop + 1], place - stop);
}

Palettes make_palettes(void)
{
    Palettes palettes;
    for (int i = 0; i < PALETTE_SIZE; i++) {
        palettes.colours[PALETTE_HEIGHT][i] = along_ramp(deep_to_foam, i);
        palettes.colours[PALETTE_SPEED][i] = along_ramp(slow_to_fast, i);
        palettes.colours[PALETTE_CATEGORIES][i] =
            mix(hues[i % CATEGORY_HUES], 0, i < CATEGORY_HUES ? 0 : 0.45);
    }
    return palettes;
}
