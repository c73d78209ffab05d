// For tests that play a program with OpenGL contexts of its own, which calls the library.
#pragma once

#include <GL/glew.h>

#include "support.h"
#include "swell.h"

// ---- Contexts ----

typedef struct Context Context;
typedef enum Profile { CORE, COMPATIBILITY } Profile;

// Makes a debug context current. It shares objects with `sharer`, if that is not NULL.
Context *open_context(Profile profile, Context *sharer);
void use_context(Context *context); // NULL for none
void close_context(Context *context);

// Fails the test if OpenGL has reported an error, in any context, since the last call.
void assert_no_gl_error(void);
int take_gl_errors(void); // how many there were

// Runs the function on a new thread, which has no context, and waits for it.
void *on_another_thread(GThreadFunc function, void *argument);

// ---- The host's objects. None of these needs or changes any binding. ----

SwellBuffer make_buffer(size_t bytes); // every byte 0xff
SwellTexture make_texture(GLenum format, int width, int height);
GBytes *buffer_bytes(SwellBuffer buffer);

// Binds a framebuffer with colour and depth, and returns a small view that fills it.
SwellView open_view(SwellScene scene);
GBytes *view_bytes(const SwellView *view);

// ---- The library ----

// Where these tests' calls describe their failures.
extern SwellError failure;

#define assert_done(call)                                                                          \
    do {                                                                                           \
        if (!(call))                                                                               \
            fail_msg("%s: %s", #call, failure.message);                                            \
    } while (0)

#define assert_refused(call, expected_status, part)                                                \
    do {                                                                                           \
        failure = (SwellError){0};                                                                 \
        assert_false(call);                                                                        \
        assert_contains(failure.message, part);                                                    \
        assert_int_equal(failure.status, expected_status);                                         \
    } while (0)

SwellPath path_id_of(void **state); // as path_of
SwellSettings sized(SwellScene scene, SwellPath path, int width, int height);
Swell *create(const SwellSettings *settings);
void destroy(Swell *swell);

// Compare with the double-precision references of `swell check`.
void assert_holds_mesh(SwellBuffer buffer, const SwellSettings *settings, double time);
void assert_holds_pattern(SwellTexture texture, int width, int height, double time);
void assert_filled(Swell *swell, const SwellSettings *settings, double time); // fills it first

// ---- State and growth (host_state.c) ----

// Sets all that it can of the context's state to something unusual.
void dirty_gl_state(Profile profile);

// That state as text, a line for each part, so that a difference names itself.
char *describe_gl_state(Profile profile);
void assert_same_gl_state(const char *before, Profile profile);

typedef struct Usage {
    long gl_objects, threads, files;
    double heap_bytes, device_bytes;
} Usage;

// On a GPU path the library must have been used on this thread.
Usage measure_usage(SwellPath path);
void assert_no_growth(Usage before, SwellPath path);

// A function of CUDA's driver, which works in the context that the library has made current.
void (*cuda_driver_function(const char *name))(void);
