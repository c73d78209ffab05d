// What the files that call CUDA share.
//
// All work goes into the default stream. Map and unmap order OpenGL's work against the stream that
// they are given, so with one stream for everything nobody ever has to wait.
#pragma once

#include <GL/glew.h> // before CUDA's header, which would bring in plain gl.h

#include <cuda_gl_interop.h>
#include <cuda_runtime_api.h>

#include "lib/base/error.h"

// True if the call succeeds. Otherwise it describes the failure in *error.
#define CHECKED(error, function, ...) cuda_succeeded(function(__VA_ARGS__), #function, error)
bool cuda_succeeded(cudaError_t status, const char *function, SwellError *error);

// For tidying up, where nothing could be done about a failure.
#define QUIETLY(function, ...) cuda_succeeded(function(__VA_ARGS__), #function, NULL)

// Makes current the GPU that drives OpenGL, or failing that CUDA's default, and makes sure that it
// can run our kernels. The name is for messages.
bool select_gpu(int *device, SwellCudaDevice *description, SwellError *error);
