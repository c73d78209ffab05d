#include "png.h"

#include <GL/glew.h>
#include <png.h> // NOLINT(readability-duplicate-include): this one is libpng's
#include <stdio.h>
#include <stdlib.h>

#include "common/files/files.h"

Pixels read_pixels(int width, int height)
{
    Pixels pixels = {g_try_malloc((size_t)width * height * 4), width, height};
    if (pixels.rgba)
        glReadPixels(0, 0, width, height, GL_RGBA, GL_UNSIGNED_BYTE, pixels.rgba);
    return pixels;
}

static bool write_png(png_structp png, png_infop info, FILE *stream, Pixels pixels)
{
    if (setjmp(png_jmpbuf(png)))
        return false;
    png_init_io(png, stream);
    png_set_filter(png, 0, PNG_FILTER_UP);
    png_set_compression_level(png, 1);
    png_set_IHDR(png, info, pixels.width, pixels.height, 8, PNG_COLOR_TYPE_RGB, PNG_INTERLACE_NONE,
                 PNG_COMPRESSION_TYPE_DEFAULT, PNG_FILTER_TYPE_DEFAULT);
    png_write_info(png, info);
    png_set_filler(png, 0, PNG_FILLER_AFTER);
    for (int y = pixels.height - 1; y >= 0; y--)
        png_write_row(png, pixels.rgba + (size_t)y * pixels.width * 4);
    png_write_end(png, info);
    return true;
}

GBytes *encode_png(Pixels pixels)
{
    char *bytes = NULL;
    size_t size = 0;
    FILE *stream = pixels.rgba ? open_memstream(&bytes, &size) : NULL;
    if (!stream)
        return NULL;
    png_structp png = png_create_write_struct(PNG_LIBPNG_VER_STRING, NULL, NULL, NULL);
    png_infop info = png_create_info_struct(png);
    bool written = info && write_png(png, info, stream, pixels);
    png_destroy_write_struct(&png, &info);
    if (fclose(stream) == 0 && written)
        return g_bytes_new_with_free_func(bytes, size, free, bytes);
    free(bytes);
    return NULL;
}

static GBytes *encode_or_explain(Pixels pixels, GError **error)
{
    GBytes *png = encode_png(pixels);
    if (!png)
        g_set_error(error, G_FILE_ERROR, G_FILE_ERROR_NOMEM,
                    "there is not enough memory to save %dx%d pixels", pixels.width, pixels.height);
    return png;
}

bool save_png(const char *path, Pixels pixels, GError **error)
{
    g_autoptr(GBytes) png = encode_or_explain(pixels, error);
    return png && file_save(path, g_bytes_get_data(png, NULL), g_bytes_get_size(png), error);
}

char *save_fresh_png(const char *stem, Pixels pixels, GError **error)
{
    g_autoptr(GBytes) png = encode_or_explain(pixels, error);
    return png ? file_save_fresh(stem, "png", g_bytes_get_data(png, NULL), g_bytes_get_size(png),
                                 error)
               : NULL;
}
