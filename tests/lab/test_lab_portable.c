// The host and CMakeLists.txt in a lab's folder, which build and show a lab file with no swell.
#include "tests/support/display.h"
#include "tests/support/lab.h"

// Puts the right answer to LAB/NAME into a fresh copy of its lab.
static void start_with_answer(const char *id)
{
    g_autofree char *lab = g_path_get_dirname(id);
    run_ok("swell lab start %s", lab);
    write_scratch(text_of("%s.cu", id), answer_text(id));
}

static const char *build_with_cmake(const char *id)
{
    if (run("command -v cmake && command -v nvcc").status != 0)
        skip();
#ifndef SWELL_HAVE_CUDA
    skip(); // that nvcc may not work
#endif
    g_autofree char *lab = g_path_get_dirname(id), *name = g_path_get_basename(id);
    start_with_answer(id);
    run_ok("cd %s && unset MAKEFLAGS && cmake -B build && cmake --build build --target %s", lab,
           name);
    return text_of("%s/build/%s", lab, name);
}

static bool is_colourful(const char *name)
{
    g_autoptr(GdkPixbuf) picture = load_scratch_picture(name);
    g_autoptr(GHashTable) colours = g_hash_table_new(NULL, NULL);
    for (int y = 0; y < gdk_pixbuf_get_height(picture); y++) {
        for (int x = 0; x < gdk_pixbuf_get_width(picture); x++) {
            const guchar *pixel = pixel_at(picture, x, y);
            // NOLINTNEXTLINE(performance-no-int-to-ptr): GLib's way to keep a set of numbers
            g_hash_table_add(colours, GINT_TO_POINTER(pixel[0] << 16 | pixel[1] << 8 | pixel[2]));
        }
    }
    return g_hash_table_size(colours) > 200;
}

static bool window_is_colourful(void)
{
    capture_window("window.png");
    return is_colourful("window.png");
}

static bool window_has_changed(void)
{
    capture_window("later.png");
    return compare_pictures("window.png", "later.png").differing > 1000;
}

static void assert_shows_moving_picture(const char *command)
{
    launch("%s", command);
    wait_until(window_is_colourful());
    wait_until(window_has_changed());
    press("plus");
    wait_for_printed("size", 1);
    press("r");
    wait_until(window_is_colourful());
    quit();
}

static void every_exercise_has_a_target(void **state G_GNUC_UNUSED)
{
    const GPtrArray *labs = all_labs();
    for (guint i = 0; i < labs->len; i++) {
        const Lab *lab = labs->pdata[i];
        const char *cmake =
            run_ok("swell lab start %s >/dev/null && cat %s/CMakeLists.txt", lab->name, lab->name)
                .out;
        for (int j = 0; j < lab->exercise_count; j++)
            assert_contains(cmake, text_of("([[%s]]", lab->exercises[j].name));
    }
}

// Mesa's buffers cannot be registered, whether or not there is a GPU.
static void it_builds_and_says_when_opengl_is_not_nvidias(void **state G_GNUC_UNUSED)
{
    const char *program = build_with_cmake("06-resizing/texture");
    Run result = run("DISPLAY=%s __GLX_VENDOR_LIBRARY_NAME=mesa %s", test_display(), program);
    assert_int_equal(result.status, 1);
    assert_contains(result.out, "not NVIDIA's driver");
}

// The same sources and macros as CMake uses, but on the stand-in, which also checks the host.
static void it_draws_on_the_stand_in(void **state)
{
    g_autofree char *lab = g_path_get_dirname(*state), *name = g_path_get_basename(*state);
    start_with_answer(*state);
    write_scratch(text_of("%s/both.cu", lab),
                  text_of("#include \"%s.cu\"\n#include \"host/calls_from_swell.h\"\n", name));
    run_ok("cd %s && swell run both.cu host/host.cpp --fast --frames 2 -o ../drawn.png "
           "$(grep -F '[[%s]]' CMakeLists.txt | grep -o '[A-Z]*=[0-9]*' | sed 's/^/-D SWELL_/')",
           lab, name);
    assert_true(is_colourful("drawn.png"));
}

static void it_shows_real_interop(void **state)
{
    require_path("interop");
    if (!g_getenv("SWELL_REQUIRE_GPU")) // an Xvfb of our own has Mesa's OpenGL
        skip();
    assert_shows_moving_picture(text_of("./%s", build_with_cmake(*state)));
}

// clang-format off
#define with_answer(test, id) {#test " with " id, test, NULL, NULL, (char[]){id}}
// clang-format on

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_exercise_has_a_target),
        cmocka_unit_test(it_builds_and_says_when_opengl_is_not_nvidias),
        with_answer(it_draws_on_the_stand_in, "03-zero-copy/wave"),
        with_answer(it_draws_on_the_stand_in, "04-sphere/sphere"),
        with_answer(it_draws_on_the_stand_in, "06-resizing/texture"),
        with_answer(it_shows_real_interop, "03-zero-copy/wave"),
        with_answer(it_shows_real_interop, "04-sphere/sphere"),
        with_answer(it_shows_real_interop, "06-resizing/texture"),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
