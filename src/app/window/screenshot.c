#include "screenshot.h"

#include <stdio.h>

#include "common/files/files.h"
#include "common/gl/framebuffer.h"
#include "common/pictures/png.h"

// If the knobs or the mouse changed while a simulation ran, the command needs a file of the
// changes.
static void print_command(Viewer *viewer, const char *file)
{
    const GString *history = viewer->history.lines;
    g_autofree char *replay = NULL;
    if (swell_scene_has_state(viewer->renderer.settings.scene) && history) {
        g_autoptr(GError) failure = NULL;
        replay = file_save_fresh("swell-replay", "txt", history->str, history->len, &failure);
        if (!replay) {
            viewer_remark(viewer, "saved %s, but %s", file, failure->message);
            return;
        }
    }
    g_autofree char *command =
        render_command(&viewer->renderer, viewer->drawn_time, viewer->seeded_at, replay);
    printf("%s -o %s\n", command, file);
    fflush(stdout);
}

// Drawn again off screen, since OpenGL need not keep the pixels of a window that others cover.
static bool draw_pixels(Viewer *viewer, Pixels *pixels, SwellError *error)
{
    const SwellView *view = &viewer->renderer.view;
    Framebuffer framebuffer = {0};
    bool drawn = framebuffer_resize(&framebuffer, view->width, view->height, error) &&
                 viewer_draw(viewer, error);
    if (drawn)
        *pixels = read_pixels(view->width, view->height);
    framebuffer_delete(&framebuffer);
    return drawn;
}

void save_screenshot(Viewer *viewer)
{
    Pixels pixels;
    SwellError error;
    if (!draw_pixels(viewer, &pixels, &error)) {
        viewer_remark(viewer, "no screenshot: %s", error.message);
        return;
    }
    g_autoptr(GError) failure = NULL;
    g_autofree char *file = save_fresh_png("swell", pixels, &failure);
    g_free(pixels.rgba);
    if (!file) {
        viewer_remark(viewer, "no screenshot: %s", failure->message);
        return;
    }
    viewer_remark(viewer, "saved %s", file);
    if (!viewer->renderer.options->source)
        print_command(viewer, file);
}
