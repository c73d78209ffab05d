// What people made with swell 0.1.1 still works. cases/0.1.1 has files of that release, and in
// results/ what it made of them. Never update those files.
#include "tests/support/display.h"
#include "tests/support/lab.h"

static int copy_files(void **state G_GNUC_UNUSED)
{
    return run("cp -r \"$ROOT\"/tests/build/cases/0.1.1/* .").status;
}

static void kernel_files_compute_the_same(void **state G_GNUC_UNUSED)
{
    const char *const meshes[][2] = {{"knot", "--grid 12x5 --time 1"},
                                     {"attractor", "--grid 6 --time 0.25"}};
    for (size_t i = 0; i < G_N_ELEMENTS(meshes); i++)
        run_ok("swell render --kernel kernels/%s.cu %s -o now.bin && od -An -v -f -w16 now.bin | "
               "paste - results/%s.txt | awk 'NF != 8 || /nan/ { exit 1 } "
               "{ for (i = 1; i <= 4; i++) if (($i - $(i + 4)) ^ 2 > 1e-7) exit 1 }'",
               meshes[i][0], meshes[i][1], meshes[i][0]);
    run_ok("swell render --kernel kernels/julia.cu --grid 48 --size 48x48 --time 1 -o now.png");
    assert_true(compare_pictures("now.png", "results/julia.png").mean_error < 1);
}

static void answers_earn_full_marks(void **state G_GNUC_UNUSED)
{
    run_ok("swell lab check answers/*.cu");
}

static void rubrics_give_the_same_marks(void **state G_GNUC_UNUSED)
{
    const char *const labs[][2] = {{"01-sixteen-points", "points"}, {"04-sphere", "sphere"}};
    for (size_t i = 0; i < G_N_ELEMENTS(labs); i++) {
        json_t *rows = graded(text_of("./labs/%s answers/%s.cu labs/%s/%s.cu --in-container",
                                      labs[i][0], labs[i][1], labs[i][0], labs[i][1]));
        assert_int_equal(number_of(json_array_get(rows, 0), "score"), 10);
        assert_int_equal(number_of(json_array_get(rows, 1), "score"), 0);
    }
}

// Every old field is still there, and holds the same kind of value.
// NOLINTNEXTLINE(misc-no-recursion): as deep as the results
static void assert_has_fields(json_t *now, json_t *old, const char *name)
{
    bool both_boolean = json_is_boolean(now) && json_is_boolean(old);
    bool both_numbers = json_is_number(now) && json_is_number(old);
    if (!now || (json_typeof(now) != json_typeof(old) && !both_boolean && !both_numbers))
        fail_msg("%s is gone, or has another type", name);
    const char *key;
    json_t *value;
    json_object_foreach(old, key, value)
        assert_has_fields(json_object_get(now, key), value, text_of("%s.%s", name, key));
    if (json_array_size(old) > 0)
        assert_has_fields(json_array_get(now, 0), json_array_get(old, 0), name);
}

#define BENCH "bench grid --path cpu --draw gl --grid 8 --size 64x64 --frames 2"

static void results_keep_their_fields(void **state G_GNUC_UNUSED)
{
    const char *const commands[][2] = {
        {"bench", BENCH},
        {"check", "check grid --path cpu --grid 8"},
        {"lab-check", "lab check answers/points.cu --seed 1"},
        {"lab-grade", "lab grade 1 labs/01-sixteen-points/points.cu --seed 1 --in-container"}};
    for (size_t i = 0; i < G_N_ELEMENTS(commands); i++) {
        json_t *now = parse_json(run_ok("swell %s --json", commands[i][1]).out);
        json_t *old = parse_json(run_ok("cat results/%s.json", commands[i][0]).out);
        assert_has_fields(now, old, commands[i][0]);
        json_decref(now);
        json_decref(old);
    }

    // New columns come after the old ones.
    const char *const tables[][2] = {{"bench", BENCH " --csv"},
                                     {"lab-grade", "lab grade 1 answers/points.cu --in-container"}};
    for (size_t i = 0; i < G_N_ELEMENTS(tables); i++)
        assert_true(g_str_has_prefix(run_ok("swell %s", tables[i][1]).out,
                                     run_ok("tr -d '\\r\\n' <results/%s.csv", tables[i][0]).out));
}

static bool has_moved(void)
{
    capture_window("later.png");
    return compare_pictures("first.png", "later.png").differing > 10000;
}

static void assert_host_draws(const char *compile)
{
#ifdef __SANITIZE_ADDRESS__
    compile = text_of("%s -Xlinker --no-as-needed -lasan -lubsan", compile);
#endif
    run_ok("%s -o host -I\"$ROOT\"/src/lib -L'%s' -lswell -lglut -lGL", compile, built("."));
    launch("ASAN_OPTIONS=detect_leaks=0:protect_shadow_gap=0 LD_LIBRARY_PATH='%s':$LD_LIBRARY_PATH "
           "./host",
           built("."));
    for (int i = 0; i < 2; i++) { // the first change may be from a window that is still empty
        capture_window("first.png");
        wait_until(has_moved());
    }
    click_close_button();
    assert_int_equal(wait_for_exit().status, 0);
}

static void example_hosts_build_and_draw(void **state G_GNUC_UNUSED)
{
    assert_host_draws("cc hosts/wave.c");
#ifdef SWELL_HAVE_CUDA
    assert_host_draws("nvcc hosts/ripple.cu");
#endif
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(kernel_files_compute_the_same),
        cmocka_unit_test(answers_earn_full_marks),
        cmocka_unit_test(rubrics_give_the_same_marks),
        cmocka_unit_test(results_keep_their_fields),
        cmocka_unit_test(example_hosts_build_and_draw),
    };
    return cmocka_run_group_tests(tests, copy_files, NULL);
}
