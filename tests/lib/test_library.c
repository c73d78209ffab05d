// What swell.h promises of filling and lending, through the shared library, on every path.
#include <math.h>
#include <string.h>

#include "tests/support/host.h"

static const struct {
    int width, height;
} sizes[] = {{1, 1}, {1, 5}, {5, 1}, {4, 4}, {7, 9}, {33, 17}, {257, 257}, {1030, 600}};

static void fills_the_hosts_buffer_and_no_more(void **state)
{
    enum { SPARE = 4096 };
    SwellPath path = path_id_of(state);
    for (Profile profile = CORE; profile <= COMPATIBILITY; profile++) {
        Context *context = open_context(profile, NULL);
        for (size_t i = 0; i < G_N_ELEMENTS(sizes); i++) {
            SwellSettings settings = sized(SWELL_SCENE_GRID, path, sizes[i].width, sizes[i].height);
            size_t used = (size_t)16 * settings.width * settings.height;
            settings.buffer = make_buffer(used + SPARE);
            Swell *swell = create(&settings);
            assert_int_equal(swell_info(swell).path, path);
            assert_int_equal(swell_info(swell).buffer.name, settings.buffer.name);
            assert_int_equal(swell_info(swell).texture.name, 0);
            assert_filled(swell, &settings, 0.5);
            assert_filled(swell, &settings, 30 * 86400);
            destroy(swell);

            assert_holds_mesh(settings.buffer, &settings, 30 * 86400);
            g_autoptr(GBytes) bytes = buffer_bytes(settings.buffer);
            for (size_t at = used; at < used + SPARE; at++)
                assert_int_equal(((const uint8_t *)g_bytes_get_data(bytes, NULL))[at], 0xff);
        }
        close_context(context);
    }
}

static void fills_the_hosts_texture_by_every_route(void **state)
{
    SwellPath path = path_id_of(state);
    Context *context = open_context(CORE, NULL);
    for (SwellRoute route = 0; route < SWELL_ROUTE_COUNT; route++) {
        for (size_t i = 0; i < G_N_ELEMENTS(sizes); i++) {
            int width = sizes[i].width, height = sizes[i].height;
            SwellSettings settings = sized(SWELL_SCENE_PATTERN, path, width, height);
            settings.route = route;
            settings.texture = make_texture(GL_RGBA8, width, height);
            Swell *swell = create(&settings);
            assert_filled(swell, &settings, 0.4);
            assert_filled(swell, &settings, 2.2);
            destroy(swell);
            assert_holds_pattern(settings.texture, width, height, 2.2);
        }
    }
    close_context(context);
}

static void write_through(const SwellMapping *mapping, const void *from)
{
    typedef int Copy(void *, const void *, size_t);
    if (mapping->on_device)
        assert_int_equal(((Copy *)cuda_driver_function("cuMemcpyHtoD_v2"))(mapping->pointer, from,
                                                                           mapping->bytes),
                         0);
    else
        memcpy(mapping->pointer, from, mapping->bytes);
}

static void lend_and_compare(const SwellSettings *settings, size_t bytes)
{
    Swell *swell = create(settings);
    g_autofree uint8_t *written = g_malloc(bytes), *read = g_malloc(bytes);
    for (int frame = 0; frame < 3; frame++) {
        for (size_t i = 0; i < bytes; i++)
            written[i] = (uint8_t)(i % 251 + frame);
        SwellMapping mapping;
        assert_done(swell_begin(swell, &mapping, &failure));
        assert_int_equal(mapping.bytes, bytes);
        assert_int_equal(mapping.on_device, settings->path != SWELL_PATH_CPU);
        write_through(&mapping, written);
        assert_done(swell_end(swell, &failure));

        SwellInfo info = swell_info(swell);
        if (info.texture.name)
            glGetTextureImage(info.texture.name, 0, GL_RGBA, GL_UNSIGNED_BYTE, (int)bytes, read);
        else
            glGetNamedBufferSubData(info.buffer.name, 0, (GLsizeiptr)bytes, read);
        assert_memory_equal(read, written, bytes);
        if (settings->scene != SWELL_SCENE_PARTICLES)
            assert_filled(swell, settings, frame + 0.5);
    }
    destroy(swell);
}

