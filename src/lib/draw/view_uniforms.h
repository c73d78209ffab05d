// The decisions about a frame. Each is a pure function of the settings and the view, so the same
// request always gives the same picture.
#pragma once

#include "kernels/wrapper/job.h"
#include "swell.h"

LaunchShape launch_shape(const SwellSettings *settings, int width, int height);

// Particles are points whatever was asked.
SwellStyle style_of(const SwellSettings *settings, const SwellView *view);

// All of the View but the picture's part.
View make_view_uniforms(const SwellSettings *settings, const SwellView *view);
