// Loads the plugin and treats it as Unity does. Scripts run on threads with no context, and this
// thread renders, in a core debug context that is not the one that made the texture.
#include <dlfcn.h>

#include "tests/support/host.h"
#include "unity/plugin.h"

#define EXPORTS(X)                                                                                 \
    X(SetTime) X(SetTexture) X(SetKernel) X(SetPath) X(Execute) X(GetPath) X(TakeError)
#define DECLARE(name) __typeof__(name) *(name);
#define FIND(name) assert_non_null(*(void **)&plugin.name = dlsym(plugin.library, #name));

static struct {
    void *library;
    EXPORTS(DECLARE)
} plugin;

static Context *loading, *rendering;

// What a script has set.
static struct {
    SwellPath path;
    uintptr_t texture;
    int width, height;
    double time;
} script;

static void load_plugin(void)
{
    plugin.library = dlopen(built("libswell_unity.so"), RTLD_NOW);
    if (!plugin.library)
        fail_msg("%s", dlerror());
    EXPORTS(FIND)
}

static void *call_setters(void *unused)
{
    plugin.SetPath((int)script.path);
    plugin.SetTexture(GSIZE_TO_POINTER(script.texture), script.width, script.height);
    plugin.SetTime(script.time);
    return unused;
}

// One frame of the script's, and then its event. Returns what the script would log.
static const char *frame(double time)
{
    script.time = time;
    on_another_thread(call_setters, NULL);
    plugin.Execute()(0);
    static char message[4096];
    plugin.TakeError(message, sizeof message);
    return message;
}

static SwellTexture current_texture(void)
{
    return (SwellTexture){(unsigned)script.texture};
}

static void assert_frame_shows_pattern(double time)
{
    assert_string_equal(frame(time), "");
    assert_int_equal(plugin.GetPath(), script.path);
    assert_holds_pattern(current_texture(), script.width, script.height, time);
    assert_no_gl_error();
}

// The old one goes first, with no word to the plugin, so the new one may get its name.
static void replace_texture(GLenum format, int width, int height)
{
    glDeleteTextures(1, (GLuint[]){current_texture().name});
    script.texture = make_texture(format, width, height).name;
    script.width = width;
    script.height = height;
}

static void start_player(void **state, int width, int height)
{
    script.path = path_id_of(state);
    script.texture = 0;
    load_plugin();
    loading = open_context(CORE, NULL);
    replace_texture(GL_RGBA8, width, height);
    glFinish();
    rendering = open_context(CORE, loading);
}

static void stop_playing(void)
{
    SwellTexture texture = current_texture();
    script.texture = 0;
    assert_string_equal(frame(0), "");
    assert_int_equal(plugin.GetPath(), 0);
    glDeleteTextures(1, &texture.name);
}

static void quit_player(void)
{
    stop_playing();
    close_context(rendering);
    close_context(loading);
    assert_int_equal(dlclose(plugin.library), 0);
}

// ---- Ten thousand frames ----

enum { FRAMES = 10000, WARM_UP = 100 };

typedef struct Queues {
    GAsyncQueue *events, *room;
} Queues;

// Runs up to two frames ahead of the render thread.
static void *run_script(void *argument)
{
    Queues *queues = argument;
    for (int i = -WARM_UP; i < FRAMES; i++) {
        g_async_queue_pop(queues->room);
        script.time = i / 60.0;
        call_setters(NULL);
        g_async_queue_push(queues->events, queues);
    }
    return NULL;
}

static void ten_thousand_frames_in_dirty_state(void **state)
{
    int side = path_id_of(state) == SWELL_PATH_CPU ? 61 : 509;
    start_player(state, side, side + 2);
    dirty_gl_state(CORE);
    g_autofree char *gl_state = describe_gl_state(CORE);

    Queues queues = {g_async_queue_new(), g_async_queue_new()};
    g_async_queue_push(queues.room, &queues);
    GThread *thread = g_thread_new("script", run_script, &queues);
    Usage before = {0};
    for (int i = -WARM_UP; i < FRAMES; i++) {
        g_async_queue_push(queues.room, &queues);
        g_async_queue_pop(queues.events);
        plugin.Execute()(1);
        assert_int_equal(plugin.GetPath(), script.path);
        if (i == 0)
            before = measure_usage(script.path);
    }
    g_thread_join(thread);
    g_async_queue_unref(queues.events);
    g_async_queue_unref(queues.room);

    assert_no_growth(before, script.path);
    assert_same_gl_state(gl_state, CORE);
    assert_int_equal(glGetError(), GL_NO_ERROR);
    assert_holds_pattern(current_texture(), script.width, script.height, (FRAMES - 1) / 60.0);
    quit_player();
}

