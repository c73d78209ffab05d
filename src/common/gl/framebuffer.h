// A picture in OpenGL's memory to draw into, with colour and depth.
#pragma once

#include "swell.h"

typedef struct Framebuffer {
    unsigned name, renderbuffers[2]; // all 0 to begin with
} Framebuffer;

// Gives it this size, and binds it for drawing and reading.
bool framebuffer_resize(Framebuffer *framebuffer, int width, int height, SwellError *error);

// Drawing then goes to the window again.
void framebuffer_delete(Framebuffer *framebuffer);
