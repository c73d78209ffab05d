// `swell lab run`: a lab file in swell's window, and in a film.
#include "tests/support/lab.h"
#include "tests/support/window.h"

#define WAVE "03-zero-copy/wave"

static void it_draws_what_swell_draws(void **state G_GNUC_UNUSED)
{
    write_scratch("wave.cu", answer_text(WAVE));
    run_ok("unset DISPLAY; swell lab run wave.cu --grid 20 --size " SMALL " --frames 31 -o lab.png "
           "&& swell render --grid 20 --size " SMALL " --time 0.5 --camera 20,45,3 -o own.png");
    Difference difference = compare_pictures("lab.png", "own.png");
    assert_true(difference.covered > 500);
    assert_true(difference.differing < difference.covered / 20);

    launch("swell lab run wave.cu --grid 20 --size " SMALL);
    press("space r v Left Left");
    wait_for_render("--grid 20 --size " SMALL " --camera 30,45,3");
    press("s");
    wait_for_printed("does nothing in a lab", 1);
    quit();
}

static void saving_reloads_and_mistakes_wait_for_the_next_save(void **state G_GNUC_UNUSED)
{
    write_scratch("wave.cu", answer_text(WAVE));
    launch("swell lab run wave.cu --grid 8 --size " SMALL);
    wait_for_title("8x8");
    write_scratch("wave.cu", answer_that_also("not C++;"));
    wait_for_printed("compile-error", 1);
    press("plus");
    wait_for_title("16x16");
    write_scratch("wave.cu", answer_that_also("abort();"));
    wait_for_printed("crash", 1);
    write_scratch("wave.cu", answer_that_also("static bool once = fputs(\"anew\", stderr);"));
    wait_for_printed("anew", 1);
    wait_for_printed("reloaded wave.cu", 2);
    press("r");
    wait_for_printed("anew", 2);
    press("space r v");
    wait_for_render("--grid 16 --size " SMALL " --camera 20,45,3");
    quit();
}

static void a_picture_follows_the_window(void **state G_GNUC_UNUSED)
{
    write_scratch("texture.cu",
                  edited(answer_text("06-resizing/texture"), "    CHECK(cudaFree(",
                         "fprintf(stderr, \"%d by %d\", width, height); CHECK(cudaFree("));
    launch("swell lab run texture.cu");
    wait_for_title("160x120");
    resize_window(101, 57);
    wait_for_printed("101 by 57", 1);
    quit();
}

static void particles_are_filmed_step_by_step(void **state G_GNUC_UNUSED)
{
    write_scratch("fall.cu", answer_text("07-particles/particles"));
    const char *film = "DISPLAY= swell lab run fall.cu --grid 12 --size 160x120 --frames 20 -o";
    run_ok("%s last.png && %s each%%02d.png && %s film.gif", film, film, film);
    assert_int_equal(compare_pictures("last.png", "each19.png").differing, 0);
    assert_true(compare_pictures("each00.png", "each19.png").holes > 50);
    assert_string_equal(run_ok("identify film.gif | wc -l").out, "20\n");
}

static void a_mistake_leaves_no_film(void **state G_GNUC_UNUSED)
{
    write_scratch("late.cu", answer_that_also("if (time > 0.1f) abort();"));
    Run result = run("swell lab run late.cu --grid 8 --size 64x64 -o late.gif");
    assert_int_equal(result.status, 1);
    assert_contains(result.err, "abort();");
    assert_false(g_file_test(scratch("late.gif"), G_FILE_TEST_EXISTS));
}

// Its last frame follows from all before it, whether or not those are saved.
static void a_lab_in_a_folder_is_stepped_and_reloaded(void **state G_GNUC_UNUSED)
{
    run_ok("swell lab new own && cp own/solution/torus.cu own/mine.cu && sed -i "
           "'s/^    dim3 block/static int calls; time = calls++ * 0.1f;\\n&/' own/mine.cu");
    const char *film = "DISPLAY= swell lab run own/mine.cu --size 160x120 --frames 6 -o";
    run_ok("%s own.png && %s own%%d.png", film, film);
    assert_int_equal(compare_pictures("own.png", "own5.png").differing, 0);
    assert_true(compare_pictures("own0.png", "own5.png").differing > 50);

    launch("swell lab run own/mine.cu --size " SMALL);
    wait_for_title("own/torus, 120x40");
    run_ok("echo >>own/mine.cu");
    wait_for_printed("reloaded own/mine.cu", 1);
    quit();
}

static void a_whole_program_is_filmed_from_its_own_window(void **state G_GNUC_UNUSED)
{
    write_scratch("flower.cu", answer_text("11-whole-program/flower"));
    run_ok("DISPLAY= swell lab run flower.cu --size 90x70 --frames 2 -o flower.png");
    g_autoptr(GdkPixbuf) picture = load_scratch_picture("flower.png");
    assert_int_equal(gdk_pixbuf_get_width(picture), 90);
    assert_in_range(pixel_at(picture, 45, 35)[1], 214, 218);
    assert_int_equal(run("swell lab time flower.cu").status, 2);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(it_draws_what_swell_draws),
        cmocka_unit_test(saving_reloads_and_mistakes_wait_for_the_next_save),
        cmocka_unit_test(a_picture_follows_the_window),
        cmocka_unit_test(particles_are_filmed_step_by_step),
        cmocka_unit_test(a_mistake_leaves_no_film),
        cmocka_unit_test(a_lab_in_a_folder_is_stepped_and_reloaded),
        cmocka_unit_test(a_whole_program_is_filmed_from_its_own_window),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
