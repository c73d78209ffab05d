// The colours. A point's is one lookup in these tables, for the shaders and the kernels alike.
#pragma once

#include <stdint.h>

#include "kernels/wrapper/job.h"

enum { PALETTE_HEIGHT, PALETTE_SPEED, PALETTE_CATEGORIES, PALETTE_COUNT };

enum { BACKGROUND = 0x160c09 }; // 0xBBGGRR, like the tables

typedef struct Palettes {
    uint32_t colours[PALETTE_COUNT][PALETTE_SIZE];
} Palettes;

Palettes make_palettes(void);
