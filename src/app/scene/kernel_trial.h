// Compiles a user's kernel and runs it in a child process, with a time limit, so that one that
// crashes or never returns costs nothing but a message. The child is this program again.
#pragma once

#include <gio/gio.h>

#include "swell.h"

#define TRIAL_COMMAND "--try-kernel"

// The child's main(), for when argv[1] is TRIAL_COMMAND.
int run_kernel_trial(int argc, char **argv);

// Says what went wrong, or gives the kernel the code that passed. The settings' path must not be
// auto. It ends early if the thread's current GCancellable, or should_end_trials, says so.
bool try_kernel(const char *name, const SwellSettings *settings, double time, SwellError *error);
extern bool (*should_end_trials)(void); // may be NULL
