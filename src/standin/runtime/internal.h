// What the stand-in's files share.
#pragma once

#include <GL/glew.h>

#include "standin/include/cuda_gl_interop.h"
#include "standin/include/standin_kernels.h"
#include "standin/memory/allocation.h"
#include "standin/standin.h"

#define STANDIN_MEMORY ((size_t)4 << 30) // the imaginary device's

// ---- calls.c ----

// Every CUDA call that can fail starts with ENTER, and so passes through standin_enter, which a
// test can wrap to make any call fail.
#define ENTER() TRY(standin_enter(__func__))
#define ENTER_IN(stream)                                                                           \
    ENTER();                                                                                       \
    TRY(standin_check_stream(stream))
#define TRY(call)                                                                                  \
    do {                                                                                           \
        cudaError_t tried = (call);                                                                \
        if (tried != cudaSuccess)                                                                  \
            return tried;                                                                          \
    } while (0)

cudaError_t standin_enter(const char *call);
extern const char *standin_call; // the one entered last

// Fails the call. A refusal is nobody's mistake; a fault is, and its text follows the call's name.
cudaError_t standin_refuse(cudaError_t error);
cudaError_t standin_fault(Rule rule, cudaError_t error, const char *format, ...)
    __attribute__((format(printf, 3, 4)));

// Fails the call unless the pointer to its result is there.
cudaError_t standin_need(const void *pointer);

// ---- objects.c ----

// The order matters: OpenGL's objects come first, and memory last, ending with what the host may
// use.
typedef enum Kind {
    KIND_GL_BUFFER = STANDIN_BUFFER,
    KIND_GL_TEXTURE = STANDIN_TEXTURE,
    KIND_RESOURCE,
    KIND_SURFACE,
    KIND_STREAM,
    KIND_EVENT,
    KIND_DEVICE_MEMORY,
    KIND_MANAGED_MEMORY,
    KIND_PINNED_MEMORY,
} Kind;

typedef struct TexelFormat {
    GLenum internal, format, type;
    int size;
} TexelFormat;

typedef struct Resource {
    StandinGlKind kind;
    GLuint name;
    GLenum target;
    const TexelFormat *format;
    int width, height; // in texels
    size_t size;       // in bytes
    unsigned flags;
    Allocation *mapping; // NULL unless mapped
    uintptr_t array;     // the handle of a mapped texture, new at each map
    StandinTrace map_trace;
} Resource;

// Anything that must be released. Handles are never used twice, so a stale one cannot work.
typedef struct Object {
    Kind kind;
    uintptr_t handle;
    StandinTrace trace;
    struct Object *older;
    union {
        StandinTrace storage_trace; // OpenGL's objects
        Resource resource;
        uintptr_t array;        // a surface's
        double seconds;         // an event's
        Allocation *allocation; // memory
    };
} Object;

extern Object *standin_objects; // newest first

uintptr_t standin_new_handle(void);
void *standin_as_pointer(uintptr_t handle);
Object *standin_add(Kind kind, uintptr_t handle);
Object *standin_find(Kind kind, uintptr_t handle);
void standin_remove(Object *object);
void standin_release_cuda(void);

// Finds the object, or fails the call.
cudaError_t standin_get(Kind kind, uintptr_t handle, Object **object);
cudaError_t standin_destroy(Kind kind, uintptr_t handle);

// ---- The rest ----

cudaError_t standin_check_stream(cudaStream_t stream);

Resource *standin_registration(StandinGlKind kind, GLuint name);

// Finds the mapped texture that has this array, or fails the call.
cudaError_t standin_get_array(uintptr_t array, Resource **resource);

// Fills in a resource's size and format from OpenGL, or fails the call.
cudaError_t standin_gl_describe(Resource *resource);

// Copies all of the resource from or to OpenGL, leaving OpenGL's state as it was.
void standin_gl_transfer(const Resource *resource, void *memory, bool to_gl);

const TexelFormat *standin_texel_format(GLenum internal);
GLuint standin_gl_bound(GLenum target);
void standin_watch_gl(void);
