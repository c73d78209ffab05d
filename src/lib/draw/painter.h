// The OpenGL half of a frame: draws what the kernels have made.
#pragma once

#include "index_buffer.h"
#include "kernels/wrapper/job.h"
#include "shaders.h"

typedef struct Painter {
    Programs programs;
    Cells cells;
    GLuint view_buffer, palettes, samplers[2];
    View uploaded;

    // These refer to the targets.
    GLuint vertex_array, buffer_texture, framebuffer;
} Painter;

typedef enum Subject {
    SUBJECT_VERTICES,
    SUBJECT_PARTICLES,
    SUBJECT_SURFACE, // the dense kernels' texels for a solid mesh, still to be shaded
    SUBJECT_PIXELS,  // a finished picture: the pattern, or dense points or lines
} Subject;

typedef struct Painting {
    Subject subject;
    GLuint source;                   // the buffer or texture that holds it
    int source_width, source_height; // of SUBJECT_PIXELS
    Box covered;                     // of SUBJECT_SURFACE
    SwellStyle style;
    bool culled;    // triangles that face away may be left out
    GLuint picture; // on a solid mesh, or 0
    View view;
} Painting;

bool paint(Painter *painter, const Painting *painting, SwellError *error);

// Call it before remaking a target: OpenGL keeps a deleted object while anything refers to it.
void forget_targets(Painter *painter);

void release_painter(Painter *painter);
