// Every misuse of the library gets a status and a message, and a correct call afterwards works.
#include <limits.h>
#include <math.h>

#include "common/gl/readback.h"
#include "tests/support/host.h"

static void assert_every_call_refused(Swell *swell, SwellStatus status, const char *part)
{
    SwellSettings settings = swell_defaults(SWELL_SCENE_GRID);
    SwellView view = swell_default_view(SWELL_SCENE_GRID);
    assert_refused(swell_configure(swell, &settings, &failure), status, part);
    assert_refused(swell_fill(swell, 0, &failure), status, part);
    assert_refused(swell_draw(swell, 0, &view, &failure), status, part);
    assert_refused(swell_set_picture(swell, NULL, 0, 0, &failure), status, part);
    assert_refused(swell_begin(swell, &(SwellMapping){0}, &failure), status, part);
    assert_refused(swell_time_memset(swell, &(double){0}, &failure), status, part);
    assert_false(swell_fill(swell, 0, NULL));
}

static void assert_out_of_context(Swell *swell, const char *part)
{
    assert_every_call_refused(swell, SWELL_ERROR_CONTEXT, part);
    assert_refused(swell_end(swell, &failure), SWELL_ERROR_CONTEXT, part);
    assert_refused(swell_destroy(swell, &failure), SWELL_ERROR_CONTEXT, part);
}

static void *fill_or_destroy(void *swell)
{
    return swell_fill(swell, 0, &failure) || swell_destroy(swell, &failure) ? swell : NULL;
}

static void needs_its_own_context(void **state)
{
    SwellSettings settings = sized(SWELL_SCENE_GRID, path_id_of(state), 8, 8);
    assert_refused(swell_create(&settings, &failure), SWELL_ERROR_CONTEXT, "no OpenGL context");
    Context *own = open_context(CORE, NULL);
    Swell *swell = create(&settings);
    assert_refused(on_another_thread(fill_or_destroy, swell), SWELL_ERROR_CONTEXT, "this thread");

    use_context(NULL);
    assert_out_of_context(swell, "no OpenGL context");
    for (int sharing = 0; sharing < 2; sharing++) {
        Context *other = open_context(CORE, sharing ? own : NULL);
        assert_out_of_context(swell, "another OpenGL context");
        close_context(other);
    }
    use_context(own);
    assert_filled(swell, &settings, 1);
    destroy(swell);
    close_context(own);
}

// A new context often gets the address of one that has gone, and there our names are the host's.
static void knows_a_new_context_from_its_dead_one(void **state G_GNUC_UNUSED)
{
    static Swell *volatile orphans[20]; // which nothing can free
    for (size_t i = 0; i < G_N_ELEMENTS(orphans); i++) {
        Context *context = open_context(CORE, NULL);
        for (size_t older = 0; older < i; older++)
            assert_out_of_context(orphans[older], "another OpenGL context");
        orphans[i] = create((SwellSettings[]){sized(SWELL_SCENE_GRID, SWELL_PATH_CPU, 8, 8)});
        close_context(context);
    }
}

static void refuses_calls_out_of_order(void **state)
{
    SwellSettings settings = sized(SWELL_SCENE_GRID, path_id_of(state), 8, 8);
    Context *context = open_context(CORE, NULL);
    settings.buffer = make_buffer(1024);
    Swell *swell = create(&settings);
    assert_refused(swell_end(swell, &failure), SWELL_ERROR_ARGUMENT, "swell_begin");
    assert_done(swell_begin(swell, &(SwellMapping){0}, &failure));
    assert_every_call_refused(swell, SWELL_ERROR_ARGUMENT, "swell_end");
    destroy(swell); // which gives the buffer back

    swell = create(&settings);
    assert_filled(swell, &settings, 1);
    destroy(swell);
    close_context(context);
}

