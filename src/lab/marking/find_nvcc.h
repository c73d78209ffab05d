// Finds the CUDA Toolkit for --gpu, by the same search as `make`: make/find-cuda.
#pragma once

#include <glib.h>
#include <stdbool.h>

// Starts a command with nvcc's path and the flags that it needs on this machine. If no toolkit
// works, the error says what is wrong with each.
bool add_nvcc(GStrvBuilder *command, GError **error);
