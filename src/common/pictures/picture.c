#include "picture.h"

#include <errno.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "truncation.h"

#define MAX_PIXELS 1e9
#define NO_MEMORY "there is not enough memory. Scale it down first"

typedef struct Loading {
    FileBytes file;
    int max_side;
    int width, height;    // as the header has them
    gint64 pixels_loaded; // as the loader has reported them
} Loading;

// ---- Decoding -----------------------------------------------------------------------------------

static bool is_too_large(const Loading *loading)
{
    return (double)loading->width * loading->height > MAX_PIXELS;
}

static int shrunk(int side, int factor)
{
    return (side - 1) / factor + 1;
}

static int shrink_factor(int width, int height, int max_side)
{
    int factor = 1;
    while (shrunk(MAX(width, height), factor) > max_side)
        factor *= 2;
    return factor;
}

// Called between the header and the pixels.
static void on_size(GdkPixbufLoader *loader, int width, int height, Loading *loading)
{
    loading->width = width;
    loading->height = height;
    // A JPEG can be decoded at down to an eighth of its size, in a fraction of the time and memory.
    int factor = MIN(shrink_factor(width, height, loading->max_side), 8);
    if (is_too_large(loading))
        gdk_pixbuf_loader_set_size(loader, 0, 0); // which stops the loader
    else if (is_jpeg(loading->file) && factor > 1)
        gdk_pixbuf_loader_set_size(loader, shrunk(width, factor), shrunk(height, factor));
}

static void on_pixels(GdkPixbufLoader *loader, int x, int y, int width, int height,
                      Loading *loading)
{
    (void)loader, (void)x, (void)y;
    loading->pixels_loaded += (gint64)width * height;
}

static GdkPixbuf *decode(Loading *loading, GError **error)
{
    enum { PIECE = 1 << 16 };
    g_autoptr(GdkPixbufLoader) loader = gdk_pixbuf_loader_new();
    g_signal_connect(loader, "size-prepared", G_CALLBACK(on_size), loading);
    g_signal_connect(loader, "area-updated", G_CALLBACK(on_pixels), loading);
    bool fed = true;
    for (size_t at = 0; fed && at < loading->file.size && !is_too_large(loading); at += PIECE)
        fed = gdk_pixbuf_loader_write(loader, loading->file.data + at,
                                      MIN(loading->file.size - at, PIECE), error);
    bool closed = gdk_pixbuf_loader_close(loader, fed ? error : NULL);
    GdkPixbuf *picture = fed && closed ? gdk_pixbuf_loader_get_pixbuf(loader) : NULL;
    return picture ? g_object_ref(picture) : NULL;
}

// ---- Making a texture of it ---------------------------------------------------------------------

typedef struct Source {
    const guchar *pixels;
    int width, height, channels;
    size_t stride;
} Source;

// The mean of a square of pixels, over white. Under a transparent pixel there is usually black.
static void blend_square(const Source *source, int left, int top, int side, guchar *rgba)
{
    guint64 ink[3] = {0}, count = 0; // how far from white
    for (int y = top; y < MIN(top + side, source->height); y++) {
        for (int x = left; x < MIN(left + side, source->width); x++, count++) {
            const guchar *pixel =
                source->pixels + y * source->stride + (size_t)x * source->channels;
            guint64 alpha = source->channels == 4 ? pixel[3] : 255;
            for (int c = 0; c < 3; c++)
                ink[c] += (255 - pixel[c]) * alpha;
        }
    }
    float scale = 1 / (255 * (float)count);
    for (int c = 0; c < 3; c++)
        rgba[c] = (guchar)(255.5f - (float)ink[c] * scale);
    rgba[3] = 255;
}

// Most pictures are opaque and fit, and need only an alpha.
static void widen_row(const Source *source, int y, guchar *rgba)
{
    const guchar *rgb = source->pixels + y * source->stride;
    for (int left = source->width; left > 0; left--, rgb += 3, rgba += 4) {
        memcpy(rgba, rgb, 3);
        rgba[3] = 255;
    }
}

