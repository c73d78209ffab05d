// The scenes and kernel files whose elements see each other, through the program.
#include <math.h>
#include <string.h>

#include "tests/support/window.h"

#define CASES "\"$ROOT\"/tests/app/cases/"

static const char *const simulations[] = {"ripples", "cloth", "flock", "balls", "galaxy"};

// The positions in a .bin file: x, y, z and w for each. Free them with g_free.
static float *read_positions(const char *name, size_t *count)
{
    char *bytes = NULL;
    assert_true(g_file_get_contents(scratch(name), &bytes, count, NULL));
    *count /= 4 * sizeof(float);
    return (float *)bytes;
}

// The figure is that of NVIDIA's particles sample, whose physics the file has.
static void falling_balls_settle_at_the_known_height(void **state)
{
    run_ok("swell render --kernel " CASES "balls.cu --path %s --grid 128 --fps 120 --frames 301 "
           "-o end.bin",
           path_of(state));
    size_t count;
    g_autofree float *positions = read_positions("end.bin", &count);
    double height = 0;
    for (size_t i = 0; i < count; i++)
        height += positions[4 * i + 1] / (double)count;
    assert_true(fabs(height + 0.9228) < 0.002);
}

static void the_bytes_do_not_depend_on_the_threads(void **state G_GNUC_UNUSED)
{
    for (size_t i = 0; i < G_N_ELEMENTS(simulations); i++)
        run_ok("for n in 1 3; do OMP_NUM_THREADS=$n swell render %s --path cpu --grid 75x61 "
               "--frames 4 -o $n.bin || exit; done; cmp 1.bin 3.bin",
               simulations[i]);
}

// After 80 seconds, the balls have been poured four times, and the fourth galaxies have come.
static void small_scenes_stay_in_view_and_keep_moving(void **state)
{
    for (size_t i = 0; i < G_N_ELEMENTS(simulations); i++) {
        run_ok("swell render %s --path %s --grid 12x9 --fps 0.05 --frames 5 -o %%d.bin",
               simulations[i], path_of(state));
        size_t count, in_view = 0, moved = 0;
        g_autofree float *before = read_positions("3.bin", &count);
        g_autofree float *after = read_positions("4.bin", &count);
        for (const float *a = before, *b = after; b < after + 4 * count; a += 4, b += 4) {
            in_view += hypotf(hypotf(b[0], b[1]), b[2]) < 2;
            moved += hypotf(hypotf(b[0] - a[0], b[1] - a[1]), b[2] - a[2]) > 1e-4;
        }
        if (in_view < count * 9 / 10 || moved < count / 3)
            fail_msg("%s: %zu of %zu are in view, and %zu moved", simulations[i], in_view, count,
                     moved);
    }
}

// Springs that are too stiff swing back and forth in each step, which shows as stripes.
static void the_cloth_does_not_tremble(void **state)
{
    for (int side = 12; side <= 48; side *= 2) {
        run_ok("swell render cloth --path %s --grid %d --fps 120 --frames 203 -o cloth%%d.bin",
               path_of(state), side);
        size_t count;
        g_autofree float *first = read_positions("cloth200.bin", &count);
        g_autofree float *second = read_positions("cloth201.bin", &count);
        g_autofree float *third = read_positions("cloth202.bin", &count);
        for (size_t i = 0; i < 4 * count; i++)
            assert_true(fabsf(first[i] - 2 * second[i] + third[i]) < 0.005F);
    }
}

static void a_ball_is_a_lit_sphere_of_its_true_size(void **state)
{
    write_scratch(
        "one.cu",
        "__device__ float reach(Params) { return 0.5f; }\n"
        "__device__ Particle seed(int, int, Params) { return {{0, 0, 0, 1}, {1}}; }\n"
        "__device__ float meet(Params, Particle, Particle) { return 0; }\n"
        "__device__ Particle step(int, int, Params, Particle old, float) { return old; }\n");
    run_ok("for way in gl dense; do swell render balls --kernel one.cu --path %s --grid 1 --draw "
           "$way --size 400x300 --camera 0,0,2 -o $way.png || exit; done",
           path_of(state));
    Difference difference = compare_pictures("gl.png", "dense.png");
    double radius = 0.25 / 2 * 150 / tan(M_PI / 6);
    assert_true(fabs((double)difference.covered / (M_PI * radius * radius) - 1) < 0.02);
    assert_true(difference.holes < 8 && difference.mean_error < 0.5);
    g_autoptr(GdkPixbuf) picture = load_scratch_picture("dense.png");
    assert_true(pixel_at(picture, 185, 135)[0] > 2 * pixel_at(picture, 215, 165)[0]);
}

