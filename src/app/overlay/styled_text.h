// Text in mixed sizes and colours, wrapped to fit a box.
#pragma once

#include "canvas.h"

typedef struct Pen {
    int size; // pixels
    ThemeColour colour;
} Pen;

typedef struct Text {
    GArray *letters;
    int width, height; // set by text_fit
} Text;

// Start from `g_auto(Text) text = {0}`. Bytes that are not UTF-8 show as a replacement mark.
void text_add(Text *text, Pen pen, const char *format, ...) G_GNUC_PRINTF(3, 4);

// Breaks it into lines. Those that do not fit are left out, and an ellipsis says so.
void text_fit(Text *text, Atlas *atlas, int max_width, int max_height);

void text_draw(const Text *text, Canvas *canvas, int x, int y);

void text_clear(Text *text);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Text, text_clear)
