#include "plan.h"

#include <cglm/cglm.h>

#include "error.h"
#include "palette.h"
#include "scenes.h"

static const float FIELD_OF_VIEW = 60;    // degrees, from bottom to top
static const float FASTEST_COLOUR = 2.2f; // the speed at the top of the particles' palette

Shape launch_shape(int width, int height, bool classic)
{
    enum { THREADS = 256 };
    if (classic)
        return (Shape){8, 8, 1};
    // A small grid needs a thread per element to keep the GPU busy. A large one runs at the speed
    // of its memory if a block writes long rows, and shares a thread's set-up between 16 of them.
    bool large = (int64_t)width * height >= 1 << 22;
    int block_width = large ? THREADS : 32;
    while (block_width / 2 >= width)
        block_width /= 2;
    return (Shape){block_width, THREADS / block_width, large ? 16 : 1};
}

SwellStyle style_of(const SwellSettings *settings, const SwellView *view)
{
    return scenes[settings->scene].kind == SWELL_KIND_VERTICES ? view->style : SWELL_STYLE_POINTS;
}

// ---- The camera ---------------------------------------------------------------------------------

// How many pixels wide a thing of size 1 looks from distance 1.
static float focal_length(const SwellView *view)
{
    return 0.5f * (float)view->height / tanf(glm_rad(FIELD_OF_VIEW) / 2);
}

static float focus_of(const SwellView *view)
{
    return fmaxf(view->camera.distance, 0.05f);
}

// It moves with the camera, to keep the depth buffer's precision where the scene is.
static float near_plane_of(const SwellView *view)
{
    return focus_of(view) / 32;
}

static void world_to_camera(SwellCamera camera, mat4 matrix)
{
    glm_translate_make(matrix, (vec3){0, 0, -camera.distance});
    glm_rotate_x(matrix, glm_rad(fmodf(camera.pitch, 360)), matrix);
    glm_rotate_y(matrix, glm_rad(-fmodf(camera.yaw, 360)), matrix);
}

static Row row_of(mat4 matrix, int row, float scale)
{
    return (Row){scale * matrix[0][row], scale * matrix[1][row], scale * matrix[2][row],
                 scale * matrix[3][row]};
}

static View aim_camera(const SwellView *view)
{
    mat4 to_camera, to_world;
    world_to_camera(view->camera, to_camera);
    glm_mat4_transpose_to(to_camera, to_world); // which undoes a rotation
    vec3 light = {-0.33f, 0.38f, 1};            // over the viewer's left shoulder
    glm_vec3_normalize(light);
    glm_mat4_mulv3(to_world, light, 0, light);

    return (View){.to_x = row_of(to_camera, 0, focal_length(view)),
                  .to_y = row_of(to_camera, 1, focal_length(view)),
                  .to_w = row_of(to_camera, 2, -1), // a camera looks down its -z
                  .light = {light[0], light[1], light[2], 0},
                  .width = view->width,
                  .height = view->height,
                  .near_plane = near_plane_of(view),
                  .focus = focus_of(view)};
}

static float apply(Row row, const float position[3])
{
    return row.x * position[0] + row.y * position[1] + row.z * position[2] + row.w;
}

bool swell_project(const SwellView *view, const float position[3], float pixel[2])
{
    View camera = aim_camera(view);
    float w = apply(camera.to_w, position);
    pixel[0] = apply(camera.to_x, position) / w + 0.5f * (float)view->width;
    pixel[1] = apply(camera.to_y, position) / w + 0.5f * (float)view->height;
    return w > camera.near_plane && pixel[0] >= 0 && pixel[0] < (float)view->width &&
           pixel[1] >= 0 && pixel[1] < (float)view->height;
}

// ---- The look -----------------------------------------------------------------------------------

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

static void choose_colours(const SwellSettings *settings, const SwellView *view, View *plan)
{
    const Scene *scene = &scenes[settings->scene];
    float low = 0, high = FASTEST_COLOUR;
    int palette = PALETTE_SPEED;
    if (scene->kind != SWELL_KIND_PARTICLES) {
        high = fmaxf((float)scene->wraps + fabsf(settings->amp), 1e-6f);
        low = -high;
        palette = PALETTE_HEIGHT;
    }
    plan->tone_scale = PALETTE_SIZE / (high - low);
    plan->tone_offset = -low * plan->tone_scale;
    plan->colouring = (int)view->colouring;
    plan->palette_start =
        PALETTE_SIZE * (view->colouring == SWELL_COLOURING_NATURAL ? palette : PALETTE_CATEGORIES);
    plan->background = BACKGROUND;
}

_Static_assert(SWELL_COLOURING_BLOCK == COLOUR_BY_BLOCK && SWELL_COLOURING_WARP == COLOUR_BY_WARP,
               "the shaders get the enum's value");

View plan_view(const SwellSettings *settings, const SwellView *view)
{
    View plan = aim_camera(view);
    plan.grid_width = settings->width;
    plan.grid_height = settings->height;
    plan.wraps = scenes[settings->scene].wraps;
    plan.point_diameter = point_diameter(settings, view);

    Shape shape = launch_shape(settings->width, settings->height, settings->classic);
    plan.block_width_log2 = ilogb(shape.block_width);
    plan.block_height_log2 = ilogb(shape.block_height);
    plan.rows_per_thread_log2 = ilogb(shape.rows_per_thread);
    choose_colours(settings, view, &plan);
    return plan;
}

