// A kernel's own colours, glow, the themes, the guides and the colours of thread blocks.
#include <math.h>

#include "tests/support/host.h"

#define SHEET "make_float4(2.0f * x / (p.width - 1) - 1, 0, 2.0f * y / (p.height - 1) - 1, 1)"
#define VERTEX "__device__ float4 vertex(int x, int y, Params p) { return " SHEET "; }\n"
#define SEED "__device__ Particle seed(int x, int y, Params p) { return {" SHEET ", {}}; }\n"
#define STEP(more)                                                                                 \
    "__device__ Particle step(int, int, Params, Particle old" more ") { return old; }\n"
#define COLOUR(name, element)                                                                      \
    "__device__ float4 " name "(int x, int y, Params p, " element ")\n"                            \
    "{ return make_float4(at.x < 0 ? 0.8f : NAN, 0.2f, y < p.height / 2 ? 7 : 0.4f, 0); }\n"
#define PARTICLE_COLOUR                                                                            \
    "#define at now.position\n" COLOUR("colour", "const Particle &now") "#undef at\n"

#define FOR_EACH_DRAW(view)                                                                        \
    for ((view).draw = SWELL_DRAW_GL; (view).draw <= SWELL_DRAW_DENSE; (view).draw++)

enum { DARK = 0x090c16, LIGHT = 0xfafaf7 };

typedef struct Viewport {
    Context *context;
    SwellSettings settings;
    Swell *swell;
    SwellView view; // from straight above, with x to the right and the first row at the top
} Viewport;

static Viewport open_viewport(void **state, SwellScene scene, const char *text, int side)
{
    SwellPath path = path_id_of(state);
    SwellKernel *kernel = text ? swell_kernel_create("my.cu", text, strlen(text), &failure) : NULL;
    assert_done(kernel || !text);
    Viewport port = {open_context(CORE, NULL), sized(scene, path, side, side), .swell = NULL};
    port.settings.kernel = kernel;
    port.swell = create(&port.settings);
    port.view = open_view(scene);
    port.view.camera = (SwellCamera){0, 90, 2};
    return port;
}

static void close_viewport(Viewport *port)
{
    destroy(port->swell);
    swell_kernel_destroy(port->settings.kernel);
    assert_no_gl_error();
    close_context(port->context);
}

static GBytes *drawn(Viewport *port)
{
    assert_done(swell_configure(port->swell, &port->settings, &failure));
    assert_done(swell_draw(port->swell, 0, &port->view, &failure));
    return view_bytes(&port->view);
}

// As 0xRRGGBB, from the bottom left.
static int colour_at(const Viewport *port, GBytes *picture, int x, int y)
{
    const uint8_t *rgba = g_bytes_get_data(picture, NULL);
    rgba += 4 * ((size_t)y * port->view.width + x);
    return rgba[0] << 16 | rgba[1] << 8 | rgba[2];
}

static int colour_of_place(const Viewport *port, GBytes *picture, float x, float z)
{
    float pixel[2];
    assert_true(swell_project(&port->view, (float[]){x, 0, z}, pixel));
    return colour_at(port, picture, (int)pixel[0], (int)pixel[1]);
}

static int brightness_of(int colour)
{
    return (colour >> 16) + (colour >> 8 & 255) + (colour & 255);
}

static void assert_near(int colour, int expected, double light)
{
    for (int shift = 0; shift <= 16; shift += 8)
        if (fabs((colour >> shift & 255) - light * (expected >> shift & 255)) > 1.5)
            fail_msg("the colour is %06x, not %06x times %g", colour, expected, light);
}

static void assert_both_draws_agree(Viewport *port)
{
    port->view.draw = SWELL_DRAW_GL;
    g_autoptr(GBytes) gl = drawn(port);
    port->view.draw = SWELL_DRAW_DENSE;
    g_autoptr(GBytes) dense = drawn(port), again = drawn(port);
    assert_true(g_bytes_equal(dense, again));

    size_t size, differing = 0;
    const uint8_t *a = g_bytes_get_data(gl, &size), *b = g_bytes_get_data(dense, NULL);
    for (size_t i = 0; i < size; i++)
        differing += abs(a[i] - b[i]) > 2;
    if (differing > size / 300)
        fail_msg("%s, %s: %zu bytes differ", swell_scene_names[port->settings.scene],
                 swell_style_names[port->view.style], differing);
}

