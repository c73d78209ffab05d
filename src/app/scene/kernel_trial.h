// Compiles a user's kernel and runs it once in a child process, with a time limit, so that one that
// crashes or never returns costs nothing but a message. The child is this program again.
#pragma once

#include <gio/gio.h>

#include "swell.h"

#define TRIAL_COMMAND "--try-kernel"

// The child's main(), for when argv[1] is TRIAL_COMMAND.
int run_kernel_trial(int argc, char **argv);

// Starts a child, which gets CUDA ready if the path needs it, and waits to be given a kernel.
GSubprocess *kernel_trial_start(const char *name, SwellPath path, SwellError *error);

// What to write to its stdin. The settings' path must not be auto.
GBytes *kernel_trial_request(const SwellSettings *settings, double time);

// Once the child has ended: says what went wrong, or gives the kernel the code that passed.
bool kernel_trial_judge(GSubprocess *child, GBytes *reply, const char *name, SwellKernel *kernel,
                        SwellError *error);

// All three, waiting for the child.
bool try_kernel(const char *name, const SwellSettings *settings, double time, SwellError *error);
