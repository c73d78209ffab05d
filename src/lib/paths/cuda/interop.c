// The interop path: CUDA writes straight into memory that OpenGL owns, and nothing is copied.
//
//     once         register     tell CUDA about the buffer or texture (slow)
//     each frame   map          borrow it; OpenGL must now leave it alone
//                  get pointer  anew each time, since it may have moved
//                  launch       (the caller does this)
//                  unmap        give it back; the pointer is now dead
//     at the end   unregister   before OpenGL deletes or resizes it
//
// A buffer needs no more than that. A texture has no pointer, since its texels lie in a private
// order, so it takes one of the three routes in interop_texture.c.
#include "interop.h"

bool register_buffer(Target *target, GLuint buffer, SwellError *error)
{
    // Write-discard promises that CUDA overwrites all and reads nothing. Particles read their last
    // state, and a host's buffer may hold more than our vertices.
    bool overwrites_all = !target->spec.keeps_state && buffer != target->spec.host_object;
    unsigned flags =
        overwrites_all ? cudaGraphicsRegisterFlagsWriteDiscard : cudaGraphicsRegisterFlagsNone;
    target->registered_bytes = gl_buffer_size(buffer);
    return TRY(cudaGraphicsGLRegisterBuffer, &target->resource, buffer, flags);
}

static bool attach(Target *target, SwellError *error)
{
    return target_give_storage(target, error) && // there must be something to register
           (target_is_texture(target) ? register_texture(target, error)
                                      : register_buffer(target, target->name, error));
}

bool find_pointer(Target *target, SwellError *error)
{
    size_t bytes = 0, needed = target->spec.bytes;
    if (!TRY(cudaGraphicsResourceGetMappedPointer, &target->pointer, &bytes, target->resource))
        return false;
    // The driver maps all of a buffer over 4 GiB, but reports just the low 32 bits of its size.
    return bytes >= needed || target->registered_bytes > UINT32_MAX ||
           FAIL(error, SWELL_ERROR_HANDLE, "CUDA mapped %zu bytes, but %zu are needed", bytes,
                needed);
}

typedef struct Resources {
    cudaGraphicsResource_t list[MAX_TARGETS];
} Resources;

// Passing the GPU between OpenGL and CUDA costs the same for one resource as for three, so they all
// go in one call.
static Resources resources_of(Target *const targets[], int count)
{
    Resources resources = {0};
    for (int i = 0; i < count; i++)
        resources.list[i] = targets[i]->resource;
    return resources;
}

static bool map(Target *const targets[], int count, SwellError *error)
{
    Resources resources = resources_of(targets, count);
    if (!TRY(cudaGraphicsMapResources, count, resources.list, NULL))
        return false;
    bool found = true;
    for (int i = 0; found && i < count; i++)
        found = target_is_texture(targets[i]) ? find_texels(targets[i], error)
                                              : find_pointer(targets[i], error);
    if (!found)
        QUIETLY(cudaGraphicsUnmapResources, count, resources.list, NULL);
    return found;
}

static bool unmap(Target *const targets[], int count, SwellError *error)
{
    bool delivered = true;
    for (int i = 0; delivered && i < count; i++)
        delivered = copy_to_array_if_routed(targets[i], error);

    Resources resources = resources_of(targets, count);
    if (!TRY(cudaGraphicsUnmapResources, count, resources.list, NULL)) {
        // Any call may report an earlier failure instead of doing its own work.
        QUIETLY(cudaGraphicsUnmapResources, count, resources.list, NULL);
        return false;
    }

    for (int i = 0; i < count; i++)
        unpack_pixel_buffer_if_routed(targets[i]);
    return delivered;
}

static void detach(Target *target)
{
    release_surface(target);
    if (target->resource)
        QUIETLY(cudaGraphicsUnregisterResource, target->resource);
    glDeleteBuffers(1, &target->pixel_buffer);
    gpu_processor.release(target->staging);
}

// Vendor strings cannot tell whether interop works (under WSL2 they name an NVIDIA GPU, and it does
// not). So we register a small buffer and see.
static bool probe(int *device, SwellError *note)
{
    SwellCudaDevice gpu;
    if (!select_gpu(device, &gpu, note))
        return false;

    Target trial = {0};
    SwellError refusal;
    bool works = target_make(&trial, &(TargetSpec){.path = &interop_path, .bytes = 256}, &refusal);
    target_release(&trial);
    if (works)
        describe(note, SWELL_OK, "CUDA and OpenGL share %s", gpu.name);
    else
        describe(note, SWELL_ERROR_UNAVAILABLE,
                 "CUDA on %s cannot share buffers with OpenGL on %s (%s). On a hybrid laptop, try "
                 "__NV_PRIME_RENDER_OFFLOAD=1 __GLX_VENDOR_LIBRARY_NAME=nvidia",
                 gpu.name, (const char *)glGetString(GL_RENDERER), refusal.message);
    return works;
}

const Path interop_path = {
    SWELL_PATH_INTEROP, &gpu_processor, true, probe, attach, detach, map, unmap};