static void refuses_null_and_nonsense(void **state G_GNUC_UNUSED)
{
    Context *context = open_context(CORE, NULL);
    assert_every_call_refused(NULL, SWELL_ERROR_ARGUMENT, "NULL");
    assert_true(swell_destroy(NULL, NULL));
    assert_int_equal(swell_info(NULL).buffer.name, 0);
    assert_int_equal(swell_choose_draw(NULL, NULL), SWELL_DRAW_AUTO);
    swell_restart(NULL);
    assert_refused(swell_create(NULL, &failure), SWELL_ERROR_ARGUMENT, "NULL");
    assert_refused(swell_create(&(SwellSettings){0}, &failure), SWELL_ERROR_ARGUMENT, "0x0");

    SwellSettings good = sized(SWELL_SCENE_GRID, SWELL_PATH_CPU, 8, 8);
    SwellSettings bad[] = {good, good, good, good, good, good};
    bad[0].scene = SWELL_SCENE_COUNT;
    bad[1].path = (SwellPath)-1;
    bad[2].route = SWELL_ROUTE_COUNT;
    bad[3].height = -3;
    bad[4].amp = NAN;
    bad[5].max_catch_up = 0;
    Swell *swell = create(&good);
    for (size_t i = 0; i < G_N_ELEMENTS(bad); i++)
        assert_refused(swell_configure(swell, &bad[i], &failure), SWELL_ERROR_ARGUMENT, " ");
    assert_refused(swell_fill(swell, NAN, &failure), SWELL_ERROR_ARGUMENT, "finite");
    assert_refused(swell_begin(swell, NULL, &failure), SWELL_ERROR_ARGUMENT, "NULL");
    assert_refused(swell_draw(swell, 0, NULL, &failure), SWELL_ERROR_ARGUMENT, "NULL");
    assert_refused(swell_draw(swell, 0, &(SwellView){0}, &failure), SWELL_ERROR_ARGUMENT, "0x0");
    assert_filled(swell, &good, 1);
    destroy(swell);
    close_context(context);
}

static void refuses_to_draw_with_no_framebuffer(void **state G_GNUC_UNUSED)
{
    Context *context = open_context(CORE, NULL); // which starts with none
    Swell *swell = create((SwellSettings[]){sized(SWELL_SCENE_GRID, SWELL_PATH_CPU, 8, 8)});
    SwellView view = swell_default_view(SWELL_SCENE_GRID);
    assert_refused(swell_draw(swell, 0, &view, &failure), SWELL_ERROR_GL, "framebuffer");
    view = open_view(SWELL_SCENE_GRID);
    assert_done(swell_draw(swell, 0, &view, &failure));
    destroy(swell);
    close_context(context);
}

// Neither creating nor configuring takes it, and the instance keeps its old settings.
static void assert_bad_handle(const SwellSettings *bad, const char *part)
{
    assert_refused(swell_create(bad, &failure), SWELL_ERROR_HANDLE, part);
    SwellSettings good = sized(bad->scene, bad->path, 6, 7);
    Swell *swell = create(&good);
    assert_refused(swell_configure(swell, bad, &failure), SWELL_ERROR_HANDLE, part);
    assert_filled(swell, &good, 1);
    destroy(swell);
    assert_no_gl_error();
}

static void refuses_wrong_buffers(void **state)
{
    SwellSettings settings = sized(SWELL_SCENE_GRID, path_id_of(state), 8, 8);
    Context *context = open_context(CORE, NULL);
    settings.buffer.name = 0xdeadbeef;
    assert_bad_handle(&settings, "not a buffer");
    settings.buffer = make_buffer(1023);
    assert_bad_handle(&settings, "1023 bytes, but 1024");
    glCreateBuffers(1, &settings.buffer.name);
    glNamedBufferStorage(settings.buffer.name, 1024, NULL, 0);
    assert_bad_handle(&settings, "GL_DYNAMIC_STORAGE_BIT");
    settings.buffer = make_buffer(1024);
    glMapNamedBuffer(settings.buffer.name, GL_READ_ONLY);
    assert_bad_handle(&settings, "is mapped");
    settings.buffer.name = 0;
    settings.texture = make_texture(GL_RGBA8, 8, 8);
    assert_bad_handle(&settings, "a buffer, not a texture");
    close_context(context);
}

static void refuses_wrong_textures(void **state)
{
    SwellSettings settings = sized(SWELL_SCENE_PATTERN, path_id_of(state), 8, 8);
    Context *context = open_context(CORE, NULL);
    settings.texture.name = 0xdeadbeef;
    assert_bad_handle(&settings, "not a GL_TEXTURE_2D");
    glCreateTextures(GL_TEXTURE_CUBE_MAP, 1, &settings.texture.name);
    assert_bad_handle(&settings, "not a GL_TEXTURE_2D");
    settings.texture = make_texture(GL_RGBA8, 8, 9);
    assert_bad_handle(&settings, "is 8x9");

    static const struct {
        GLenum format;
        const char *name;
    } formats[] = {{GL_RGB8, "GL_RGB8"},
                   {GL_SRGB8_ALPHA8, "GL_SRGB8_ALPHA8"},
                   {GL_RGBA32F, "GL_RGBA32F"},
                   {GL_DEPTH_COMPONENT24, "must have GL_RGBA8"},
                   {GL_COMPRESSED_RED_RGTC1, "compressed"}};
    for (size_t i = 0; i < G_N_ELEMENTS(formats); i++) {
        settings.texture = make_texture(formats[i].format, 8, 8);
        assert_bad_handle(&settings, formats[i].name);
    }
    settings.texture.name = 0;
    settings.buffer = make_buffer(256);
    assert_bad_handle(&settings, "a texture, not a buffer");
    close_context(context);
}

