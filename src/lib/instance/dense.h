// The host's side of dense drawing; kernels/dense/ has the rest.
#pragma once

#include "instance.h"

bool prepare_dense(Swell *swell, const SwellView *view, SwellStyle style, SwellError *error);

// Runs after the scene's kernel, which has plotted any points itself.
bool finish_dense(Swell *swell, const View *view, SwellStyle style, SwellError *error);
void release_dense(Swell *swell);
