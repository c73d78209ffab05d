// The file that --kernel names.
#pragma once

#include "app/options.h"

// Reads it, but does not compile it yet. It may be a pipe.
SwellKernel *read_kernel_file(const char *path, SwellError *error);

// Makes the mesh solid if the kernel paints it, unless --style says otherwise.
void show_kernels_picture(SwellView *view, const SwellSettings *settings, const Options *options);