// ---- gl or dense --------------------------------------------------------------------------------

// How near the camera can be to the mesh.
static float clearance(const SwellSettings *settings, const SwellView *view)
{
    float amp = fabsf(settings->amp), gap = fabsf(view->camera.distance - 1) - amp;
    if (!scenes[settings->scene].wraps) {
        Row forward = aim_camera(view).to_w;
        vec3 outside = {forward.x, forward.y, forward.z};
        glm_vec3_abs(outside, outside);
        glm_vec3_scale(outside, view->camera.distance, outside);
        glm_vec3_sub(outside, (vec3){1, amp, 1}, outside);
        glm_vec3_maxv(outside, GLM_VEC3_ZERO, outside);
        gap = glm_vec3_norm(outside);
    }
    return fmaxf(gap, near_plane_of(view));
}

// A user's kernel may make any shape, and a wave of amp 1 turns the sphere inside out.
bool hides_its_back(const SwellSettings *settings, const SwellView *view)
{
    bool own_shape = !settings->kernel || swell_kernel_kind(settings->kernel) == SWELL_KIND_PIXELS;
    bool closed = scenes[settings->scene].wraps && own_shape && fabsf(settings->amp) < 1 &&
                  settings->width >= 4 && settings->height >= 3;
    return closed && view->camera.distance > 1 && clearance(settings, view) > near_plane_of(view);
}

// Whether some triangle may be so large that the one thread that draws it keeps all others waiting.
static bool has_large_triangles(const SwellSettings *settings, const SwellView *view)
{
    bool wraps = scenes[settings->scene].wraps;
    double pixels_per_unit = focal_length(view) / clearance(settings, view);
    double across = pixels_per_unit * (wraps ? 2 * M_PI : 2) / settings->width;
    double down = pixels_per_unit * (wraps ? M_PI : 2) / settings->height;
    double pixels_visited = across * down + 4 * (across + down);
    return pixels_visited > fmax((double)swell_element_count(settings) / 1000, 300);
}

// By a unit ball, on an endless screen. The grid covers about as many at most.
static double pixels_covered(const SwellView *view)
{
    double focal = focal_length(view), distance = view->camera.distance;
    return distance > 1 ? M_PI * focal * focal / (distance * distance - 1) : INFINITY;
}

SwellDraw choose_draw(const SwellSettings *settings, const SwellView *view, SwellPath path,
                      bool software_gl)
{
    if (settings->classic || scenes[settings->scene].kind == SWELL_KIND_PIXELS)
        return SWELL_DRAW_GL;
    if (view->draw != SWELL_DRAW_AUTO)
        return view->draw;

    // OpenGL pays by the vertex, and dense drawing by the pixel. These are the rates of exchange,
    // set on the safe side of what tests/cliffs measures.
    typedef struct {
        double any_pixel, solid_pixel, covered_pixel;
    } Rates;
    static const Rates by_path[SWELL_PATH_COUNT] = {
        [SWELL_PATH_INTEROP] = {0.03, 0.06, 0},
        [SWELL_PATH_COPY] = {0.25, 0.5, 0},
        [SWELL_PATH_CPU] = {0.75, 3, 0}, // it competes with a GPU's rasteriser
    };
    static const Rates all_software = {0.015, 0.03, 0.5};
    Rates vertices_per = path == SWELL_PATH_CPU && software_gl ? all_software : by_path[path];

    bool solid = style_of(settings, view) == SWELL_STYLE_SOLID;
    double pixels = (double)view->width * view->height,
           covered = fmin(pixels_covered(view), pixels);
    double break_even =
        solid ? vertices_per.solid_pixel * pixels + vertices_per.covered_pixel * covered
              : vertices_per.any_pixel * pixels;

    bool pays = (double)swell_element_count(settings) >
                fmax(break_even, SWELL_DEFAULT_SIDE * SWELL_DEFAULT_SIDE);
    return pays && !(solid && has_large_triangles(settings, view)) ? SWELL_DRAW_DENSE
                                                                   : SWELL_DRAW_GL;
}

bool check_view(const SwellView *view, SwellError *error)
{
    enum { LARGEST_SIDE = 16384 };
    SwellCamera camera = view->camera;
    if (view->width < 1 || view->height < 1 || view->width > LARGEST_SIDE ||
        view->height > LARGEST_SIDE)
        return FAIL(error, SWELL_ERROR_ARGUMENT,
                    "a %dx%d picture is out of range: each side must be from 1 to %d", view->width,
                    view->height, LARGEST_SIDE);
    if (!isfinite(camera.yaw) || !isfinite(camera.pitch) || !isfinite(camera.distance) ||
        camera.distance < 0)
        return FAIL(error, SWELL_ERROR_ARGUMENT,
                    "the camera needs finite angles and a distance of 0 or more");
    if ((unsigned)view->style >= SWELL_STYLE_COUNT || (unsigned)view->draw >= SWELL_DRAW_COUNT ||
        (unsigned)view->colouring >= SWELL_COLOURING_COUNT)
        return FAIL(error, SWELL_ERROR_ARGUMENT,
                    "the view has an unknown style, way of drawing or colouring");
    return true;
}
