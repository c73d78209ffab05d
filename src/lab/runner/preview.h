// Draws what a lab file has made, as it is: for its window, and for a picture of a result.
#pragma once

#include "lab/runner/protocol.h"

typedef struct Sketch {
    LabScene scene;
    Step step;
    unsigned outputs[2]; // OpenGL's names
    unsigned expected;   // a buffer of positions, from which points that differ are red; or 0
    float yaw, pitch;    // radians

    unsigned program, vertex_array, indices, sampler; // made when first needed
    Step indexed;
} Sketch;

Sketch sketch_of(LabScene scene);

// Into the bound framebuffer, from column `left`. The lab file's bindings are left as they were.
void sketch_draw(Sketch *sketch, int left, int width, int height);
