// What the machine's files share.
#pragma once

#include "machine.h"
#include "standin/runtime/internal.h"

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

// What a kernel's fault does.
void end_cuda(void);
void reset_failures(void);

// ---- The rest ----

int current_device(void);
void leave_kernel_if_running(void); // by a long jump
void watch_more_gl(void);

// Each says whether there was any.
bool unload_all(void);
bool unpin_all(void);
