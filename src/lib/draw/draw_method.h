// When the same picture can be had for less than the classic way costs. Both answers are pure
// functions of their arguments, never of a timing, so the picture cannot flicker.
#pragma once

#include "swell.h"

// Whether the mesh is closed and seen from outside, so that its own front hides every triangle that
// faces away.
bool hides_its_back(const SwellSettings *settings, const SwellView *view);

// gl or dense.
SwellDraw choose_draw(const SwellSettings *settings, const SwellView *view, SwellPath path,
                      bool software_gl);
