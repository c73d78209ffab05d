#include "scene.h"

#include <GL/glew.h>
#include <stdlib.h>

#include "common/messages.h"
#include "common/pictures/picture.h"
#include "kernel_file.h"
#include "kernel_trial.h"
#include "warm_up.h"

static bool is_mesh(SwellScene scene)
{
    return swell_scene_kind(scene) == SWELL_KIND_VERTICES;
}

// A pixel kernel can also paint a mesh.
static bool can_run_in(const SwellKernel *kernel, SwellScene scene)
{
    SwellKind kind = swell_kernel_kind(kernel);
    return kind == swell_scene_kind(scene) || (kind == SWELL_KIND_PIXELS && is_mesh(scene));
}

static bool wants_pattern(const Options *options)
{
    return g_strcmp0(options->texture, "pattern") == 0;
}

bool stage_open(Stage *stage, const Options *options, SwellError *error)
{
    *stage = (Stage){.options = options};
    if (options->kernel) {
        stage->kernel = read_kernel_file(options->kernel, error);
        if (!stage->kernel)
            return false;
    }
    SwellScene implied = scene_for_kernel(stage->kernel);
    stage->first_scene = options->scene == NOT_GIVEN ? implied : (SwellScene)options->scene;
    if (stage->kernel && !can_run_in(stage->kernel, stage->first_scene))
        return fail_with(error, SWELL_ERROR_ARGUMENT,
                         "%s is a kernel for the %s, not the %s: name that scene, or none",
                         options->kernel, swell_scene_names[implied],
                         swell_scene_names[stage->first_scene]);

    stage->settings = stage_settings(stage, stage->first_scene);
    stage->view = options_view(options, stage->first_scene);
    if (stage->settings.path != SWELL_PATH_CPU)
        stage->warm_up = start_warm_up();
    return true;
}

SwellSettings stage_settings(const Stage *stage, SwellScene scene)
{
    SwellSettings settings = options_settings(stage->options, scene);
    settings.live_picture = is_mesh(scene) && wants_pattern(stage->options);
    if (!stage->kernel || !can_run_in(stage->kernel, scene))
        return settings;

    // A vertex kernel replaces one mesh and leaves the other. A pixel kernel replaces the pattern
    // wherever that shows.
    bool paints = swell_kernel_kind(stage->kernel) == SWELL_KIND_PIXELS;
    if (scene == stage->first_scene || (paints && (settings.live_picture || !is_mesh(scene)))) {
        settings.kernel = stage->kernel;
        settings.live_picture |= paints && is_mesh(scene);
    }
    return settings;
}

static bool set_picture(Swell *swell, const char *path, SwellError *error)
{
    GLint max_side = 0;
    glGetIntegerv(GL_MAX_TEXTURE_SIZE, &max_side);
    g_autoptr(GError) failure = NULL;
    g_autoptr(GdkPixbuf) picture = load_picture(path, max_side, &failure);
    if (!picture)
        return fail_for_file(error, failure);
    return swell_set_picture(swell, gdk_pixbuf_read_pixels(picture), gdk_pixbuf_get_width(picture),
                             gdk_pixbuf_get_height(picture), error);
}

static bool create(Stage *stage, const SwellSettings *settings, SwellError *error)
{
    stage->swell = swell_create(settings, error);
    if (!stage->swell) {
        if (error->status == SWELL_ERROR_UNAVAILABLE && stage->options->path != NOT_GIVEN)
            g_strlcat(error->message, ". Leave out --path, or see 'swell doctor'",
                      sizeof error->message);
        return false;
    }
    const char *texture = stage->options->texture;
    if (!texture || wants_pattern(stage->options) || set_picture(stage->swell, texture, error))
        return true;
    stage_release(stage);
    return false;
}

static bool apply(Stage *stage, const SwellSettings *settings, SwellError *error)
{
    if (!(stage->swell ? swell_configure(stage->swell, settings, error)
                       : create(stage, settings, error)))
        return false;
    stage->settings = *settings;

    static bool said;
    if (settings->path == SWELL_PATH_AUTO && !said) {
        SwellInfo info = swell_info(stage->swell);
        say("using the %s path: %s", swell_path_names[info.path], info.path_reason);
        said = true;
    }
    return true;
}

// Whether the kernel has passed its trial on the path that the settings will take.
static bool is_tried(const Stage *stage, const SwellSettings *settings)
{
    SwellPath path = settings->path;
    if (stage->swell && path == stage->settings.path)
        path = swell_info(stage->swell).path;
    return path != SWELL_PATH_AUTO && swell_kernel_binary(settings->kernel, path, &(size_t){0});
}

bool stage_apply(Stage *stage, const SwellSettings *settings, SwellError *error)
{
    if (!settings->kernel || is_tried(stage, settings))
        return apply(stage, settings, error);

    // The built-in kernel goes first, which settles the path.
    bool existed = stage->swell;
    SwellSettings old = stage->settings, wanted = *settings, trial = wanted;
    trial.kernel = NULL;
    if (!apply(stage, &trial, error))
        return false;
    trial.kernel = wanted.kernel;
    trial.path = swell_info(stage->swell).path;
    if ((is_tried(stage, &wanted) ||
         try_kernel(stage->options->kernel, &trial, stage->options->time, error)) &&
        apply(stage, &wanted, error))
        return true;

    if (!existed)
        stage_release(stage);
    else
        swell_configure(stage->swell, &old, NULL);
    stage->settings = old;
    return false;
}

void stage_release(Stage *stage)
{
    swell_destroy(g_steal_pointer(&stage->swell), NULL);
}

void stage_close(Stage *stage)
{
    stage_release(stage);
    g_clear_pointer(&stage->kernel, swell_kernel_destroy);
    g_clear_pointer(&stage->warm_up, g_thread_join);
}

json_t *stage_json(const Stage *stage)
{
    const SwellSettings *settings = &stage->settings;
    SwellInfo info = swell_info(stage->swell);
    bool has_texels =
        settings->live_picture || swell_scene_kind(settings->scene) == SWELL_KIND_PIXELS;
    bool routed = has_texels && info.path == SWELL_PATH_INTEROP;
    // clang-format off
    return json_pack("{ss si si ss ss so ss* ss* so*}",
                     "scene", swell_scene_names[settings->scene],
                     "width", settings->width,
                     "height", settings->height,
                     "path", swell_path_names[info.path],
                     "draw", swell_draw_names[info.draw],
                     "renderer", json_text((const char *)glGetString(GL_RENDERER)),
                     "route", routed ? swell_route_names[settings->route] : NULL,
                     "style", is_mesh(settings->scene) ? swell_style_names[stage->view.style] : NULL,
                     "kernel", settings->kernel ? json_text(stage->options->kernel) : NULL);
    // clang-format on
}

int report_error(const SwellError *error)
{
    say("%s", error->message);
    return error->status == SWELL_ERROR_ARGUMENT ? EXIT_USAGE : EXIT_FAILURE;
}
