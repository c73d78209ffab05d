// A renderer with a headless context of its own, as render and check work on.
#pragma once

#include "common/gl/headless.h"
#include "renderer.h"

typedef struct Offscreen {
    Renderer renderer; // open, but not yet applied
    Headless *headless;
    bool has_framebuffer;
} Offscreen;

// Gives the open renderer its context. Call offscreen_close even if it fails.
bool offscreen_start(Offscreen *offscreen, SwellError *error);

// Draws the renderer's view into a framebuffer of its size, which stays bound for reading.
bool offscreen_draw(Offscreen *offscreen, double time, SwellError *error);

// Fills the GL buffer or texture. If the user named a way of drawing, it is what drawing that way
// leaves there.
bool offscreen_fill(Offscreen *offscreen, double time, SwellError *error);

void offscreen_close(Offscreen *offscreen);
