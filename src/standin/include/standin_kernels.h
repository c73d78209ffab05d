// What kernels that were compiled for the host need from the stand-in.
#pragma once

#include <stdbool.h>

#include "driver_types.h"

#ifdef __cplusplus
extern "C" {
#endif
#pragma GCC visibility push(default)

typedef struct StandinIndex {
    unsigned x, y, z;
} StandinIndex;

typedef struct StandinLaunch {
    StandinIndex grid, block;
    cudaStream_t stream;
    bool has_barriers;
    const void *const *pointers; // one for each argument: NULL for those that are not pointers
    int argument_count;
    void (*run_thread)(void *closure);
    void *closure;
} StandinLaunch;

// Runs all threads, one after another, before it returns.
cudaError_t standin_launch(const StandinLaunch *launch);

// Lets the block's other threads catch up.
void standin_barrier(void);

// Where `size` bytes at byte `x` of row `y` lie, or NULL if they are to be left alone.
void *standin_surface_address(cudaSurfaceObject_t surface, int x, int y, size_t size,
                              enum cudaSurfaceBoundaryMode mode, bool writing);

// Copies to or from a __device__ or __constant__ variable, if it `fits`.
cudaError_t standin_copy_symbol(void *to, const void *from, size_t size, bool fits);

#pragma GCC visibility pop
#ifdef __cplusplus
}
#endif
