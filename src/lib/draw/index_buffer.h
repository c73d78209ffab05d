// Draws a grid as indexed lines or triangles, without an index for every vertex: the pattern is the
// same all over, so one short run of it is drawn again and again from different base vertices.
#pragma once

#include <GL/glew.h>

#include "swell.h"

typedef enum IndexPattern {
    INDEX_TRIANGLES,
    INDEX_ACROSS,
    INDEX_DOWN,
    INDEX_PATTERNS
} IndexPattern;

typedef struct IndexBuffer {
    GLuint name;
    int width, count; // of the grid that it was made for; of the cells in it
} IndexBuffer;

// Makes or remakes buffers[kind] if need be. The program and the vertex array must be bound.
bool draw_indexed(IndexBuffer buffers[INDEX_PATTERNS], IndexPattern kind, int width, int height,
                  SwellError *error);
