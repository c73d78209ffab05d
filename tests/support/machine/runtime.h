// The CUDA runtime as the library needs it: the stand-in's calls, and those that no lab makes.
#pragma once

#include "standin/include/cuda_runtime_api.h"

#define cudaHostRegisterDefault 0

typedef struct dim3 {
    unsigned x, y, z;
} dim3;

typedef struct CUlib_st *cudaLibrary_t;
typedef struct CUkern_st *cudaKernel_t;

struct cudaFuncAttributes {
    int maxThreadsPerBlock;
};

cudaError_t cudaLibraryLoadData(cudaLibrary_t *library, const void *image, void *jit_options,
                                void **jit_values, unsigned jit_count, void *options, void **values,
                                unsigned count);
cudaError_t cudaLibraryGetKernel(cudaKernel_t *kernel, cudaLibrary_t library, const char *name);
cudaError_t cudaLibraryUnload(cudaLibrary_t library);
cudaError_t cudaFuncGetAttributes(struct cudaFuncAttributes *attributes, const void *kernel);
cudaError_t cudaLaunchKernel(const void *kernel, dim3 grid, dim3 block, void **arguments,
                             size_t shared_bytes, cudaStream_t stream);

cudaError_t cudaHostRegister(void *memory, size_t size, unsigned flags);
cudaError_t cudaHostUnregister(void *memory);
