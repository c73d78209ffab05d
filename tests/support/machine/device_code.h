// Comes before a kernel, so that the host's C++ compiler takes the side that nvcc would take.
#pragma once

#include "src/standin/include/cuda_runtime.h"

#define __CUDA_ARCH__ 900
#define __grid_constant__
#define __ldcs __ldg
#define __ldcg __ldg
