// A user's kernel: its text, and what that has been compiled into.
#pragma once

#include "lib/base/code.h"

// Compiles the kernel for the current CUDA device or for the CPU, unless that has been done. The
// code lives as long as the kernel.
bool kernel_code(SwellKernel *kernel, bool for_gpu, Code *code, SwellError *error);

// Fails if running on the CPU has changed any of the kernel's global or static variables.
bool check_variables_unchanged(const SwellKernel *kernel, SwellError *error);
