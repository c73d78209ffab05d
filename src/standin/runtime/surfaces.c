// Mapped arrays, and the surface objects through which kernels reach them.
#include "internal.h"

cudaError_t standin_get_array(uintptr_t array, Resource **resource)
{
    for (Object *object = standin_objects; object; object = object->older) {
        *resource = &object->resource;
        if (object->kind == KIND_RESOURCE && object->resource.mapping &&
            object->resource.array == array)
            return cudaSuccess;
    }
    standin_fault(array ? RULE_STALE_POINTER : RULE_BAD_HANDLE, cudaErrorInvalidResourceHandle,
                  array ? "used an array from a map that has ended" : "was given a null array");
    return cudaErrorInvalidResourceHandle;
}

cudaError_t cudaCreateSurfaceObject(cudaSurfaceObject_t *surface,
                                    const struct cudaResourceDesc *description)
{
    ENTER();
    TRY(standin_need(surface));
    TRY(standin_need(description));
    if (description->resType != cudaResourceTypeArray)
        return standin_fault(RULE_BAD_ARGUMENT, cudaErrorInvalidValue,
                             "needs a resType of cudaResourceTypeArray");
    Resource *texture;
    TRY(standin_get_array((uintptr_t)description->res.array.array, &texture));
    if (!(texture->flags & cudaGraphicsRegisterFlagsSurfaceLoadStore))
        return standin_fault(RULE_MISSING_SURFACE_FLAG, cudaErrorInvalidValue,
                             "was given a texture that is not registered for surfaces");
    Object *object = standin_add(KIND_SURFACE, standin_new_handle());
    object->array = texture->array;
    *surface = object->handle;
    return cudaSuccess;
}

cudaError_t cudaDestroySurfaceObject(cudaSurfaceObject_t surface)
{
    ENTER();
    return surface ? standin_destroy(KIND_SURFACE, surface) : cudaSuccess;
}

static int clamp(int value, int most)
{
    return value < 0 ? 0 : value > most ? most : value;
}

void *standin_surface_address(cudaSurfaceObject_t surface, int x, int y, size_t size,
                              enum cudaSurfaceBoundaryMode mode, bool writing)
{
    standin_call = writing ? "surf2Dwrite" : "surf2Dread";
    Object *object;
    Resource *texture;
    if (standin_get(KIND_SURFACE, surface, &object) || standin_get_array(object->array, &texture))
        return NULL;
    if (x % (int)size != 0) {
        standin_fault(RULE_SURFACE_X, cudaErrorMisalignedAddress,
                      "was given x = %d, which is not a multiple of the %zu bytes that it moves", x,
                      size);
        return NULL;
    }

    int pitch = texture->width * texture->format->size;
    int inside_x = clamp(x, pitch - (int)size), inside_y = clamp(y, texture->height - 1);
    bool outside = inside_x != x || inside_y != y;
    if (outside && mode == cudaBoundaryModeTrap)
        standin_fault(RULE_OVERRUN, cudaErrorIllegalAddress,
                      "reached byte %d of row %d in a texture of %d rows of %d bytes", x, y,
                      texture->height, pitch);
    if (outside && mode != cudaBoundaryModeClamp)
        return NULL;
    standin_tally.surface_writes += writing;
    return texture->mapping->start + (ptrdiff_t)inside_y * pitch + inside_x;
}
