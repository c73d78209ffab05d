// The window under thousands of events: no crash, no GL error, no growth, and still right.
#include <stdlib.h>
#include <string.h>

#include "tests/support/window.h"

// The allocators of the C library and the GL driver settle at slightly different levels each time.
// One leaked picture or buffer for each resize or scene change would be hundreds of megabytes.
enum { ALLOWED_GROWTH_KIB = 32 << 10, ALLOWED_GPU_GROWTH_MIB = 96 };

static void launch_measurable(const char *arguments)
{
    launch("ASAN_OPTIONS=\"$ASAN_OPTIONS:quarantine_size_mb=1\" swell %s", arguments);
}

typedef struct Memory {
    long host_kib, gpu_mib; // the second is 0 without nvidia-smi
} Memory;

static Memory settled_memory(void)
{
    take_screenshot();
    Run gpu = run("nvidia-smi --query-gpu=memory.used --format=csv,noheader,nounits");
    return (Memory){process_status("VmRSS"), strtol(gpu.out, NULL, 10)};
}

static void assert_no_growth(Memory before, Memory after)
{
    print_message("resident: %ld then %ld KiB; on the GPU: %ld then %ld MiB\n", before.host_kib,
                  after.host_kib, before.gpu_mib, after.gpu_mib);
    assert_true(after.host_kib - before.host_kib < ALLOWED_GROWTH_KIB);
    assert_true(after.gpu_mib - before.gpu_mib < ALLOWED_GPU_GROWTH_MIB);
}

static void a_thousand_resizes(void **state)
{
    launch_measurable(text_of("pattern --size " SMALL " --fps 1000 --path %s", path_of(state)));
    Memory before = {0};
    for (int i = 1; i <= 1100; i++) {
        int width = 200 + i * 37 % 200, height = 150 + i * 53 % 200;
        resize_window(width, height);
        wait_for_title(text_of("pattern %dx%d ", width, height));
        if (i == 100)
            before = settled_memory();
    }
    assert_no_growth(before, settled_memory());
    assert_reproducible(take_screenshot());
    quit();
}

static int between(GRand *random, int least, int most)
{
    return g_rand_int_range(random, least, most + 1);
}

// Some start on a slider, and some have a key pressed half way.
static void add_drag(GString *script, GRand *random)
{
    int button = between(random, 1, 3);
    g_string_append_printf(script, " mousemove 20 %d", between(random, 0, 300));
    g_string_append_printf(script, " mousedown %d key --delay 0 %s", button,
                           between(random, 0, 3) ? "z" : "Tab");
    int x = between(random, 0, 500), y = between(random, 0, 300);
    g_string_append_printf(script, " mousemove %d %d mouseup %d", x, y, button);
}

// Adds one event, in xdotool's words.
static void add_event(GString *script, GRand *random, int *doublings_left)
{
    static const char *const keys[] = {
        "g",    "s",     "p",  "t",     "Tab",    "minus",       "m",
        "b",    "i",     "d",  "space", "period", "bracketleft", "bracketright",
        "Left", "Right", "Up", "Down",  "Prior",  "Next",        "o",
        "r",    "v",     "h",  "F5",    "z",      "5",           "6",
        "7",    "8",     "9",  "k",     "j",      "l",           "l",
        "0",    "w",     "n"};
    int kind = between(random, 0, 19);
    if (kind == 0)
        g_string_append_printf(script, " windowsize %%1 %d %d", between(random, 1, 400),
                               between(random, 1, 300));
    else if (kind == 1)
        g_string_append_printf(script, " mousemove 0 0 click --delay 0 %d", between(random, 1, 7));
    else if (kind == 2 || kind == 4)
        add_drag(script, random);
    else if (kind == 3 && (*doublings_left)-- > 0)
        g_string_append(script, " key --delay 0 plus");
    else
        g_string_append_printf(script, " key --delay 0 %s",
                               keys[between(random, 0, G_N_ELEMENTS(keys) - 1)]);
}

// Halves the grids and the pattern until they are small, so that the walk cannot wander off to
// sizes that would take all day.
static void shrink(void)
{
    for (int i = 0; i < 2; i++) {
        press(i ? "g" : "t");
        while (number_after(take_screenshot().command, "--grid") > 64)
            press("minus");
    }
}

static void a_random_walk(void **state G_GNUC_UNUSED)
{
    enum { EVENTS = 5000, BURST = 10, ROUND = 250 };
    const char *seed = getenv("SWELL_TEST_SEED");
    g_autoptr(GRand) random = g_rand_new_with_seed(seed ? (guint32)strtoul(seed, NULL, 10) : 1);
    launch_measurable("sphere --size " SMALL " --grid 33x17 --fps 500");
    const char *first_path = text_of("%.10s", strstr(take_screenshot().command, "--path"));
    Memory before = {0};
    for (int done = ROUND; done <= EVENTS; done += ROUND) {
        int doublings_left = 3;
        for (int i = 0; i < ROUND; i += BURST) {
            g_autoptr(GString) script = g_string_new("getwindowfocus -f");
            for (int j = 0; j < BURST; j++)
                add_event(script, random, &doublings_left);
            xdotool("%s", script->str);
        }
        shrink();
        if (done == EVENTS / 2) // by now every shader has been compiled
            before = settled_memory();
    }
    assert_no_growth(before, settled_memory());

    assert_null(strstr(take_screenshot().command, "--size " SMALL)); // the events did arrive
    resize_window(320, 200);
    while (!strstr(take_screenshot().command, first_path)) // the one that painted the planet
        press("i");
    const char *const scenes[] = {"s 0 r", "p 0 r", "t 0 r", "g 0"};
    for (size_t i = 0; i < G_N_ELEMENTS(scenes); i++) {
        press(scenes[i]);
        Screenshot screenshot = take_screenshot();
        assert_reproducible(screenshot);
        const char *state_of_it = screenshot.command + strlen("swell render");
        run_ok("swell check %.*s", (int)(strstr(state_of_it, " -o ") - state_of_it), state_of_it);
    }
    for (int digit = 5; digit <= 9; digit++) {
        press(text_of("%d", digit));
        xdotool("mousemove 160 110 click 2 key l");
        assert_reproducible(take_screenshot());
    }
    quit();
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        on_every_path(a_thousand_resizes),
        cmocka_unit_test(a_random_walk),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
