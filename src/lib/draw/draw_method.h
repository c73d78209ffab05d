// Chooses the cheapest way to draw the same picture. Both answers depend on their arguments alone,
// never on a timing, so the picture cannot flicker.
#pragma once

#include "swell.h"

// Whether the mesh is closed and seen from outside, so that its own front hides every triangle that
// faces away.
bool hides_its_back(const SwellSettings *settings, const SwellView *view);

// gl or dense.
SwellDraw choose_draw(const SwellSettings *settings, const SwellView *view, SwellPath path,
                      bool software_gl);
