// A user's kernel: its text, and what that has been compiled into.
#pragma once

#include "kernel_features.h"
#include "lib/base/code.h"

// Compiles the kernel for the current CUDA device or for the CPU, unless that has been done. The
// code lives as long as the kernel.
bool kernel_code(SwellKernel *kernel, bool for_gpu, Code *code, SwellError *error);

// Fails if running on the CPU has changed any of the kernel's global or static variables.
bool check_variables_unchanged(const SwellKernel *kernel, SwellError *error);

// Whether the kernel, which may be NULL, runs instead of that scene's own.
bool kernel_replaces(const SwellKernel *kernel, SwellScene scene);

// Of the kernel if it runs instead of the scene's own, and otherwise of that.
const KernelFeatures *features_of(const SwellKernel *kernel, SwellScene scene);
