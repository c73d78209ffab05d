#include "screenshot.h"

#include <math.h>
#include <stdio.h>

#include "common/gl/framebuffer.h"
#include "common/pictures/png.h"

// The fewest digits that read back as the same number, at a float's precision or a double's.
static void add_number(GString *command, const char *before, double number, bool is_float)
{
    char text[32];
    for (int digits = 6; digits <= 17; digits++) {
        g_snprintf(text, sizeof text, "%.*g", digits, number);
        double read = g_ascii_strtod(text, NULL);
        if ((is_float ? (float)read : read) == number)
            break;
    }
    g_string_append_printf(command, "%s%s", before, text);
}

static void add_file(GString *command, const char *option, const char *name)
{
    g_autofree char *quoted = g_shell_quote(name);
    g_string_append_printf(command, " %s %s", option, quoted);
}

// Particles have a history, which `render` replays from their start.
static void add_time(GString *command, Viewer *viewer)
{
    double time = viewer_time(viewer);
    bool replayed = swell_scene_has_state(viewer->renderer.settings.scene);
    add_number(command, " --time ", replayed ? viewer->seeded_at : time, false);
    if (replayed)
        g_string_append_printf(command, " --fps %g --frames %.0f", 1 / SWELL_PARTICLE_STEP,
                               1 + round((time - viewer->seeded_at) / SWELL_PARTICLE_STEP));
}

static void add_view(GString *command, const SwellView *view, bool is_mesh, SwellDraw draw)
{
    add_number(command, " --camera ", view->camera.yaw, true);
    add_number(command, ",", view->camera.pitch, true);
    add_number(command, ",", view->camera.distance, true);
    g_string_append_printf(command, " --draw %s", swell_draw_names[draw]);
    if (is_mesh)
        g_string_append_printf(command, " --style %s", swell_style_names[view->style]);
    if (view->colouring != SWELL_COLOURING_NATURAL)
        g_string_append_printf(command, " --colour %s", swell_colouring_names[view->colouring]);
}

static void print_command(Viewer *viewer, const char *file)
{
    const Renderer *renderer = &viewer->renderer;
    const SwellSettings *settings = &renderer->settings;
    SwellKind kind = swell_scene_kind(settings->scene);
    SwellInfo info = swell_info(renderer->swell);

    g_autoptr(GString) command = g_string_new(NULL);
    g_string_printf(command, "swell render %s --grid %dx%d --size %dx%d --path %s",
                    swell_scene_names[settings->scene], settings->width, settings->height,
                    renderer->view.width, renderer->view.height, swell_path_names[info.path]);
    add_time(command, viewer);
    if (kind != SWELL_KIND_PIXELS)
        add_view(command, &renderer->view, swell_scene_is_mesh(settings->scene), info.draw);
    if (!isnan(renderer->options->freq))
        add_number(command, " --freq ", settings->freq, true);
    if (!isnan(renderer->options->amp))
        add_number(command, " --amp ", settings->amp, true);
    if (renderer->options->texture && swell_scene_is_mesh(settings->scene))
        add_file(command, "--texture", renderer->options->texture);
    if (settings->kernel)
        add_file(command, "--kernel", renderer->options->kernel);
    printf("%s -o %s\n", command->str, file);
    fflush(stdout);
}

// Drawn again off screen, since OpenGL need not keep the pixels of a window that others cover.
static bool draw_pixels(Viewer *viewer, Pixels *pixels, SwellError *error)
{
    const SwellView *view = &viewer->renderer.view;
    Framebuffer framebuffer = {0};
    bool drawn = framebuffer_resize(&framebuffer, view->width, view->height, error) &&
                 renderer_draw(&viewer->renderer, viewer_time(viewer), error);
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
