// One scene at one size on one path: checked, and then timed in each way of drawing.
#pragma once

#include "timing.h"

typedef struct BenchCase {
    Offscreen *offscreen;
    SwellSettings settings;
    double seconds; // for each measurement
    json_t *rows;   // gains one for each way of drawing, or for the pattern each route
    json_t *skipped;
} BenchCase;

// A size that does not fit is no failure: it goes into `skipped`.
bool run_case(const BenchCase *bench_case, SwellError *error);
