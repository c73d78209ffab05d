// One texture that holds every shape of the overlay: letters from the embedded font, drawn by
// FreeType at the very size that they are shown, and discs for round corners.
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

// Binds the texture, as the two below need, and makes room if the last frame ran out of it.
void atlas_begin_frame(Atlas *atlas);

const Glyph *atlas_letter(Atlas *atlas, gunichar letter, int size);
const Glyph *atlas_disc(Atlas *atlas, int radius);

// How many shapes found no room since atlas_begin_frame, and were left blank.
int atlas_misses(const Atlas *atlas);
