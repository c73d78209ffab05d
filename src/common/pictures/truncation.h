// Tells a picture file that ends too soon. Several of gdk-pixbuf's loaders take one without a word,
// and leave the rest of the picture black or grey.
#pragma once

#include <glib.h>
#include <stdbool.h>

typedef struct FileBytes {
    const guchar *data;
    size_t size;
} FileBytes;

bool is_jpeg(FileBytes file);

// `pixels_missing` is whether the loader reported fewer pixels than the header promised.
bool is_cut_short(FileBytes file, bool pixels_missing);
