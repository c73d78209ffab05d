// The Unity plugin, with a script on one thread and the render events on another.
#include "tests/support/machine/cases.h"
#include "unity/plugin.h"

enum { WIDTH = 33, HEIGHT = 17 };

static void *script(void *texture)
{
    SetTexture(texture, WIDTH, HEIGHT);
    SetPath(SWELL_PATH_INTEROP);
    SetTime(1.5);
    return NULL;
}

static void play_frame(GLuint texture)
{
    long calls = ledger.calls;
    on_another_thread(script, GUINT_TO_POINTER(texture)); // NOLINT(performance-no-int-to-ptr)
    assert_int_equal(ledger.calls, calls);
    Execute()(0);
    assert_int_equal(count_mapped(), 0);
}

static void only_the_render_event_calls_cuda(void **state G_GNUC_UNUSED)
{
    char message[512] = "";
    play_frame(12345);
    assert_true(TakeError(message, sizeof message) > 0);
    assert_contains(message, "12345 is not a GL_TEXTURE_2D");

    SwellTexture texture = make_texture(GL_RGBA8, WIDTH, HEIGHT);
    play_frame(texture.name);
    assert_int_equal(GetPath(), SWELL_PATH_INTEROP);
    assert_holds_pattern(texture, WIDTH, HEIGHT, 1.5);
    play_frame(0);
    glDeleteTextures(1, &texture.name);
}

int main(void)
{
    const struct CMUnitTest tests[] = {on_standin(only_the_render_event_calls_cuda)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
