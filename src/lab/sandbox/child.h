// Runs a compiler or the runner in a work directory, confined as its sandbox says.
#pragma once

#include "temp_dir.h"

typedef struct SandboxCommand {
    const char *const *words; // the tools are at ../tools
    const void *input;
    size_t input_size;
    bool is_runner; // its result comes by CHANNEL rather than stdout, and it may write no file
    bool live;      // it prints straight to the user, and has all the time that it likes
    double seconds; // a runner's start at its first byte of result, since starting is not its doing
} SandboxCommand;

typedef struct SandboxResult {
    GString *result;
    GString *printed; // its beginning
    bool timed_out;
    int status;     // the exit status, or 128 + the signal
    double seconds; // as counted against the limit
} SandboxResult;

// Fails only if the program cannot be started, or swell is interrupted.
bool sandbox_run(const WorkDir *dir, const SandboxCommand *command, SandboxResult *outcome,
                 GError **error);

void sandbox_result_clear(SandboxResult *outcome);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(SandboxResult, sandbox_result_clear)
