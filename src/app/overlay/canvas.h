// Collects a frame's boxes and letters, and draws them all in one call.
#pragma once

#include "atlas.h"
#include "swell.h"

typedef guint32 Rgba; // 0xRRGGBBAA

typedef struct Canvas {
    Atlas *atlas;
    GArray *vertices;
    unsigned program, vertex_array, buffer;
    int width, height;
} Canvas;

bool canvas_open(Canvas *canvas, SwellError *error);
void canvas_close(Canvas *canvas);

void canvas_begin(Canvas *canvas, int width, int height);
void canvas_box(Canvas *canvas, Rect box, int radius, Rgba colour);
void canvas_glyph(Canvas *canvas, const Glyph *glyph, int x, int baseline, Rgba colour);
void canvas_draw(const Canvas *canvas);
