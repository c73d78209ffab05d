// The copy path, for when CUDA works but cannot share memory with OpenGL. Kernels write device
// memory, which then goes to the host and from there to OpenGL.
#include <stdlib.h>

#include "gpu.h"
#include "path.h"

// The data moves in chunks through two pinned buffers: the GPU fills one while OpenGL takes the
// other. Pinned memory is what lets the GPU copy by itself, at the bus's full speed.
enum { CHUNK_BYTES = 2 << 20 };

static size_t chunk_bytes(const Target *target)
{
    size_t whole_rows = CHUNK_BYTES - CHUNK_BYTES % target_row_bytes(target);
    return target->spec.bytes < whole_rows ? target->spec.bytes : whole_rows;
}

static bool probe(int *device, SwellError *note)
{
    SwellCudaDevice gpu;
    if (!select_gpu(device, &gpu, note))
        return false;
    describe(note, SWELL_OK, "CUDA runs on %s, and its output goes through host memory", gpu.name);
    return true;
}

static bool attach(Target *target, SwellError *error)
{
    if (target->spec.classic)
        return cpu_processor.allocate(&target->host_memory, target->spec.bytes, error);
    return TRY(cudaMallocHost, &target->host_memory, 2 * chunk_bytes(target));
}

static void detach(Target *target)
{
    gpu_processor.release(target->staging);
    if (target->spec.classic)
        free(target->host_memory);
    else if (target->host_memory)
        QUIETLY(cudaFreeHost, target->host_memory);
}

static bool map(Target *const targets[], int count, SwellError *error)
{
    for (int i = 0; i < count; i++) {
        if (!target_stage(targets[i], error))
            return false;
        targets[i]->pointer = targets[i]->staging;
    }
    return true;
}

typedef struct Chunk {
    size_t offset, bytes;
    void *pinned;
} Chunk;

static Chunk chunk_at(const Target *target, size_t index)
{
    size_t size = chunk_bytes(target), offset = index * size, total = target->spec.bytes;
    size_t left = offset < total ? total - offset : 0;
    return (Chunk){offset, left < size ? left : size,
                   (char *)target->host_memory + index % 2 * size};
}

static bool start_download(const Target *target, Chunk chunk, SwellError *error)
{
    return chunk.bytes == 0 ||
           TRY(cudaMemcpyAsync, chunk.pinned, (char *)target->staging + chunk.offset, chunk.bytes,
               cudaMemcpyDeviceToHost, NULL);
}

static bool send_in_chunks(const Target *target, SwellError *error)
{
    if (!start_download(target, chunk_at(target, 0), error))
        return false;
    for (size_t i = 0; chunk_at(target, i).bytes > 0; i++) {
        if (!TRY(cudaStreamSynchronize, NULL) ||
            !start_download(target, chunk_at(target, i + 1), error))
            return false;
        Chunk arrived = chunk_at(target, i);
        target_upload(target, arrived.offset, arrived.bytes, arrived.pinned);
    }
    return true;
}

static bool send_classically(const Target *target, SwellError *error)
{
    if (!TRY(cudaMemcpy, target->host_memory, target->staging, target->spec.bytes,
             cudaMemcpyDeviceToHost))
        return false;
    target_upload(target, 0, target->spec.bytes, target->host_memory);
    return true;
}

static bool unmap(Target *const targets[], int count, SwellError *error)
{
    bool sent = true;
    for (int i = 0; sent && i < count; i++)
        if (targets[i]->for_gl)
            sent =
                (targets[i]->spec.classic ? send_classically : send_in_chunks)(targets[i], error);
    return sent;
}

const Path copy_path = {SWELL_PATH_COPY, &gpu_processor, false, probe, attach, detach, map, unmap};
