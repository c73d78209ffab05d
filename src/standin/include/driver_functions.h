// Makers of the runtime's small structs.
#pragma once

#include "driver_types.h"

static inline struct cudaExtent make_cudaExtent(size_t width, size_t height, size_t depth)
{
    struct cudaExtent extent = {width, height, depth};
    return extent;
}

static inline struct cudaPos make_cudaPos(size_t x, size_t y, size_t z)
{
    struct cudaPos position = {x, y, z};
    return position;
}

static inline struct cudaPitchedPtr make_cudaPitchedPtr(void *start, size_t pitch, size_t width,
                                                        size_t height)
{
    struct cudaPitchedPtr memory = {start, pitch, width, height};
    return memory;
}
