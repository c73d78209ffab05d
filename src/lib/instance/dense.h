// The host's side of dense drawing; kernels/dense/ has the rest.
#pragma once

#include "instance.h"

bool prepare_dense(Swell *swell, const SwellView *view, SwellStyle style, SwellError *error);

// Runs after the scene's kernel, which has plotted any points itself.
bool finish_dense(Swell *swell, const View *view, SwellStyle style, SwellError *error);

// Plots the points of a scene whose kernel has not done so itself.
bool plot_buffer(Swell *swell, const View *view, SwellError *error);

void release_dense(Swell *swell);
