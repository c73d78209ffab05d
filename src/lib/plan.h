// The decisions about a frame. Each is a pure function of the settings and the view, so the same
// request always gives the same picture.
#pragma once

#include "kernels/wrapper/job.h"
#include "swell.h"

Shape launch_shape(int width, int height, bool classic);

// Particles are points whatever was asked.
SwellStyle style_of(const SwellSettings *settings, const SwellView *view);

// All of the View but the picture's part.
View plan_view(const SwellSettings *settings, const SwellView *view);

// Whether the mesh is closed and seen from outside, so that its own front hides every triangle that
// faces away.
bool hides_its_back(const SwellSettings *settings, const SwellView *view);

// gl or dense.
SwellDraw choose_draw(const SwellSettings *settings, const SwellView *view, SwellPath path,
                      bool software_gl);

bool check_view(const SwellView *view, SwellError *error);
