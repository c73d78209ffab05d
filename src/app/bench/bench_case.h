// One scene at one size on one path: checked, and then timed in each way of drawing.
#pragma once

#include "timing.h"

// Adds a row for each way of drawing, or for the pattern each route. A size that does not fit is no
// failure: it goes into `skipped`.
bool run_case(Bench *bench, const SwellSettings *settings);
