// The frame rate, and a running chart of where each frame's time went.
#pragma once

#include "theme.h"

enum { CHART_FRAMES = 64 };

typedef struct Chart {
    float ms[CHART_FRAMES][SWELL_STAGE_COUNT]; // a ring
    int next, count;
} Chart;

void chart_record(Chart *chart, const double stage_ms[SWELL_STAGE_COUNT]);

// Draws it in the top right corner of `room`, and returns the width that it took.
int chart_draw(const Chart *chart, Canvas *canvas, Sizes sizes, Rect room, SwellPath path,
               double frame_rate);
