// Reads from a picture's file what gdk-pixbuf does not tell, or tells too late. Some of its loaders
// decode all of a huge picture before they can be stopped, ignore EXIF, or take a truncated file.
#pragma once

#include <glib.h>
#include <stdbool.h>

typedef struct PictureFacts {
    gint64 width, height; // 0 if not known
    int orientation;      // EXIF's 1 to 8, for PNG and WebP; otherwise 0
    bool is_jpeg;
    bool is_truncated;
    bool may_be_truncated; // it is, if the loader finds too few pixels

    // TIFF's colours may be stored multiplied by their alpha. libtiff multiplies most others.
    bool is_premultiplied, is_premultiplied_by_libtiff;
} PictureFacts;

PictureFacts read_picture_facts(const void *bytes, size_t size);
