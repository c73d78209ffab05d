// Collects a frame's boxes and letters, and draws them all in one call.
#pragma once

#include "atlas.h"
#include "theme.h"

typedef struct Canvas {
    Atlas *atlas;
    GArray *vertices;
    GArray *panels; // of Rect: where this frame has them
    unsigned program, vertex_array, buffer;
    int width, height;
    SwellTheme theme;
} Canvas;

bool canvas_open(Canvas *canvas, SwellError *error);
void canvas_close(Canvas *canvas);

void canvas_begin(Canvas *canvas, const SwellView *view);
void canvas_box(Canvas *canvas, Rect box, int radius, ThemeColour colour);
void canvas_glyph(Canvas *canvas, const Glyph *glyph, int x, int baseline, ThemeColour colour);
void canvas_draw(const Canvas *canvas);

// A panel is a box that others can keep clear of. A place is free if it is on the canvas, and
// overlaps no panel.
void canvas_panel(Canvas *canvas, Rect box, int radius, ThemeColour colour);
bool canvas_is_free(const Canvas *canvas, Rect place);

bool rects_overlap(Rect a, Rect b);
