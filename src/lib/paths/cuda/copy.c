// The copy path, for when CUDA works but cannot share memory with OpenGL. Kernels write device
// memory, which then goes through the host:
//
//     device memory  --CUDA-->  relay  --OpenGL-->  the buffer or texture
//
// The relay is a GL buffer that lives in host memory and stays mapped. We pin it for CUDA as well,
// so both steps run at the speed of the bus, and the CPU copies nothing.
#include <stdlib.h>
#include <sys/param.h>

#include "gpu.h"
#include "lib/paths/path.h"

enum { WORTH_PINNING = 512 << 10, LARGEST_CHUNK = 32 << 20, PAGE = 64 << 10 };

// It has two halves, so that CUDA can fill one while OpenGL empties the other.
struct PinnedBuffer {
    GLuint buffer;
    char *mapping;
    size_t start, half_bytes;
    bool pinned;
    GLsync emptied[2];
    int turn;
};

static size_t chunk_bytes(const Target *target)
{
    return MIN(target->spec.bytes, LARGEST_CHUNK - LARGEST_CHUNK % target_row_bytes(target));
}

static void close_pinned_buffer(Target *target)
{
    PinnedBuffer *relay = target->pinned_buffer;
    if (!relay)
        return;
    if (relay->pinned)
        QUIETLY(cudaHostUnregister, relay->mapping + relay->start);
    glDeleteSync(relay->emptied[0]);
    glDeleteSync(relay->emptied[1]);
    glDeleteBuffers(1, &relay->buffer);
    free(relay);
    target->pinned_buffer = NULL;
}

static bool open_pinned_buffer(Target *target, SwellError *error)
{
    PinnedBuffer *relay = target->pinned_buffer = calloc(1, sizeof *relay);
    if (!relay)
        return FAIL(error, SWELL_ERROR_MEMORY, "out of memory");

    // Pinning works on whole pages, and the mapping need not start on one.
    relay->half_bytes = roundup(chunk_bytes(target), PAGE);
    GLsizeiptr bytes = (GLsizeiptr)(2 * relay->half_bytes + PAGE);
    GLbitfield access =
        GL_MAP_READ_BIT | GL_MAP_WRITE_BIT | GL_MAP_PERSISTENT_BIT | GL_MAP_COHERENT_BIT;
    glGenBuffers(1, &relay->buffer);
    glBindBuffer(GL_COPY_WRITE_BUFFER, relay->buffer);
    glBufferStorage(GL_COPY_WRITE_BUFFER, bytes, NULL, access | GL_CLIENT_STORAGE_BIT);
    relay->mapping = glMapBufferRange(GL_COPY_WRITE_BUFFER, 0, bytes, access);
    if (!relay->mapping) {
        close_pinned_buffer(target);
        return FAIL(error, SWELL_ERROR_MEMORY, "OpenGL has no memory for the copy path's relay");
    }
    relay->start = PAGE - (uintptr_t)relay->mapping % PAGE;

    // Some drivers' mappings cannot be pinned. The copy is then slower, but just as right.
    relay->pinned = QUIETLY(cudaHostRegister, relay->mapping + relay->start, 2 * relay->half_bytes,
                            cudaHostRegisterDefault);
    return true;
}

static bool send_chunk(const Target *target, size_t offset, size_t bytes, SwellError *error)
{
    PinnedBuffer *relay = target->pinned_buffer;
    relay->turn = !relay->turn;
    size_t half = relay->start + relay->turn * relay->half_bytes;
    GLsync *emptied = &relay->emptied[relay->turn];
    if (*emptied)
        glClientWaitSync(*emptied, GL_SYNC_FLUSH_COMMANDS_BIT, GL_TIMEOUT_IGNORED);

    if (!TRY(cudaMemcpy, relay->mapping + half, (char *)target->staging + offset, bytes,
             cudaMemcpyDeviceToHost))
        return false;
    target_upload_from_buffer(target, offset, bytes, relay->buffer, half);
    glDeleteSync(*emptied);
    *emptied = glFenceSync(GL_SYNC_GPU_COMMANDS_COMPLETE, 0);
    return true;
}

static bool send_pinned(Target *target, SwellError *error)
{
    bool sent = target->pinned_buffer || open_pinned_buffer(target, error);
    size_t total = target->spec.bytes, chunk = chunk_bytes(target);
    for (size_t offset = 0; sent && offset < total; offset += chunk)
        sent = send_chunk(target, offset, MIN(chunk, total - offset), error);
    return sent;
}

// As the tutorials do it: all at once, through ordinary memory. For a few bytes that is the faster
// way, since OpenGL takes them with its commands and there is no fence to wait for.
static bool send_pageable(Target *target, SwellError *error)
{
    size_t bytes = target->spec.bytes;
    if ((!target->host_memory && !cpu_processor.allocate(&target->host_memory, bytes, error)) ||
        !TRY(cudaMemcpy, target->host_memory, target->staging, bytes, cudaMemcpyDeviceToHost))
        return false;
    target_upload(target, 0, bytes, target->host_memory);
    return true;
}

static bool map(Target *const targets[], int count, SwellError *error)
{
    bool staged = true;
    for (int i = 0; staged && i < count; i++)
        staged = target_stage(targets[i], error);
    return staged;
}

static bool unmap(Target *const targets[], int count, SwellError *error)
{
    bool sent = true;
    for (int i = 0; sent && i < count; i++) {
        bool plainly = targets[i]->spec.classic || targets[i]->spec.bytes < WORTH_PINNING;
        if (targets[i]->for_gl)
            sent = (plainly ? send_pageable : send_pinned)(targets[i], error);
    }
    return sent;
}

static void detach(Target *target)
{
    close_pinned_buffer(target);
    free(target->host_memory);
    gpu_processor.release(target->staging);
}

static bool probe(int *device, SwellError *note)
{
    SwellCudaDevice gpu;
    if (!select_gpu(device, &gpu, note))
        return false;
    if (!GLEW_ARB_buffer_storage)
        return FAIL(note, SWELL_ERROR_UNAVAILABLE, "OpenGL on %s lacks GL_ARB_buffer_storage",
                    (const char *)glGetString(GL_RENDERER));
    describe(note, SWELL_OK, "CUDA runs on %s, and its output goes through host memory", gpu.name);
    return true;
}

const Path copy_path = {SWELL_PATH_COPY, &gpu_processor, false, probe, NULL, detach, map, unmap};
