// The OpenGL half of a frame: draws what the kernels have made.
#pragma once

#include "index_buffer.h"
#include "kernels/wrapper/job.h"
#include "shaders.h"

typedef struct DrawObjects {
    Programs programs;
    IndexBuffers indices;
    GLuint view_buffer, palettes, samplers[2];
    View uploaded;

    // These refer to the targets.
    GLuint vertex_array, buffer_texture, framebuffer;
} DrawObjects;

typedef enum Content {
    CONTENT_VERTICES,
    CONTENT_PARTICLES,
    CONTENT_SURFACE, // the dense kernels' texels for a solid mesh, still to be shaded
    CONTENT_PIXELS,  // a finished picture: the pattern, or dense points or lines
} Content;

typedef struct DrawRequest {
    Content content;
    GLuint source;                   // the buffer or texture that holds it
    int source_width, source_height; // of CONTENT_PIXELS
    Box covered;                     // of CONTENT_SURFACE
    SwellStyle style;
    bool culled;    // triangles that face away may be left out
    GLuint picture; // on a solid mesh, or 0
    View view;
} DrawRequest;

bool gl_draw(DrawObjects *objects, const DrawRequest *request, SwellError *error);

// Call it before remaking a target: OpenGL keeps a deleted object while anything refers to it.
void forget_targets(DrawObjects *objects);

void release_draw_objects(DrawObjects *objects);
