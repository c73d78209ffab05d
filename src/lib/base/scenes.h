// The table of scenes. A new scene is a file in kernels/scenes, listed in make/kernels.mk, with a
// name in swell.h and a row in scenes.c.
#pragma once

#include "lib/base/code.h"

typedef struct Scene {
    SwellKind kind;
    const char *source;
    Code code;
    float amp;
    SwellStyle style;
    SwellCamera camera;
    bool wraps; // closed like a sphere, rather than a sheet
} Scene;

extern const Scene scenes[SWELL_SCENE_COUNT];