static void each_form_shows_its_own_colours(void **state)
{
    static const struct {
        SwellScene scene;
        const char *text;
    } forms[] = {
        {SWELL_SCENE_GRID, VERTEX COLOUR("color", "float4 at")},
        {SWELL_SCENE_PARTICLES, PARTICLE_COLOUR SEED STEP("")},
        {SWELL_SCENE_RIPPLES, SEED STEP(", swell::Grid") PARTICLE_COLOUR},
        {SWELL_SCENE_GALAXY,
         SEED "__device__ float meet(Params, Particle, Particle) { return 1; }\n" //
         STEP(", float") PARTICLE_COLOUR},
    };
    // The lamp is at (-0.33, 0.38, 1) as the camera sees it, and a fifth of its light is
    // everywhere.
    const double lit = 0.22 + 0.78 / sqrt(0.33 * 0.33 + 0.38 * 0.38 + 1);
    for (size_t i = 0; i < G_N_ELEMENTS(forms); i++) {
        Viewport port = open_viewport(state, forms[i].scene, forms[i].text, 131);
        SwellStyle last =
            swell_scene_is_mesh(forms[i].scene) ? SWELL_STYLE_SOLID : SWELL_STYLE_POINTS;
        for (port.view.style = SWELL_STYLE_POINTS; port.view.style <= last; port.view.style++) {
            FOR_EACH_DRAW(port.view)
            {
                g_autoptr(GBytes) picture = drawn(&port);
                double light = port.view.style == SWELL_STYLE_SOLID ? lit : 1;
                assert_near(colour_of_place(&port, picture, -0.5f, -0.5f), 0xcc33ff, light);
                assert_near(colour_of_place(&port, picture, 0.5f, 0.5f), 0x003366, light);
            }
        }
        close_viewport(&port);
    }
}

static void old_files_keep_their_own_words(void **state)
{
    Viewport plain = open_viewport(state, SWELL_SCENE_GRID, VERTEX, 40);
    g_autoptr(GBytes) expected = drawn(&plain);
    close_viewport(&plain);

    Viewport port =
        open_viewport(state, SWELL_SCENE_GRID,
                      "#define zoom 1\n#define knobs 2\n"
                      "struct Light { float mouse, centre; };\nconst int HAS_COLOUR = 0;\n"
                      "__device__ float picture(Params, float u, float) { return u; }\n"
                      "__device__ float4 color(float grey) { return {grey, grey, grey, 1}; }\n"
                      "__device__ float4 colour(int x, int y, Params p, float4 at) { return at; }\n"
                      "__device__ float4 vertex(int x, int y, Params p)\n"
                      "{ return colour(x, y, p, " SHEET "); }\n",
                      40);
    g_autoptr(GBytes) picture = drawn(&port);
    assert_true(g_bytes_equal(picture, expected));
    close_viewport(&port);
}

// A tenth of the points lie on the left half, and the rest on the right. The last row is one spot.
#define UNEVEN                                                                                     \
    "__device__ float4 vertex(int x, int y, Params p)\n{\n"                                        \
    "    float u = 10.0f * x / p.width, v = 2.0f * y / p.height - 1;\n"                            \
    "    return v > 0.8f ? make_float4(0, 0, 1, 1) : make_float4(u < 1 ? -u : (u - 1) / 9, 0, v, " \
    "1);\n}\n"

static void glow_shows_density_in_both_themes(void **state)
{
    Viewport port = open_viewport(state, SWELL_SCENE_GRID, UNEVEN, 1100);
    port.view.style = SWELL_STYLE_GLOW;
    for (SwellTheme theme = 0; theme < SWELL_THEME_COUNT; theme++) {
        port.view.theme = theme;
        FOR_EACH_DRAW(port.view)
        {
            g_autoptr(GBytes) picture = drawn(&port);
            int background = colour_at(&port, picture, 0, 0),
                sign = theme == SWELL_THEME_DARK ? 1 : -1;
            assert_int_equal(background, theme == SWELL_THEME_DARK ? DARK : LIGHT);
            int sparse = brightness_of(colour_of_place(&port, picture, -0.5f, 0));
            int crowded = brightness_of(colour_of_place(&port, picture, 0.5f, 0));
            assert_true(sign * (sparse - brightness_of(background)) > 50 &&
                        sign * (crowded - sparse) > 50);
            // Its sums overflow many times.
            int spot = colour_at(&port, picture, 80, 8);
            assert_int_equal(spot, theme == SWELL_THEME_DARK ? 0xffffff : 0);
        }
    }
    close_viewport(&port);
}

