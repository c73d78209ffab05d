// Allocating and freeing.
#include "internal.h"

enum { PITCH_UNIT = 512 };

static size_t memory_in_use(void)
{
    size_t size = 0;
    for (const Object *object = standin_objects; object; object = object->older)
        size += object->kind >= KIND_DEVICE_MEMORY ? object->allocation->size : 0;
    return size;
}

static cudaError_t allocate(Kind kind, void **pointer, size_t size)
{
    TRY(standin_need(pointer));
    if (size == 0) {
        *pointer = NULL;
        return cudaSuccess;
    }
    MemoryKind memory = kind == KIND_PINNED_MEMORY    ? MEMORY_PINNED
                        : kind == KIND_MANAGED_MEMORY ? MEMORY_MANAGED
                                                      : MEMORY_DEVICE;
    Allocation *allocation = size <= STANDIN_MEMORY - memory_in_use()
                                 ? standin_allocation_new(memory, size, POISON_FRESH)
                                 : NULL;
    if (!allocation)
        return standin_refuse(cudaErrorMemoryAllocation);
    standin_add(kind, (uintptr_t)allocation->start)->allocation = allocation;
    *pointer = allocation->start;
    return cudaSuccess;
}

static cudaError_t release(Kind kind, void *pointer)
{
    if (kind == KIND_DEVICE_MEMORY && standin_find(KIND_MANAGED_MEMORY, (uintptr_t)pointer))
        kind = KIND_MANAGED_MEMORY;
    return pointer ? standin_destroy(kind, (uintptr_t)pointer) : cudaSuccess;
}

cudaError_t cudaMalloc(void **pointer, size_t size)
{
    ENTER();
    return allocate(KIND_DEVICE_MEMORY, pointer, size);
}

cudaError_t cudaMallocAsync(void **pointer, size_t size, cudaStream_t stream)
{
    ENTER_IN(stream);
    return allocate(KIND_DEVICE_MEMORY, pointer, size);
}

cudaError_t cudaMallocPitch(void **pointer, size_t *pitch, size_t width, size_t height)
{
    ENTER();
    TRY(standin_need(pitch));
    *pitch = (width + PITCH_UNIT - 1) / PITCH_UNIT * PITCH_UNIT;
    return allocate(KIND_DEVICE_MEMORY, pointer, *pitch * height);
}

cudaError_t cudaMallocManaged(void **pointer, size_t size, unsigned flags)
{
    (void)flags;
    ENTER();
    return allocate(KIND_MANAGED_MEMORY, pointer, size);
}

cudaError_t cudaMallocHost(void **pointer, size_t size)
{
    ENTER();
    return allocate(KIND_PINNED_MEMORY, pointer, size);
}

cudaError_t cudaHostAlloc(void **pointer, size_t size, unsigned flags)
{
    (void)flags;
    ENTER();
    return allocate(KIND_PINNED_MEMORY, pointer, size);
}

cudaError_t cudaFree(void *pointer)
{
    ENTER();
    return release(KIND_DEVICE_MEMORY, pointer);
}

cudaError_t cudaFreeAsync(void *pointer, cudaStream_t stream)
{
    ENTER_IN(stream);
    return release(KIND_DEVICE_MEMORY, pointer);
}

cudaError_t cudaFreeHost(void *pointer)
{
    ENTER();
    return release(KIND_PINNED_MEMORY, pointer);
}

cudaError_t cudaMemGetInfo(size_t *available, size_t *total)
{
    ENTER();
    TRY(standin_need(available));
    TRY(standin_need(total));
    *available = STANDIN_MEMORY - memory_in_use();
    *total = STANDIN_MEMORY;
    return cudaSuccess;
}
