#include "picture.h"

GdkPixbuf *load_picture(const char *path, int max_side, GError **error)
{
    (void)max_side;
    g_autoptr(GdkPixbuf) stored = gdk_pixbuf_new_from_file(path, error);
    if (!stored)
        return NULL;
    g_autoptr(GdkPixbuf) upright = gdk_pixbuf_apply_embedded_orientation(stored);
    return gdk_pixbuf_add_alpha(upright, FALSE, 0, 0, 0);
}
