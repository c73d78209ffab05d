// On a tiny grid, each point's index in the buffer. The labels keep clear of the canvas's panels.
#pragma once

#include "app/scene/renderer.h"
#include "canvas.h"

void labels_draw(Canvas *canvas, Sizes sizes, const Renderer *renderer, double time);