// Not on the interop path: there, changing what CUDA has registered is undefined.
static void notices_a_buffer_that_shrinks_or_goes(void **state)
{
    SwellSettings settings = sized(SWELL_SCENE_GRID, path_id_of(state), 8, 8);
    Context *context = open_context(CORE, NULL);
    settings.buffer = make_buffer(1024);
    Swell *swell = create(&settings);
    glNamedBufferData(settings.buffer.name, 16, NULL, GL_DYNAMIC_DRAW);
    assert_refused(swell_fill(swell, 0, &failure), SWELL_ERROR_HANDLE, "16 bytes");
    glDeleteBuffers(1, &settings.buffer.name);
    assert_refused(swell_fill(swell, 0, &failure), SWELL_ERROR_HANDLE, "not a buffer");
    settings.buffer = make_buffer(1024);
    assert_done(swell_configure(swell, &settings, &failure));
    assert_filled(swell, &settings, 1);
    destroy(swell);
    close_context(context);
}

static void assert_last_vertex(Swell *swell, int side)
{
    uint64_t index = (uint64_t)side * side - 1;
    Readback piece = readback_begin(swell_info(swell).buffer, index, 1);
    assert_true(readback_next(&piece));
    Float4 last = *piece.values;
    assert_done(readback_end(&piece, &failure));
    double edge = 1 - 2.0 / side, height = 0.5 * sin(4 * edge) * cos(4 * edge);
    assert_true(fabs(last.x - edge) + fabs(last.y - height) + fabs(last.z - edge) < 1e-5);
}

// Past 2 GiB and 4 GiB, where sizes overflow, and past the limit.
static void huge_grids_are_filled_or_refused(void **state)
{
    SwellSettings small = sized(SWELL_SCENE_GRID, path_id_of(state), 8, 8);
    Context *context = open_context(CORE, NULL);
    Swell *swell = create(&small);
    const int sides[] = {11586, 16384, 65536, INT_MAX};
    for (size_t i = 0; i < G_N_ELEMENTS(sides); i++) {
        SwellSettings huge = sized(SWELL_SCENE_GRID, small.path, sides[i], sides[i]);
        bool configured = swell_configure(swell, &huge, &failure);
        assert_false(configured && sides[i] >= 65536);
        if (configured && swell_fill(swell, 0, &failure)) {
            assert_last_vertex(swell, sides[i]);
        } else {
            assert_int_equal(failure.status, SWELL_ERROR_MEMORY);
            assert_contains(failure.message, "smaller");
            take_gl_errors(); // a debug context hears of the failed allocation
            assert_int_equal(glGetError(), GL_NO_ERROR);
        }
        if (configured)
            assert_done(swell_configure(swell, &small, &failure));
        assert_filled(swell, &small, 1);
    }
    SwellSettings wide = sized(SWELL_SCENE_PATTERN, small.path, 100000, 1);
    assert_refused(swell_configure(swell, &wide, &failure), SWELL_ERROR_MEMORY, "limit");
    assert_filled(swell, &small, 2);
    destroy(swell);
    close_context(context);
}

static void a_named_path_is_taken_or_refused(void **state G_GNUC_UNUSED)
{
    Context *context = open_context(CORE, NULL);
    SwellSettings settings = sized(SWELL_SCENE_GRID, SWELL_PATH_AUTO, 8, 8);
    Swell *swell = create(&settings);
    SwellInfo chosen = swell_info(swell);
    assert_contains(chosen.path_reason, " ");
    for (settings.path = SWELL_PATH_INTEROP; settings.path < SWELL_PATH_COUNT; settings.path++) {
        if (settings.path < chosen.path)
            assert_refused(swell_configure(swell, &settings, &failure), SWELL_ERROR_UNAVAILABLE,
                           swell_path_names[settings.path]);
        else
            assert_done(swell_configure(swell, &settings, &failure));
        assert_int_equal(swell_info(swell).path, MAX(settings.path, chosen.path));
        assert_filled(swell, &settings, 1);
    }
    destroy(swell);
    close_context(context);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        on_every_path(needs_its_own_context),
        cmocka_unit_test(knows_a_new_context_from_its_dead_one),
        on_every_path(refuses_calls_out_of_order),
        cmocka_unit_test(refuses_null_and_nonsense),
        cmocka_unit_test(refuses_to_draw_with_no_framebuffer),
        on_every_path(refuses_wrong_buffers),
        on_every_path(refuses_wrong_textures),
        on_path(notices_a_buffer_that_shrinks_or_goes, "cpu"),
        on_path(notices_a_buffer_that_shrinks_or_goes, "copy"),
        on_every_path(huge_grids_are_filled_or_refused),
        cmocka_unit_test(a_named_path_is_taken_or_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
