// The four calls of CUDA's driver API with which swell loads and launches kernels. The runtime API
// can do that only from CUDA 12.8 on. The driver numbers its errors as the runtime does.
#pragma once

#include <cuda_runtime_api.h>

struct CUmod_st;
struct CUfunc_st;

// The image is a fatbin, a cubin or PTX. A module belongs to the device that is current.
cudaError_t cuModuleLoadData(struct CUmod_st **module, const void *image);
cudaError_t cuModuleUnload(struct CUmod_st *module);
cudaError_t cuModuleGetFunction(struct CUfunc_st **kernel, struct CUmod_st *module,
                                const char *name);
cudaError_t cuLaunchKernel(struct CUfunc_st *kernel, unsigned grid_x, unsigned grid_y,
                           unsigned grid_z, unsigned block_x, unsigned block_y, unsigned block_z,
                           unsigned shared_bytes, cudaStream_t stream, void **arguments,
                           void **extra);