// gdk-pixbuf can do this too, but in two passes, on one core, and with a third copy in memory.
static GdkPixbuf *flatten(GdkPixbuf *stored, int max_side)
{
    Source source = {gdk_pixbuf_read_pixels(stored), gdk_pixbuf_get_width(stored),
                     gdk_pixbuf_get_height(stored), gdk_pixbuf_get_n_channels(stored),
                     gdk_pixbuf_get_rowstride(stored)};
    int factor = shrink_factor(source.width, source.height, max_side);
    int width = shrunk(source.width, factor), height = shrunk(source.height, factor);
    g_autoptr(GdkPixbuf) flat = gdk_pixbuf_new(GDK_COLORSPACE_RGB, TRUE, 8, width, height);
    if (!flat)
        return NULL;
    guchar *rgba = gdk_pixbuf_get_pixels(flat);
#pragma omp parallel for
    for (int y = 0; y < height; y++) {
        guchar *row = rgba + (size_t)y * width * 4;
        if (factor == 1 && source.channels == 3)
            widen_row(&source, y, row);
        else
            for (int x = 0; x < width; x++)
                blend_square(&source, x * factor, y * factor, factor, row + (size_t)x * 4);
    }
    gdk_pixbuf_copy_options(stored, flat);
    return gdk_pixbuf_apply_embedded_orientation(flat);
}

// ---- Loading, or saying why not -----------------------------------------------------------------

// Why the file gives no picture, or NULL if it does; g_free it.
static char *objection(const Loading *loading, bool decoded, const GError *failure)
{
    if (loading->file.size == 0)
        return g_strdup("the file is empty");
    if (is_too_large(loading))
        return g_strdup_printf("at %dx%d it is over a gigapixel. Scale it down first",
                               loading->width, loading->height);
    if (g_error_matches(failure, GDK_PIXBUF_ERROR, GDK_PIXBUF_ERROR_UNKNOWN_TYPE))
        return g_strdup("its format is unsupported, or it is no picture. Save it as PNG or JPEG");
    if (g_error_matches(failure, GDK_PIXBUF_ERROR, GDK_PIXBUF_ERROR_INSUFFICIENT_MEMORY))
        return g_strdup(NO_MEMORY);
    if (is_cut_short(loading->file,
                     loading->pixels_loaded < (gint64)loading->width * loading->height))
        return g_strdup("the file is truncated. Copy or download it again");
    if (!decoded)
        return g_strdup_printf(
            "it is damaged, truncated or of an unsupported kind (%s). Save it again as PNG or JPEG",
            failure ? failure->message : "it has no pixels");
    return NULL;
}

static GdkPixbuf *refuse(GError **error, const char *path, const char *reason)
{
    g_set_error(error, GDK_PIXBUF_ERROR, GDK_PIXBUF_ERROR_FAILED, "cannot load the picture %s: %s",
                path, reason);
    return NULL;
}

GdkPixbuf *load_picture(const char *path, int max_side, GError **error)
{
    struct stat status;
    if (stat(path, &status) != 0 || access(path, R_OK) != 0)
        return refuse(error, path, g_strerror(errno));
    if (!S_ISREG(status.st_mode))
        return refuse(error, path,
                      S_ISDIR(status.st_mode) ? "it is a folder" : "it is no ordinary file");
    g_autoptr(GError) failure = NULL;
    g_autoptr(GMappedFile) file = g_mapped_file_new(path, FALSE, &failure);
    if (!file)
        return refuse(error, path, failure->message);

    Loading loading = {
        {(const guchar *)g_mapped_file_get_contents(file), g_mapped_file_get_length(file)},
        .max_side = max_side};
    g_autoptr(GdkPixbuf) stored = decode(&loading, &failure);
    g_autofree char *reason = objection(&loading, stored != NULL, failure);
    if (reason)
        return refuse(error, path, reason);
    GdkPixbuf *picture = flatten(stored, max_side);
    return picture ? picture : refuse(error, path, NO_MEMORY);
}
