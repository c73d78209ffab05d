// The CUDA runtime as the library needs it: the stand-in's calls, and those that no lab makes.
#pragma once

#include "standin/include/cuda_runtime_api.h"

#define cudaHostRegisterDefault 0

cudaError_t cudaHostRegister(void *memory, size_t size, unsigned flags);
cudaError_t cudaHostUnregister(void *memory);
