#include "view_uniforms.h"

#include <math.h>

#include "camera.h"
#include "colour_tables.h"
#include "lib/base/scenes.h"

LaunchShape launch_shape(const SwellSettings *settings, int width, int height)
{
    enum { THREADS = 256 };
    if (settings->classic)
        return (LaunchShape){8, 8, 1};
    // A small grid needs a thread per element to keep the GPU busy. A large one runs at the speed
    // of its memory if a block writes long rows, and shares a thread's set-up between 16 of them.
    bool large = (int64_t)width * height >= 1 << 22;
    int block_width = large ? THREADS : 32;
    while (block_width / 2 >= width)
        block_width /= 2;
    // A mesh with state reads as well as writes, and is 12% faster with one row a thread.
    bool walks = large && scenes[settings->scene].kind != SWELL_KIND_MESH_STATE;
    return (LaunchShape){block_width, THREADS / block_width, walks ? 16 : 1};
}

SwellStyle style_of(const SwellSettings *settings, const SwellView *view)
{
    return swell_scene_is_mesh(settings->scene) ? view->style : SWELL_STYLE_POINTS;
}

// Points are as large as they can be while staying apart.
static int point_diameter(const SwellSettings *settings, const SwellView *view)
{
    const Scene *scene = &scenes[settings->scene];
    double pixels_per_unit = focal_length(view) / fmaxf(view->camera.distance, 1);
    double spacing = 2 * pixels_per_unit / fmax(settings->width, settings->height);
    if (scene->kind == SWELL_KIND_PARTICLES) // scattered through a volume, not packed on a sheet
        spacing = 4.5 * pixels_per_unit / sqrt((double)swell_element_count(settings));
    // Not every OpenGL draws points of over 63 pixels.
    return (int)fmax(fmin(round(0.5 * spacing), fmin(view->height / 20.0, 63)), 1);
}

static void choose_colours(const SwellSettings *settings, const SwellView *view, View *uniforms)
{
    const Scene *scene = &scenes[settings->scene];
    float low = 0, high = scene->top_tone;
    int palette = PALETTE_SPEED;
    if (scene->kind != SWELL_KIND_PARTICLES) {
        high = fmaxf((float)scene->wraps + scene->top_tone * fabsf(settings->amp), 1e-6f);
        low = -high;
        palette = PALETTE_HEIGHT;
    }
    uniforms->tone_scale = PALETTE_SIZE / (high - low);
    uniforms->tone_offset = -low * uniforms->tone_scale;
    uniforms->colouring = (int)view->colouring;
    uniforms->palette_start =
        PALETTE_SIZE * (view->colouring == SWELL_COLOURING_NATURAL ? palette : PALETTE_CATEGORIES);
    uniforms->background = BACKGROUND;
}

_Static_assert(SWELL_COLOURING_BLOCK == COLOUR_BY_BLOCK && SWELL_COLOURING_WARP == COLOUR_BY_WARP,
               "the shaders get the enum's value");

View make_view_uniforms(const SwellSettings *settings, const SwellView *view)
{
    View uniforms = aim_camera(view);
    uniforms.grid_width = settings->width;
    uniforms.grid_height = settings->height;
    uniforms.wraps = scenes[settings->scene].wraps;
    uniforms.point_diameter = point_diameter(settings, view);

    LaunchShape shape = launch_shape(settings, settings->width, settings->height);
    uniforms.block_width_log2 = ilogb(shape.block_width);
    uniforms.block_height_log2 = ilogb(shape.block_height);
    uniforms.rows_per_thread_log2 = ilogb(shape.rows_per_thread);
    choose_colours(settings, view, &uniforms);
    return uniforms;
}
