// What the machine's files share.
#pragma once

#include "machine.h"
#include "standin/include/cuda_gl_interop.h"
#include "standin/runtime/objects.h"

// Starts the definition of a function that the linker puts in the place of the stand-in's, which
// remains as real_NAME.
#define WRAP(name, ...)                                                                            \
    cudaError_t real_##name(__VA_ARGS__) __asm__("__real_" #name);                                 \
    cudaError_t wrapped_##name(__VA_ARGS__) __asm__("__wrap_" #name);                              \
    cudaError_t wrapped_##name(__VA_ARGS__)

// ---- failures.c ----

// Counts a call, and says whether it is to fail.
cudaError_t count_call(const char *name);

// For a call that frees something: ENTER lets it pass, and this gives what it should return.
cudaError_t released(cudaError_t status);

void reset_failures(void);

// ---- The rest ----

int current_device(void);

// Says whether there were any.
bool unload_all(void);
