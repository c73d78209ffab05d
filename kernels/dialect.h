// Lets one kernel file mean the same to nvcc, to NVRTC and to the host's C++ compiler.
#pragma once

#if defined(__CUDACC_RTC__) // NVRTC: CUDA with no system headers

#define M_PI 3.14159265358979323846

#elif defined(__CUDACC__) // nvcc

#include <math.h>
#include <stdint.h>

#else // the host: system headers with no CUDA

#include "host_cuda.h"

#endif
