// The parts of a GIF that loops for ever. One after another, frames 0 to the last make the file.
#pragma once

#include "encoder.h"
#include "palette.h"

#define GIF_MAX_FPS 50 // browsers slow anything faster down to 10

typedef struct Gif {
    Palette *palette;
    int frames;
    double fps;
} Gif;

EncodeFrame encode_gif_frame; // its `format` is a Gif