// ---- Changes ----

static void setters_only_store(void **state)
{
    start_player(state, 16, 16);
    long objects = measure_usage(SWELL_PATH_CPU).gl_objects;
    script.time = 1;
    call_setters(NULL); // even with a context at hand
    assert_non_null(plugin.Execute());
    assert_int_equal(measure_usage(SWELL_PATH_CPU).gl_objects, objects);
    assert_int_equal(plugin.GetPath(), 0);
    assert_frame_shows_pattern(1);
    quit_player();
}

static void survives_changed_textures(void **state)
{
    start_player(state, 33, 17);
    for (int i = 0; i < 40; i++) {
        assert_frame_shows_pattern(0.3 + i);
        replace_texture(GL_RGBA8, 33 + i / 2 * 9, 17); // every other time of the same size
    }
    // An event that was queued before the script heard of the change.
    glDeleteTextures(1, (GLuint[]){current_texture().name});
    assert_contains(frame(0), "not a GL_TEXTURE_2D");
    replace_texture(GL_RGBA8, 5, 3);
    assert_frame_shows_pattern(30 * 86400);
    quit_player();
}

static void works_in_whichever_context_the_event_comes(void **state)
{
    start_player(state, 33, 17);
    for (int i = 0; i < 10; i++) {
        glFinish();
        use_context(i % 2 ? rendering : loading);
        assert_frame_shows_pattern(0.3 + i);
    }
    stop_playing();
    use_context(loading);
    quit_player();
}

static void starts_and_stops_and_reloads(void **state)
{
    start_player(state, 8, 8);
    int side = script.path == SWELL_PATH_CPU ? 200 : 700;
    Usage before = {0};
    for (int play = -5; play < 100; play++) {
        if (play == 0)
            before = measure_usage(script.path);
        replace_texture(GL_RGBA8, side, side);
        assert_frame_shows_pattern(10.3 + play);
        stop_playing();
        if (play % 2) {
            assert_int_equal(dlclose(plugin.library), 0);
            load_plugin();
        }
    }
    assert_no_growth(before, script.path);
    quit_player();
}

static void says_what_is_wrong_once_and_recovers(void **state)
{
    start_player(state, 8, 8);
    use_context(NULL);
    assert_contains(frame(0), "no OpenGL context");
    use_context(rendering);

    replace_texture(GL_SRGB8_ALPHA8, 8, 8);
    assert_contains(frame(0), "GL_SRGB8_ALPHA8");
    assert_string_equal(frame(0), "");
    assert_int_equal(plugin.GetPath(), 0);
    replace_texture(GL_RGBA8, 8, 8);
    assert_frame_shows_pattern(1);

    script.width = 9;
    assert_contains(frame(0), "is 8x8");
    script.width = -1;
    assert_contains(frame(0), "at least 1");
    script.width = 8;
    const uintptr_t vulkan_pointer = (uintptr_t)0x7f12 << 32; // its low half is a real name
    script.texture += vulkan_pointer;
    assert_contains(frame(0), "-force-glcore");
    script.texture -= vulkan_pointer;
    assert_frame_shows_pattern(2);
    quit_player();
}

static uint32_t first_texel(void)
{
    uint32_t texels[4] = {0};
    glGetTextureImage(current_texture().name, 0, GL_RGBA, GL_UNSIGNED_BYTE, sizeof texels, texels);
    return texels[0];
}

static void runs_a_kernel_of_ones_own(void **state)
{
    start_player(state, 2, 2);
    plugin.SetKernel("red", "__device__ float4 pixel(int x, int y, Params p)\r\n"
                            "{ return make_float4(p.time, 0, 0, 1); }");
    assert_string_equal(frame(1), "");
    assert_int_equal(first_texel(), 0xff0000ff);

    plugin.SetKernel("typo", "__device__ float4 pixel(int x, int y, Params p) { return oops; }");
    assert_contains(frame(0), "oops");
    assert_int_equal(first_texel(), 0xff000000);
    plugin.SetKernel("grid", swell_scene_source(SWELL_SCENE_GRID));
    assert_contains(frame(0), "needs pixels");

    stop_playing();
    replace_texture(GL_RGBA8, 2, 2);
    plugin.SetKernel(NULL, NULL);
    assert_frame_shows_pattern(1);
    quit_player();
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        on_every_path(setters_only_store),
        on_every_path(ten_thousand_frames_in_dirty_state),
        on_every_path(survives_changed_textures),
        on_every_path(works_in_whichever_context_the_event_comes),
        on_every_path(starts_and_stops_and_reloads),
        on_every_path(says_what_is_wrong_once_and_recovers),
        on_every_path(runs_a_kernel_of_ones_own),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
