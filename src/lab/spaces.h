// Finds functions used on the wrong side of the divide between host and device. nvcc refuses them,
// but to the host's compiler __global__ and __device__ mean nothing.
#pragma once

#include "finding.h"
#include "source.h"

// It knows only the host functions outside classes and namespaces, and finds nothing where macros
// or conditionals could mislead it.
Finding check_spaces(const Source *source);
