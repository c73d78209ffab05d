// An OpenGL context with no window and no display, through EGL.
#pragma once

#include "swell.h"

typedef struct Headless Headless;

// Makes a 3.3 core context current, on the GPU that CUDA uses if there is one. With SWELL_GL_DEBUG
// set, it is a debug context that aborts at the first GL error.
Headless *headless_open(SwellError *error);

// Binds a framebuffer of this size, with colour and depth, for drawing and reading.
bool headless_resize(Headless *headless, int width, int height, SwellError *error);

void headless_close(Headless *headless);
