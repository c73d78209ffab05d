// One texture that holds the overlay's letters. FreeType draws each from the embedded font, at the
// size at which it is shown.
#pragma once

#include <glib.h>

typedef struct Rect {
    int x, y, width, height; // y runs down
} Rect;

typedef struct Glyph {
    Rect texels;
    int left, top; // from the pen on the baseline to the glyph's corner
    int advance;
} Glyph;

typedef struct Atlas Atlas;

Atlas *atlas_create(void); // NULL if the font cannot be read
void atlas_destroy(Atlas *atlas);

// Binds the texture, as atlas_letter needs, and makes room for a frame's letters.
void atlas_begin_frame(Atlas *atlas);

const Glyph *atlas_letter(Atlas *atlas, gunichar letter, int size);
