// The CUDA runtime and, in a .cu file, the CUDA language. As with nvcc, every .cu file has it.
#pragma once

#define __CUDA_RUNTIME_H__ // NOLINT(bugprone-reserved-identifier): other headers look for it

#include "cuda_runtime_api.h"
#include "runtime_overloads.h"
#include "vector_functions.h"

#ifdef __CUDACC__
#include "device_c_library.h"

#include "device_atomics.h"
#include "device_intrinsics.h"
#include "device_maths.h"
#include "device_warps.h"
#include "texture_functions.h"

// clang turns <<<grid, block, shared_bytes, stream>>> into a call of this.
// NOLINTNEXTLINE(bugprone-reserved-identifier)
extern "C" unsigned __cudaPushCallConfiguration(dim3 grid, dim3 block, size_t shared_bytes = 0,
                                                cudaStream_t stream = 0);
#endif
