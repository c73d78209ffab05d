// On a tiny grid, each point's index in the buffer.
#pragma once

#include "app/scene/renderer.h"
#include "theme.h"

void labels_draw(Canvas *canvas, Sizes sizes, const Renderer *renderer, double time);
