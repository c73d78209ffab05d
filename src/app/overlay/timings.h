// The frame rate, and a running chart of where each frame's time went.
#pragma once

#include "theme.h"

enum { KEPT_FRAMES = 64 };

typedef struct Timings {
    float ms[KEPT_FRAMES][SWELL_STAGE_COUNT]; // a ring
    int next, count;
} Timings;

void timings_record(Timings *timings, const double stage_ms[SWELL_STAGE_COUNT]);

// Draws it in the top right corner of `room`, and returns the width that it took.
int timings_draw(const Timings *timings, Canvas *canvas, Sizes sizes, Rect room, SwellPath path,
                 double frame_rate);