static void both_draws_agree_on_every_scene(void **state)
{
    for (SwellScene scene = 0; scene < SWELL_SCENE_COUNT; scene++) {
        Viewport port = open_viewport(state, scene, NULL, scene == SWELL_SCENE_GRID ? 5 : 60);
        port.view.camera = swell_default_view(scene).camera;
        assert_both_draws_agree(&port);
        port.view.style = SWELL_STYLE_GLOW;
        port.view.theme = SWELL_THEME_LIGHT;
        assert_both_draws_agree(&port);
        port.view.style = SWELL_STYLE_POINTS;
        assert_both_draws_agree(&port);
        close_viewport(&port);
    }
}

static void a_crowd_of_particles_glows(void **state G_GNUC_UNUSED)
{
    SwellView view = swell_default_view(SWELL_SCENE_PARTICLES);
    SwellSettings settings = swell_defaults(SWELL_SCENE_PARTICLES);
    assert_int_equal(swell_choose_style(&settings, &view), SWELL_STYLE_POINTS);
    settings.width = settings.height = 1000;
    assert_int_equal(swell_choose_style(&settings, &view), SWELL_STYLE_GLOW);
    settings.scene = SWELL_SCENE_BALLS;
    assert_int_equal(swell_choose_style(&settings, &view), SWELL_STYLE_POINTS);
}

static void guides_join_the_rows_behind_the_points(void **state)
{
    Viewport port = open_viewport(state, SWELL_SCENE_GRID, VERTEX, 4);
    FOR_EACH_DRAW(port.view)
    {
        port.view.guides = true;
        g_autoptr(GBytes) guided = drawn(&port);
        port.view.guides = false;
        g_autoptr(GBytes) bare = drawn(&port);
        const float third = 1.0f / 3;
        assert_int_equal(colour_of_place(&port, bare, -0.62f, third), DARK);
        assert_int_not_equal(colour_of_place(&port, guided, -0.62f, third), DARK);
        assert_int_equal(colour_of_place(&port, guided, third, -0.62f), DARK); // not the columns
        assert_int_equal(colour_of_place(&port, guided, third, third),
                         colour_of_place(&port, bare, third, third));
    }
    close_viewport(&port);
}

static void blocks_and_warps_show_on_a_picture(void **state)
{
    Viewport port =
        open_viewport(state, SWELL_SCENE_PATTERN,
                      "__device__ float4 pixel(int, int, Params) { return {1, 1, 1, 1}; }", 8);
    int width = port.settings.width = port.view.width,
        height = port.settings.height = port.view.height;
    port.settings.block_width = 24;
    port.settings.block_height = 5;
    port.view.colouring = SWELL_COLOURING_WARP;
    g_autoptr(GBytes) picture = drawn(&port);
    for (int y = 0; y < height; y++) {
        for (int x = 1; x < width; x++) {
            bool same_warp = x % 24 != 0 && (y % 5 * 24 + x % 24) % 32 != 0;
            assert_int_equal(colour_at(&port, picture, x, y) == colour_at(&port, picture, x - 1, y),
                             same_warp);
        }
    }
    close_viewport(&port);
}

static void glow_and_guides_leave_the_hosts_state_alone(void **state)
{
    Viewport port = open_viewport(state, SWELL_SCENE_RIPPLES, NULL, 9);
    port.view.draw = SWELL_DRAW_GL;
    const SwellStyle styles[] = {SWELL_STYLE_GLOW, SWELL_STYLE_POINTS};
    GBytes *clean[2];
    for (int i = 0; i < 2; i++) {
        port.view.style = styles[i];
        clean[i] = drawn(&port);
    }
    dirty_gl_state(CORE);
    g_autofree char *before = describe_gl_state(CORE);
    for (int i = 0; i < 2; i++) {
        port.view.style = styles[i];
        g_autoptr(GBytes) picture = drawn(&port);
        assert_same_gl_state(before, CORE);
        assert_true(g_bytes_equal(picture, clean[i]));
        g_bytes_unref(clean[i]);
    }
    close_viewport(&port);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        on_every_path(each_form_shows_its_own_colours),
        on_every_path(old_files_keep_their_own_words),
        on_every_path(glow_shows_density_in_both_themes),
        on_every_path(both_draws_agree_on_every_scene),
        cmocka_unit_test(a_crowd_of_particles_glows),
        on_every_path(guides_join_the_rows_behind_the_points),
        on_every_path(blocks_and_warps_show_on_a_picture),
        on_every_path(glow_and_guides_leave_the_hosts_state_alone),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
