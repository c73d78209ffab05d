// The list of everything that has been made and not yet released.
#include <stdlib.h>

#include "internal.h"

Object *standin_objects;

static const char *const kind_names[] = {
    [KIND_GL_BUFFER] = "an OpenGL buffer",
    [KIND_GL_TEXTURE] = "an OpenGL texture",
    [KIND_RESOURCE] = "a registered resource",
    [KIND_SURFACE] = "a surface object",
    [KIND_STREAM] = "a stream",
    [KIND_EVENT] = "an event",
    [KIND_DEVICE_MEMORY] = "memory from cudaMalloc",
    [KIND_MANAGED_MEMORY] = "memory from cudaMallocManaged",
    [KIND_PINNED_MEMORY] = "memory from cudaMallocHost",
};

uintptr_t standin_new_handle(void)
{
    static uintptr_t last = 0x1000;
    return last += 8;
}

void *standin_as_pointer(uintptr_t handle)
{
    return (void *)handle; // NOLINT(performance-no-int-to-ptr): nothing follows it
}

Object *standin_add(Kind kind, uintptr_t handle)
{
    Object *object = malloc(sizeof *object);
    if (!object)
        abort();
    *object = (Object){
        .kind = kind, .handle = handle, .trace = standin_trace(), .older = standin_objects};
    return standin_objects = object;
}

Object *standin_find(Kind kind, uintptr_t handle)
{
    Object *object = standin_objects;
    while (object && (object->kind != kind || object->handle != handle))
        object = object->older;
    return object;
}

cudaError_t standin_get(Kind kind, uintptr_t handle, Object **object)
{
    *object = standin_find(kind, handle);
    if (*object)
        return cudaSuccess;
    standin_fault(RULE_BAD_HANDLE, cudaErrorInvalidResourceHandle, "needs %s, and was given %s",
                  kind_names[kind], handle ? "something else, or one that is gone" : "NULL");
    return cudaErrorInvalidResourceHandle;
}

void standin_remove(Object *object)
{
    Object **link = &standin_objects;
    while (*link != object)
        link = &(*link)->older;
    *link = object->older;

    if (object->kind >= KIND_DEVICE_MEMORY)
        standin_allocation_retire(object->allocation);
    if (object->kind == KIND_RESOURCE && object->resource.mapping)
        standin_allocation_retire(object->resource.mapping);
    free(object);
}

cudaError_t standin_destroy(Kind kind, uintptr_t handle)
{
    Object *object;
    TRY(standin_get(kind, handle, &object));
    standin_remove(object);
    return cudaSuccess;
}

StandinLive standin_live(void)
{
    if (!standin_objects)
        return (StandinLive){0};
    StandinLive live = {0, kind_names[standin_objects->kind], standin_objects->trace};
    for (const Object *object = standin_objects; object; object = object->older)
        live.count++;
    return live;
}

void standin_release_cuda(void)
{
    for (Object *object = standin_objects, *older; object; object = older) {
        older = object->older;
        if (object->kind >= KIND_RESOURCE)
            standin_remove(object);
    }
}

void standin_release_all(void)
{
    standin_release_cuda();
    bool ignored = standin_ignore_gl(true);
    for (Object *object = standin_objects, *older; object; object = older) {
        older = object->older;
        GLuint name = (GLuint)object->handle;
        if (object->kind == KIND_GL_BUFFER)
            glDeleteBuffers(1, &name);
        else
            glDeleteTextures(1, &name);
        standin_remove(object);
    }
    standin_ignore_gl(ignored);
}
