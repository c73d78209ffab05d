// Recorded results are refused, or else each frame is as large as its step says.
#include "fuzzer.h"
#include "lab/reference/recorded.h"

static GBytes *recorded;

static GBytes *read_file(const char *path G_GNUC_UNUSED)
{
    return g_bytes_ref(recorded);
}

// A fuzzer could never guess the checksum, so the input is only the runs that follow it.
static GBytes *with_checksum(GBytes *input)
{
    GVariant *runs = g_variant_new_from_bytes(G_VARIANT_TYPE("a(suiaa(iiday))"), input, FALSE);
    g_autofree char *sum = g_compute_checksum_for_bytes(G_CHECKSUM_SHA1, input);
    g_autoptr(GVariant) file = g_variant_ref_sink(g_variant_new("(s@*)", sum, runs));
    return g_variant_get_data_as_bytes(file);
}

// Nor would it guess the layout. So the input is laid, by XOR, over the runs of a sound file.
static GBytes *damaged_runs(const uint8_t *damage, size_t size)
{
    g_autoptr(GVariant) runs = g_variant_ref_sink(
        g_variant_new_parsed("[('mine', @u 1, 1000, [[(1, 1, 0.5, b'fifteen letters'), (2, 2, 1.0, "
                             "b'fifteen letters')]]),"
                             " ('mine', @u 2, 1000, [[(1, 1, 0.5, b'fifteen letters')]])]"));
    size_t length = g_variant_get_size(runs);
    uint8_t *bytes = g_memdup2(g_variant_get_data(runs), length);
    for (size_t i = 0; i < MIN(size, length); i++)
        bytes[length - 1 - i] ^= damage[i]; // the offsets are at the end
    return g_bytes_new_take(bytes, length);
}

static void try_reading(LabScene scene, guint32 seed)
{
    Lab lab = {.folder = "lab", .read_file = read_file};
    Exercise exercise = {.lab = &lab,
                         .name = "mine",
                         .scene = scene,
                         .follows_solution = true,
                         .tests = {{.sizes = {{1, 1, 1, 1}}, .size_count = 1, .frames = 1}},
                         .test_count = 1};
    g_autoptr(Expected) expected = read_recorded(&exercise, seed, NULL);
    for (int i = 0; expected && i < expected->cases[0].step_count; i++) {
        Step step = expected->cases[0].steps[i];
        double bytes = (is_picture(scene) ? 4.0 : 16.0) * step.width * step.height;
        g_assert_true((double)g_bytes_get_size(expected->frames[0]->pdata[i]) == bytes);
    }
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size)
{
    g_autoptr(GBytes) runs = damaged_runs(bytes, size);
    recorded = with_checksum(runs);
    for (guint32 seed = 1; seed <= 3; seed++) {
        try_reading(LAB_SCENE_VERTICES, seed);
        try_reading(LAB_SCENE_PIXELS, seed);
    }
    g_bytes_unref(recorded);
    return 0;
}
