// The way in to every CUDA call, and the way out for its errors.
#pragma once

#include "standin/faults.h"
#include "standin/include/cuda_runtime_api.h"

// Every CUDA call that can fail starts with ENTER. It keeps the host's other threads out until the
// function returns, and passes through standin_enter, which a test can wrap to make any call fail.
#define ENTER() ENTER_AS(__func__)
#define ENTER_AS(call)                                                                             \
    LOCK_UNTIL_RETURN();                                                                           \
    TRY(standin_enter(call))
#define LOCK_UNTIL_RETURN()                                                                        \
    __attribute__((cleanup(standin_unlock), unused)) const int lock = standin_lock()

// Returns the error, if there is one.
#define TRY(call)                                                                                  \
    do {                                                                                           \
        cudaError_t tried = (call);                                                                \
        if (tried != cudaSuccess)                                                                  \
            return tried;                                                                          \
    } while (0)

int standin_lock(void);
void standin_unlock(const int *depth);

cudaError_t standin_enter(const char *call);
extern const char *standin_call; // the one entered last

// Fails the call. A refusal is nobody's mistake; a fault is, and its text follows the call's name.
cudaError_t standin_refuse(cudaError_t error);
cudaError_t standin_fault(Rule rule, cudaError_t error, const char *format, ...)
    __attribute__((format(printf, 3, 4)));

// Fails the call unless the pointer to its result is there.
cudaError_t standin_need(const void *pointer);

// Reports a call that still works, but is deprecated.
void standin_deprecated(const char *instead);

// As on a GPU, a kernel's error comes out later, when the host waits or asks. True for the first
// of a launch, so that a million threads need not all report it. Any thread may call it.
bool standin_fail_kernel(cudaError_t error);
cudaError_t standin_take_kernel_error(void);

// The refusals that cudaGetLastError has not been asked about.
typedef struct Refusal {
    const char *call;
    cudaError_t error;
    StandinTrace trace;
} Refusal;

bool standin_take_refusal(Refusal *refusal);
