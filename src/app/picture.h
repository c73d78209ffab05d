// Loads users' pictures, in whatever format gdk-pixbuf has a loader for.
#pragma once

#include <gdk-pixbuf/gdk-pixbuf.h>

// Opaque RGBA8 with no padding, top row first, turned as its EXIF tag says, and scaled down if a
// side is over `max_side`.
GdkPixbuf *load_picture(const char *path, int max_side, GError **error);
