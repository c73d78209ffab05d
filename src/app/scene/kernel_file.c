#include "kernel_file.h"

#include <errno.h>

#include "common/messages.h"

enum { MAX_KERNEL_BYTES = 16 << 20 };

// Stops just past the limit, since a pipe has no size to ask for. Returns 0, or an errno.
static int read_text(const char *path, GString *text)
{
    FILE *file = fopen(path, "re");
    if (!file)
        return errno;
    char piece[BUFSIZ];
    while (text->len <= MAX_KERNEL_BYTES && !feof(file) && !ferror(file))
        g_string_append_len(text, piece, (gssize)fread(piece, 1, sizeof piece, file));
    int failure = ferror(file) ? errno : 0;
    fclose(file);
    return failure;
}

SwellKernel *read_kernel_file(const char *path, SwellError *error)
{
    g_autoptr(GString) text = g_string_new(NULL);
    int failure = read_text(path, text);
    if (failure)
        fail_with(error, SWELL_ERROR_COMPILE,
                  "cannot read %s: %s. 'swell kernel grid > my.cu' makes a kernel file", path,
                  g_strerror(failure));
    else if (text->len > MAX_KERNEL_BYTES)
        fail_with(error, SWELL_ERROR_COMPILE, "%s is over %d MiB, so it is hardly a kernel file",
                  path, MAX_KERNEL_BYTES >> 20);
    else
        return swell_kernel_create(path, text->str, text->len, error);
    return NULL;
}

SwellScene scene_for_kernel(const SwellKernel *kernel)
{
    SwellScene scene = SWELL_SCENE_GRID;
    while (kernel && swell_scene_kind(scene) != swell_kernel_kind(kernel))
        scene++;
    return scene;
}

void show_kernels_picture(SwellView *view, const SwellSettings *settings, const Options *options)
{
    if (options->style == NOT_GIVEN && swell_scene_kind(settings->scene) == SWELL_KIND_VERTICES &&
        swell_kernel_has_pixels(settings->kernel))
        view->style = SWELL_STYLE_SOLID;
}
