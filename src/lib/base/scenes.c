#include "lib/base/scenes.h"

#include "lib/base/embed.h"

#ifdef SWELL_HAVE_CUDA
#define EMBED_IMAGE(name) EMBED(name##_image, "fatbin/" #name ".fatbin")
#else
#define EMBED_IMAGE(name) static const char name##_image[] = ""
#endif

// What make/kernels.mk builds from NAME.cu.
#define BUILT_IN(name)                                                                             \
    CpuEntry cpu_##name;                                                                           \
    EMBED_IMAGE(name)
#define CODE_OF(name)                                                                              \
    {                                                                                              \
        name##_image, cpu_##name                                                                   \
    }

#define SCENE(name)                                                                                \
    BUILT_IN(name);                                                                                \
    EMBED(name##_source, "kernels/scenes/" #name ".cu")

SCENE(grid);
SCENE(sphere);
SCENE(particles);
SCENE(pattern);

// clang-format off
const char *const swell_scene_names[] = {"grid", "sphere", "particles", "pattern", NULL};

const Scene scenes[] = {
    // kind                source            code                amp    style               camera            wraps
    {SWELL_KIND_VERTICES,  grid_source,      CODE_OF(grid),      0.5f,  SWELL_STYLE_POINTS, {28, 32, 2.8f},   false},
    {SWELL_KIND_VERTICES,  sphere_source,    CODE_OF(sphere),    0.04f, SWELL_STYLE_SOLID,  {0, 15, 2.5f},    true},
    {SWELL_KIND_PARTICLES, particles_source, CODE_OF(particles), 0.5f,  SWELL_STYLE_POINTS, {28, 30, 2.9f},   false},
    {SWELL_KIND_PIXELS,    pattern_source,   CODE_OF(pattern),   0.5f,  SWELL_STYLE_POINTS, {0, 0, 3},        false},
};
// clang-format on

BUILT_IN(planet);
BUILT_IN(rasterise);
BUILT_IN(resolve);

const Code planet_code = CODE_OF(planet);
const Code rasterise_code = CODE_OF(rasterise);
const Code resolve_code = CODE_OF(resolve);

const char *const swell_path_names[] = {"auto", "interop", "copy", "cpu", NULL};
const char *const swell_route_names[] = {"surface", "array", "pbo", NULL};
const char *const swell_draw_names[] = {"auto", "gl", "dense", NULL};
const char *const swell_style_names[] = {"points", "wire", "solid", NULL};
const char *const swell_colouring_names[] = {"natural", "block", "warp", NULL};

// An unknown scene reads as the grid here; swell_create is what refuses it.
static const Scene *scene_or_grid(SwellScene scene)
{
    return &scenes[(unsigned)scene < SWELL_SCENE_COUNT ? scene : SWELL_SCENE_GRID];
}

SwellKind swell_scene_kind(SwellScene scene)
{
    return scene_or_grid(scene)->kind;
}

const char *swell_scene_source(SwellScene scene)
{
    return scene_or_grid(scene)->source;
}

SwellSettings swell_defaults(SwellScene scene)
{
    return (SwellSettings){.scene = scene,
                           .width = SWELL_DEFAULT_SIDE,
                           .height = SWELL_DEFAULT_SIDE,
                           .freq = 4,
                           .amp = scene_or_grid(scene)->amp,
                           .max_catch_up = 0.1};
}

SwellView swell_default_view(SwellScene scene)
{
    const Scene *row = scene_or_grid(scene);
    return (SwellView){.width = 1280, .height = 720, .camera = row->camera, .style = row->style};
}
