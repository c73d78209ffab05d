// The parts of a GIF that loops for ever. One after another, frames 0 to the last make the file.
#pragma once

#include "palette.h"

#define GIF_MAX_FPS 50 // browsers slow anything faster down to 10

typedef struct Gif {
    Palette *palette;
    int frames;
    double fps;
} Gif;

// Safe on any thread. NULL if memory ran out.
GBytes *encode_gif_frame(const Gif *gif, Pixels pixels, int frame);
