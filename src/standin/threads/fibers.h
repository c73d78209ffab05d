// Fibers: stacks between which one of the CPU's threads can switch in a few nanoseconds.
#pragma once

#include <stdbool.h>

// For __builtin_setjmp, which unlike swapcontext makes no system call.
typedef void *JumpBuffer[5];

typedef struct Fiber {
    JumpBuffer resume;
    char *stack_top;
    bool is_stale; // it was left in the middle of its work, and must be started again
} Fiber;

// Makes a fiber, or resets one, so that the next switch to it calls `main`, which must not return.
void standin_start_fiber(Fiber *fiber, void (*main)(void));

// Returns when something switches back to `from`.
void standin_switch(Fiber *from, Fiber *to);

_Noreturn void standin_jump(JumpBuffer buffer);
