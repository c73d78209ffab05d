// The two routes by which a kernel's pixels reach a registered texture.
//
//     surface   the kernel writes into the texture's array, through a surface object
//     array     the kernel writes linear memory, and CUDA copies that into the array
#include "interop_texture.h"

#include "gpu.h"

bool register_texture(Target *target, SwellError *error)
{
    unsigned flags = target->spec.route == SWELL_ROUTE_SURFACE
                         ? cudaGraphicsRegisterFlagsSurfaceLoadStore
                         : cudaGraphicsRegisterFlagsNone;
    return CHECKED(error, cudaGraphicsGLRegisterImage, &target->resource, target->name,
                   GL_TEXTURE_2D, flags);
}

static bool find_array(const Target *target, cudaArray_t *array, SwellError *error)
{
    return CHECKED(error, cudaGraphicsSubResourceGetMappedArray, array, target->resource, 0, 0);
}

// A surface object is good for one array only, and any map may bring another.
static bool find_surface(Target *target, SwellError *error)
{
    cudaArray_t array = NULL;
    if (!find_array(target, &array, error))
        return false;
    if (array != target->surface_array) {
        release_surface(target);
        struct cudaResourceDesc description = {.resType = cudaResourceTypeArray,
                                               .res.array.array = array};
        if (!CHECKED(error, cudaCreateSurfaceObject, &target->surface_object, &description))
            return false;
        target->surface_array = array;
    }
    target->surface = target->surface_object;
    return true;
}

bool find_texels(Target *target, SwellError *error)
{
    target->pointer = NULL;
    target->surface = 0;
    if (target->spec.route == SWELL_ROUTE_SURFACE && !target->needs_pointer)
        return find_surface(target, error);
    return target_stage(target, error);
}

bool deliver_texels(Target *target, SwellError *error)
{
    if (target->surface) // they are there already
        return true;
    cudaArray_t array = NULL;
    if (!find_array(target, &array, error))
        return false;
    size_t row_bytes = target_row_bytes(target); // the copy's width is in bytes, not texels
    return CHECKED(error, cudaMemcpy2DToArrayAsync, array, 0, 0, target->staging, row_bytes,
                   row_bytes, target->spec.height, cudaMemcpyDeviceToDevice, NULL);
}

void release_surface(Target *target)
{
    if (!target->surface_array)
        return;
    QUIETLY(cudaStreamSynchronize, NULL); // a kernel may still be writing through it
    QUIETLY(cudaDestroySurfaceObject, target->surface_object);
    target->surface_array = NULL;
}
