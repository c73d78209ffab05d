// The frame rate, and a running chart of where each frame's time went.
#pragma once

#include "app/scene/renderer.h"
#include "canvas.h"

enum { KEPT_FRAMES = 64 };

typedef struct Timings {
    double ms[KEPT_FRAMES][SWELL_STAGE_COUNT]; // the newest first
    int count;
} Timings;

// Adds the last frame, if that was timed.
void timings_record(Timings *timings, const Renderer *renderer);

// Draws them in the top right corner of `room`, and returns the width that they took.
int timings_draw(const Timings *timings, Canvas *canvas, Sizes sizes, Rect room,
                 const Renderer *renderer, double frame_rate);