static void lends_its_memory(void **state)
{
    const size_t count = (size_t)33 * 17;
    SwellSettings settings = sized(SWELL_SCENE_GRID, path_id_of(state), 33, 17);
    Context *context = open_context(CORE, NULL);
    lend_and_compare(&settings, 16 * count);
    settings.buffer = make_buffer(32 * count);
    lend_and_compare(&settings, 16 * count);
    settings.scene = SWELL_SCENE_PARTICLES;
    lend_and_compare(&settings, 32 * count);

    settings = sized(SWELL_SCENE_PATTERN, settings.path, 33, 17);
    for (settings.route = 0; settings.route < SWELL_ROUTE_COUNT; settings.route++) {
        settings.texture.name = 0;
        lend_and_compare(&settings, 4 * count);
        settings.texture = make_texture(GL_RGBA8, 33, 17);
        lend_and_compare(&settings, 4 * count);
    }
    close_context(context);
}

static void runs_the_hosts_kernel(void **state)
{
    const char source[] = "__device__ float4 vertex(int x, int y, Params p)\n"
                          "{ return make_float4(x, y, p.time, p.width); }\n";
    SwellSettings settings = sized(SWELL_SCENE_GRID, path_id_of(state), 3, 2);
    Context *context = open_context(CORE, NULL);
    settings.buffer = make_buffer(sizeof(float[6][4]));
    settings.kernel = swell_kernel_create("mine.cu", source, strlen(source), &failure);
    assert_done(settings.kernel);
    Swell *swell = create(&settings);
    assert_done(swell_fill(swell, 7, &failure));
    g_autoptr(GBytes) bytes = buffer_bytes(settings.buffer);
    const float expected[6][4] = {{0, 0, 7, 3}, {1, 0, 7, 3}, {2, 0, 7, 3},
                                  {0, 1, 7, 3}, {1, 1, 7, 3}, {2, 1, 7, 3}};
    assert_memory_equal(g_bytes_get_data(bytes, NULL), expected, sizeof expected);

    SwellKernel *kernel = g_steal_pointer(&settings.kernel);
    assert_done(swell_configure(swell, &settings, &failure));
    swell_kernel_destroy(kernel);
    assert_filled(swell, &settings, 1);
    destroy(swell);
    close_context(context);
}

static void instances_coexist(void **state)
{
    SwellPath path = path_id_of(state);
    SwellSettings settings[] = {
        sized(SWELL_SCENE_GRID, path, 20, 30), sized(SWELL_SCENE_PATTERN, path, 64, 8),
        sized(SWELL_SCENE_SPHERE, SWELL_PATH_CPU, 9, 9), sized(SWELL_SCENE_GRID, path, 20, 30)};
    enum { COUNT = G_N_ELEMENTS(settings) };
    Context *contexts[] = {open_context(CORE, NULL), open_context(COMPATIBILITY, NULL)};
    Swell *swells[2][COUNT];
    for (int i = 0; i < 2 * COUNT; i++) {
        use_context(contexts[i % 2]);
        swells[i % 2][i / 2] = create(&settings[i / 2]);
    }
    for (int gone = 0; gone < 2 * COUNT; gone++) {
        for (int i = 2 * COUNT - 1; i >= gone; i--) {
            use_context(contexts[i % 2]);
            assert_filled(swells[i % 2][i / 2], &settings[i / 2], gone + 0.1 * i + 0.3);
        }
        destroy(swells[gone % 2][gone / 2]);
    }
    close_context(contexts[0]);
    close_context(contexts[1]);
}

typedef struct Worker {
    Context *context;
    Swell *swell;
    double last_time;
} Worker;

static void *fill_many(void *argument)
{
    Worker *worker = argument;
    use_context(worker->context);
    bool filled = true;
    for (int left = 100; filled && left >= 0; left--)
        filled = swell_fill(worker->swell, worker->last_time - left, NULL);
    glFinish();
    use_context(NULL);
    return filled ? worker : NULL;
}

static void instances_follow_their_contexts_to_other_threads(void **state)
{
    SwellSettings settings = sized(SWELL_SCENE_GRID, path_id_of(state), 600, 500);
    Worker workers[2];
    GThread *threads[2];
    for (int i = 0; i < 2; i++) {
        workers[i] = (Worker){.context = open_context(CORE, NULL), .last_time = 200 + i};
        workers[i].swell = create(&settings);
    }
    use_context(NULL);
    for (int i = 0; i < 2; i++)
        threads[i] = g_thread_new("filler", fill_many, &workers[i]);
    for (int i = 0; i < 2; i++) {
        assert_non_null(g_thread_join(threads[i]));
        use_context(workers[i].context);
        assert_holds_mesh(swell_info(workers[i].swell).buffer, &settings, workers[i].last_time);
        destroy(workers[i].swell);
        close_context(workers[i].context);
    }
}

// ---- Particles ----

static GBytes *particles_at(Swell *swell, double time)
{
    assert_done(swell_fill(swell, time, &failure));
    return buffer_bytes(swell_info(swell).buffer);
}

