// The divide between host and device. To the host's compiler, __global__ and __device__ mean
// nothing, so what they mark is read from the text.
#pragma once

#include "finding.h"
#include "lab/catalogue/lab_file.h"

// Finds a function used on the wrong side, as nvcc would. It knows only the host functions outside
// classes and namespaces, and finds nothing where macros or conditionals could mislead it.
Finding check_spaces(const LabFile *source);

// Whether it may have variables that belong to the device.
bool has_device_variables(const LabFile *source);
