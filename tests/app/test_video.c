// Videos, decoded again by ffmpeg and compared with PNG files of the same frames.
#include "tests/support/support.h"

#include <stdlib.h>
#include <string.h>

static const char *const formats[] = {"mp4", "webm"};

static void require_ffmpeg(void)
{
    if (run("command -v ffmpeg && command -v ffprobe").status != 0)
        skip();
}

// Width, height, pixel format, frames a second and number of frames.
static const char *facts_of(const char *name)
{
    return run_ok("ffprobe -v error -count_frames -of csv=p=0 -show_entries "
                  "stream=width,height,pix_fmt,r_frame_rate,nb_read_frames 'file:%s'",
                  name)
        .out;
}

static void decode(const char *name)
{
    run_ok("ffmpeg -v error -y -i 'file:%s' -sws_flags accurate_rnd+full_chroma_int "
           "-start_number 0 decoded%%d.png",
           name);
}

static void any_size_and_any_name_will_do(void **state G_GNUC_UNUSED)
{
    require_ffmpeg();
    run_ok("mkdir -p 'a:b é'");
    const char *const cases[][3] = {{"161x97", "a:b é/-1.MP4", "162,98"},
                                    {"161x97", "a:b é/50%.webm", "161,97"},
                                    {"1x1", "a.mp4", "2,2"},
                                    {"1x1", "a.webm", "1,1"}};
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        run_ok("swell render --grid 8 --size %s --frames 5 --fps 25 -o '%s'", cases[i][0],
               cases[i][1]);
        assert_string_equal(facts_of(cases[i][1]), text_of("%s,yuv420p,25/1,5\n", cases[i][2]));
    }
}

// Strong colours show a wrong matrix or range, and their places a picture that is upside down.
static void colours_and_frames_come_back(void **state G_GNUC_UNUSED)
{
    require_ffmpeg();
    write_scratch("bars.cu", "__device__ float4 pixel(int x, int y, Params p)\n{\n"
                             "    return make_float4(x < 32 ? 0.9f : 0.1f, y < 32 ? 0.8f : 0,\n"
                             "                       p.time < 0.25f ? 0 : 1, 1);\n}\n");
    const char *swell = "swell render --kernel bars.cu --size 63x63 --frames 4 --fps 10";
    run_ok("%s -o frame%%d.png", swell);
    for (size_t f = 0; f < G_N_ELEMENTS(formats); f++) {
        run_ok("%s -o a.%s", swell, formats[f]);
        decode(text_of("a.%s", formats[f]));
        for (int frame = 2; frame < 4; frame++) {
            g_autoptr(GdkPixbuf) wanted = load_scratch_picture(text_of("frame%d.png", frame));
            g_autoptr(GdkPixbuf) got = load_scratch_picture(text_of("decoded%d.png", frame));
            for (int corner = 0; corner < 4; corner++) {
                int x = corner % 2 * 62, y = corner / 2 * 62;
                for (int c = 0; c < 3; c++)
                    assert_in_range(abs(pixel_at(wanted, x, y)[c] - pixel_at(got, x, y)[c]), 0, 4);
            }
        }
    }
}

static void it_lasts_one_period_and_is_repeatable(void **state G_GNUC_UNUSED)
{
    require_ffmpeg();
    for (size_t f = 0; f < G_N_ELEMENTS(formats); f++) {
        run_ok("for name in a b; do swell render --grid 4 --size 16x16 -o $name.%s; done; "
               "cmp a.%s b.%s",
               formats[f], formats[f], formats[f]);
        assert_string_equal(facts_of(text_of("a.%s", formats[f])), "16,16,yuv420p,60/1,377\n");
    }
}

static void a_failure_leaves_the_old_file(void **state G_GNUC_UNUSED)
{
    require_ffmpeg();
    for (size_t f = 0; f < G_N_ELEMENTS(formats); f++) {
        const char *name = text_of("full/old.%s", formats[f]);
        run_ok("rm -rf full && mkdir full && echo old > %s", name);
        Run result = run(
            "ulimit -f 4; swell render pattern --path cpu --size 96x64 --frames 60 -o %s", name);
        assert_int_equal(result.status, 1);
        assert_contains(result.err, "File too large");
        run("timeout -s INT 1 swell render pattern --size 96x64 --frames 1000000 -o %s", name);
        assert_string_equal(run_ok("ls -A full | wc -l; cat %s", name).out, "1\nold\n");
    }
}

static void without_ffmpeg_it_says_how_to_get_it(void **state G_GNUC_UNUSED)
{
    Run result = run("PATH=/nowhere %s render -o new.mp4", built("swell"));
    assert_int_equal(result.status, 1);
    assert_contains(result.err, "apt-get install ffmpeg");
    run_ok("test ! -e new.mp4");
    assert_int_equal(run("swell render -o frame%%d.webm").status, 2);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(any_size_and_any_name_will_do),
        cmocka_unit_test(colours_and_frames_come_back),
        cmocka_unit_test(it_lasts_one_period_and_is_repeatable),
        cmocka_unit_test(a_failure_leaves_the_old_file),
        cmocka_unit_test(without_ffmpeg_it_says_how_to_get_it),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