static void both_ways_draw_the_same(void **state)
{
    const char *const scenes[] = {"balls", "flock --style points", "cloth --style points"};
    for (size_t i = 0; i < G_N_ELEMENTS(scenes); i++) {
        run_ok("for way in gl dense; do swell render %s --path %s --grid 50x41 --draw $way "
               "--size 320x200 --frames 3 -o $way.png || exit; done",
               scenes[i], path_of(state));
        Difference difference = compare_pictures("gl.png", "dense.png");
        assert_true(difference.covered > 2000 && difference.mean_error < 1);
    }
}

static void the_manuals_examples_move(void **state G_GNUC_UNUSED)
{
    Run files = run_ok("sed -n '/^## Elements that see/,/^## [^E]/p' \"$ROOT\"/docs/kernels.md | "
                       "awk '/^```$/ { on = 0 } on { print > \"doc\" n \".cu\" } "
                       "/^```cuda/ { on = 1; n++ }'; for n in 1 2; do swell render --kernel "
                       "doc$n.cu --grid 64 --frames 2 -o doc%%d.bin && ! cmp -s doc0.bin doc1.bin "
                       "&& echo moves; done");
    assert_string_equal(files.out, "moves\nmoves\n");
}

static void bench_times_the_first_steps(void **state)
{
    json_auto_t *result =
        parse_json(run_ok("swell bench --kernel " CASES "bodies.cu --path %s --grid 20,3000 "
                          "--steps 7 --draw gl --size 96x54 --frames 1 --json",
                          path_of(state))
                       .out);
    const json_t *row = json_array_get(json_object_get(result, "rows"), 0);
    assert_int_equal(json_integer_value(json_object_get(row, "steps")), 7);
    assert_true(json_real_value(json_object_get(row, "step_ms")) > 0);
    const json_t *skip = json_array_get(json_object_get(result, "skipped"), 0);
    assert_contains(json_string_value(json_object_get(skip, "reason")), "all pairs meet");
}

static void the_window_does_not_walk_into_a_slow_step(void **state)
{
    launch("swell --grid 1400 --size " SMALL " --path %s", path_of(state));
    wait_for_title("grid 1400x1400");
    press("9");
    wait_for_title("galaxy 64x64");
    wait_for_printed("too slow", 1);
    quit();
}

static void the_window_pauses_a_crowd_that_gathers(void **state)
{
    write_scratch("gather.cu", "__device__ float reach(Params) { return 1e-4f; }\n"
                               "__device__ Particle seed(int x, int y, Params)\n"
                               "{ return {{x * 1e-3f, y * 1e-3f, 0, 1}}; }\n"
                               "__device__ float meet(Params, Particle, Particle) { return 1; }\n"
                               "__device__ Particle step(int, int, Params, Particle, float met)\n"
                               "{ return {{0, 0, 0, 1}, {met}}; }\n");
    launch("swell --kernel gather.cu --grid 1400 --size " SMALL " --path %s", path_of(state));
    wait_for_printed("would take about", 1);
    wait_for_title("paused");
    quit();
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        on_every_path(falling_balls_settle_at_the_known_height),
        cmocka_unit_test(the_bytes_do_not_depend_on_the_threads),
        on_every_path(small_scenes_stay_in_view_and_keep_moving),
        on_every_path(the_cloth_does_not_tremble),
        on_every_path(a_ball_is_a_lit_sphere_of_its_true_size),
        on_every_path(both_ways_draw_the_same),
        cmocka_unit_test(the_manuals_examples_move),
        on_every_path(bench_times_the_first_steps),
        on_every_path(the_window_does_not_walk_into_a_slow_step),
        on_every_path(the_window_pauses_a_crowd_that_gathers),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
