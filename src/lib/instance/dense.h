// The host's side of dense drawing; kernels/dense/ has the rest.
#pragma once

#include "instance.h"

bool prepare_dense(Swell *swell, const View *view, SwellStyle style, SwellError *error);

// Has the scene's job plot each point as soon as it has computed it. The job needs its view.
void plot_while_computing(const Swell *swell, Job *job);

// Runs after the scene's kernel, which has plotted any points itself.
bool finish_dense(Swell *swell, const View *view, SwellStyle style, SwellError *error);

// Plots the points of a scene whose kernel has not done so itself.
bool plot_buffer(Swell *swell, const View *view, SwellError *error);

void release_dense(Swell *swell);
