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

typedef struct IndexBuffers {
    struct {
        GLuint buffer;
        int width, count; // of the grid that it was made for; of the cells in it
    } runs[INDEX_PATTERNS];
} IndexBuffers;

// The program and the vertex array must be bound.
bool draw_indexed(IndexBuffers *indices, IndexPattern kind, int width, int height,
                  SwellError *error);
void release_index_buffers(IndexBuffers *indices);
