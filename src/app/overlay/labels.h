// On a tiny grid, each point's index in the buffer.
#pragma once

#include "overlay.h"
#include "theme.h"

void labels_draw(Canvas *canvas, Sizes sizes, const OverlayContent *content, int point_diameter);
