// The three routes by which a kernel's pixels reach a GL texture.
//
//     surface   register the texture; the kernel writes into its array through a surface object
//     array     register the texture; the kernel writes linear memory, and CUDA copies that over
//     pbo       register a pixel buffer; the kernel writes that, and OpenGL copies it over
#include "interop.h"

static bool takes(const Target *target, SwellRoute route)
{
    // Whoever wants a pointer cannot use a surface, but the same registration serves for an array.
    bool diverted = target->spec.route == SWELL_ROUTE_SURFACE && target->needs_pointer;
    return target_is_texture(target) &&
           route == (diverted ? SWELL_ROUTE_ARRAY : target->spec.route);
}

bool register_texture(Target *target, SwellError *error)
{
    if (takes(target, SWELL_ROUTE_PBO)) {
        glGenBuffers(1, &target->pixel_buffer);
        return allocate_gl_buffer(target->pixel_buffer, target->spec.bytes, error) &&
               register_buffer(target, target->pixel_buffer, error);
    }
    unsigned flags = takes(target, SWELL_ROUTE_SURFACE) ? cudaGraphicsRegisterFlagsSurfaceLoadStore
                                                        : cudaGraphicsRegisterFlagsNone;
    return TRY(cudaGraphicsGLRegisterImage, &target->resource, target->name, GL_TEXTURE_2D, flags);
}

static bool find_array(const Target *target, cudaArray_t *array, SwellError *error)
{
    return TRY(cudaGraphicsSubResourceGetMappedArray, array, target->resource, 0, 0);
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
        if (!TRY(cudaCreateSurfaceObject, &target->surface_object, &description))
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
    if (takes(target, SWELL_ROUTE_SURFACE))
        return find_surface(target, error);
    if (takes(target, SWELL_ROUTE_PBO))
        return find_pointer(target, error);
    return target_stage(target, error);
}

bool copy_to_array_if_routed(Target *target, SwellError *error)
{
    if (!takes(target, SWELL_ROUTE_ARRAY))
        return true;
    cudaArray_t array = NULL;
    size_t row_bytes = target_row_bytes(target); // the copy's width is in bytes, not texels
    return find_array(target, &array, error) &&
           TRY(cudaMemcpy2DToArrayAsync, array, 0, 0, target->staging, row_bytes, row_bytes,
               target->spec.height, cudaMemcpyDeviceToDevice, NULL);
}

void unpack_pixel_buffer_if_routed(const Target *target)
{
    if (takes(target, SWELL_ROUTE_PBO))
        target_upload_from_buffer(target, 0, target->spec.bytes, target->pixel_buffer, 0);
}

void release_surface(Target *target)
{
    if (!target->surface_array)
        return;
    QUIETLY(cudaStreamSynchronize, NULL); // a kernel may still be writing through it
    QUIETLY(cudaDestroySurfaceObject, target->surface_object);
    target->surface_array = NULL;
}