static bool particles_are(Swell *swell, double time, GBytes *expected)
{
    g_autoptr(GBytes) got = particles_at(swell, time);
    return g_bytes_equal(got, expected);
}

static void particles_ignore_the_frame_rate(void **state)
{
    SwellSettings settings = sized(SWELL_SCENE_PARTICLES, path_id_of(state), 40, 25);
    settings.max_catch_up = INFINITY;
    Context *context = open_context(CORE, NULL);
    Swell *swell = create(&settings);
    g_autoptr(GBytes) seeded = particles_at(swell, 10), later = particles_at(swell, 12);
    assert_false(g_bytes_equal(seeded, later));

    const int rates[] = {7, 30, 60, 144, 500};
    for (size_t i = 0; i < G_N_ELEMENTS(rates); i++) {
        assert_true(particles_are(swell, 10, seeded)); // since time has run backwards
        for (int frame = 1; frame < 2 * rates[i]; frame++)
            assert_done(swell_fill(swell, 10 + (double)frame / rates[i], &failure));
        assert_true(particles_are(swell, 12, later));
    }
    destroy(swell);
    close_context(context);
}

static void particles_catch_up_only_so_far(void **state)
{
    enum { COUNT = 500 };
    SwellSettings settings = sized(SWELL_SCENE_PARTICLES, path_id_of(state), COUNT, 1);
    settings.max_catch_up = 0.25;
    Context *context = open_context(CORE, NULL);
    Swell *swell = create(&settings);
    g_autoptr(GBytes) before = particles_at(swell, 0), after = particles_at(swell, 1e9);

    // A velocity's w is the particle's age, which starts again at 5 seconds.
    const float *old = g_bytes_get_data(before, NULL), *new = g_bytes_get_data(after, NULL);
    for (int age = 4 * COUNT + 3; age < 8 * COUNT; age += 4)
        assert_true(old[age] > 4.7 || fabs(new[age] - old[age] - 0.25) < 1e-3);
    destroy(swell);
    close_context(context);
}

static void particles_outlast_changes_that_are_not_theirs(void **state)
{
    SwellSettings settings = sized(SWELL_SCENE_PARTICLES, path_id_of(state), 40, 25);
    Context *context = open_context(CORE, NULL);
    for (int borrowing = 0; borrowing < 2; borrowing++) {
        settings.buffer = borrowing ? make_buffer(32000) : (SwellBuffer){0};
        Swell *swell = create(&settings);
        g_autoptr(GBytes) fresh = particles_at(swell, 0.1);
        assert_done(swell_fill(swell, 0, &failure));
        g_autoptr(GBytes) moved = particles_at(swell, 0.1);
        assert_false(g_bytes_equal(fresh, moved));

        SwellSettings changes[] = {settings, settings, settings, settings};
        changes[0].path = SWELL_PATH_CPU;
        changes[1].path = SWELL_PATH_AUTO;
        changes[2].classic = true;
        for (size_t i = 0; i < G_N_ELEMENTS(changes); i++) {
            assert_done(swell_configure(swell, &changes[i], &failure));
            assert_true(particles_are(swell, 0.1, moved));
        }

        const char source[] =
            "__device__ Particle seed(int x, int y, Params p) { return oops; }\n"
            "__device__ Particle step(int, int, Params, Particle p) { return p; }";
        SwellSettings refused = settings;
        refused.width = 8;
        refused.kernel = swell_kernel_create("bad.cu", source, strlen(source), &failure);
        assert_refused(swell_configure(swell, &refused, &failure), SWELL_ERROR_COMPILE, "oops");
        swell_kernel_destroy(refused.kernel);
        assert_true(particles_are(swell, 0.1, moved));

        SwellSettings reshaped = settings;
        reshaped.width = settings.height;
        reshaped.height = settings.width;
        assert_done(swell_configure(swell, &reshaped, &failure));
        assert_done(swell_configure(swell, &settings, &failure));
        assert_true(particles_are(swell, 0.1, fresh));
        destroy(swell);
    }
    close_context(context);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        on_every_path(fills_the_hosts_buffer_and_no_more),
        on_every_path(fills_the_hosts_texture_by_every_route),
        on_every_path(lends_its_memory),
        on_every_path(runs_the_hosts_kernel),
        on_every_path(instances_coexist),
        on_every_path(instances_follow_their_contexts_to_other_threads),
        on_every_path(particles_ignore_the_frame_rate),
        on_every_path(particles_catch_up_only_so_far),
        on_every_path(particles_outlast_changes_that_are_not_theirs),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
