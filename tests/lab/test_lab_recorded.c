// The results that `lab pack` records, as a student's copy of the lab reads them.
#include "lab/reference/recorded.h"
#include "tests/support/support.h"

static GBytes *recorded;

static GBytes *read_file(const char *path G_GNUC_UNUSED)
{
    return g_bytes_ref(recorded);
}

// Records one frame of so many bytes, with a sound checksum, and reads it back.
static bool is_read(int side, size_t bytes)
{
    Lab lab = {.folder = "mine", .read_file = read_file};
    Exercise exercise = {.lab = &lab,
                         .name = "grid",
                         .scene = LAB_SCENE_VERTICES,
                         .follows_solution = true,
                         .tests = {{.sizes = {{1, 1, 1, 1}}, .size_count = 1, .frames = 1}},
                         .test_count = 1};
    g_autoptr(Expected) written = expected_new(&exercise, 1);
    written->cases[0].steps[0] = (Step){side, side, 0};
    g_ptr_array_add(written->frames[0], g_bytes_new_take(g_malloc0(bytes), bytes));
    g_autoptr(GVariantBuilder) recorder = recorder_new();
    recorder_add(recorder, &exercise, written);
    recorded = recorder_finish(recorder);
    g_autoptr(Expected) read = read_recorded(&exercise, 1, NULL);
    g_bytes_unref(recorded);
    return read != NULL;
}

static void a_frame_must_be_as_large_as_its_step(void **state G_GNUC_UNUSED)
{
    assert_true(is_read(2, 64));
    assert_false(is_read(2, 48));
    assert_false(is_read(1 << 30, 0)); // 16 bytes for each of these vertices is 0 in 64 bits
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(a_frame_must_be_as_large_as_its_step)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
