// The CUDA language for the host's C++ compiler. Like nvcc, swell includes it in every lab file.
#pragma once

// Bessel functions and their kin would be half of the time that a lab file takes to compile.
#define _GLIBCXX_BITS_SPECFUN_H

#include <assert.h>
#include <stdio.h>
#include <string.h>

#include "cuda_runtime_api.h"
#include "host_cuda.h"
#include "standin_kernels.h"

#define __CUDACC__ 1
#define __global__
#define __managed__
#define __shared__ thread_local // blocks run one at a time, so one copy serves them all
#define __launch_bounds__(...)
#define __syncthreads standin_barrier

struct dim3 {
    unsigned x, y, z;
    constexpr dim3(unsigned x = 1, unsigned y = 1, unsigned z = 1) : x(x), y(y), z(z)
    {
    }
    constexpr dim3(uint3 size) : x(size.x), y(size.y), z(size.z)
    {
    }
};

// Those of the thread that is running. launch.c sets them.
extern const uint3 threadIdx, blockIdx;
extern const dim3 blockDim, gridDim;
static const int warpSize = 32;

#include "standin_launch.h"

// ---- Device functions ---------------------------------------------------------------------------

template <class T>
void surf2Dwrite(T value, cudaSurfaceObject_t surface, int x, int y,
                 cudaSurfaceBoundaryMode mode = cudaBoundaryModeTrap)
{
    if (void *texel = standin_surface_address(surface, x, y, sizeof value, mode, true))
        memcpy(texel, &value, sizeof value);
}
template <class T>
T surf2Dread(cudaSurfaceObject_t surface, int x, int y,
             cudaSurfaceBoundaryMode mode = cudaBoundaryModeTrap)
{
    T value{};
    if (void *texel = standin_surface_address(surface, x, y, sizeof value, mode, false))
        memcpy(&value, texel, sizeof value);
    return value;
}
template <class T>
void surf2Dread(T *value, cudaSurfaceObject_t surface, int x, int y,
                cudaSurfaceBoundaryMode mode = cudaBoundaryModeTrap)
{
    *value = surf2Dread<T>(surface, x, y, mode);
}

inline void sincos(float x, float *sine, float *cosine)
{
    sincosf(x, sine, cosine);
}

// Hints to the cache, and what older tutorials multiply indices with.
#define __ldg(address) (*(address))
#define __stcs(address, ...) void(*(address) = __VA_ARGS__)
#define __mul24(a, b) (int(a) * int(b))
#define __umul24(a, b) (unsigned(a) * unsigned(b))

#define STANDIN_ATOMIC(name, result)                                                               \
    template <class T> T name(T *address, decltype(+*address) value)                               \
    {                                                                                              \
        T old = *address;                                                                          \
        *address = result;                                                                         \
        return old;                                                                                \
    }
STANDIN_ATOMIC(atomicAdd, old + value)
STANDIN_ATOMIC(atomicSub, old - value)
STANDIN_ATOMIC(atomicMin, min(old, value))
STANDIN_ATOMIC(atomicMax, max(old, value))
STANDIN_ATOMIC(atomicOr, old | value)
STANDIN_ATOMIC(atomicExch, value)

// ---- The runtime's C++ conveniences -------------------------------------------------------------

template <class T> cudaError_t cudaMalloc(T **pointer, size_t size)
{
    return cudaMalloc((void **)pointer, size);
}
template <class T> cudaError_t cudaMallocAsync(T **pointer, size_t size, cudaStream_t stream)
{
    return cudaMallocAsync((void **)pointer, size, stream);
}
template <class T>
cudaError_t cudaMallocPitch(T **pointer, size_t *pitch, size_t width, size_t height)
{
    return cudaMallocPitch((void **)pointer, pitch, width, height);
}
template <class T> cudaError_t cudaMallocManaged(T **pointer, size_t size, unsigned flags = 1)
{
    return cudaMallocManaged((void **)pointer, size, flags);
}
template <class T> cudaError_t cudaHostAlloc(T **pointer, size_t size, unsigned flags)
{
    return cudaHostAlloc((void **)pointer, size, flags);
}
template <class T> cudaError_t cudaMallocHost(T **pointer, size_t size, unsigned flags = 0)
{
    return cudaHostAlloc((void **)pointer, size, flags);
}
inline cudaError_t cudaEventCreate(cudaEvent_t *event, unsigned flags)
{
    return cudaEventCreateWithFlags(event, flags);
}

template <class T>
cudaError_t cudaMemcpyToSymbol(const T &symbol, const void *from, size_t size, size_t offset = 0,
                               cudaMemcpyKind = cudaMemcpyHostToDevice)
{
    return standin_copy_symbol((char *)&symbol + offset, from, size,
                               offset + size <= sizeof symbol);
}
template <class T>
cudaError_t cudaMemcpyToSymbolAsync(const T &symbol, const void *from, size_t size,
                                    size_t offset = 0, cudaMemcpyKind = cudaMemcpyHostToDevice,
                                    cudaStream_t = 0)
{
    return cudaMemcpyToSymbol(symbol, from, size, offset);
}
template <class T>
cudaError_t cudaMemcpyFromSymbol(void *to, const T &symbol, size_t size, size_t offset = 0,
                                 cudaMemcpyKind = cudaMemcpyDeviceToHost)
{
    return standin_copy_symbol(to, (char *)&symbol + offset, size, offset + size <= sizeof symbol);
}

template <class Kernel>
cudaError_t cudaOccupancyMaxPotentialBlockSize(int *least_grid, int *block, Kernel, size_t = 0,
                                               int limit = 0)
{
    *least_grid = 4;
    *block = limit > 0 && limit < 768 ? limit : 768;
    return cudaSuccess;
}
