// Runs a compiler or the runner in a job's folder, confined as its workshop says.
#pragma once

#include "temp_dir.h"

typedef struct Errand {
    const char *const *words; // the tools are at ../tools
    const void *input;
    size_t input_size;
    bool is_runner; // its result comes by CHANNEL rather than stdout, and it may write no file
    bool live;      // it prints straight to the user, and has all the time that it likes
    double seconds; // a runner's start at its first byte of result, since starting is not its doing
} Errand;

typedef struct Outcome {
    GString *result;
    GString *printed; // its beginning
    bool timed_out;
    int status;     // the exit status, or 128 + the signal
    double seconds; // as counted against the limit
} Outcome;

// Fails only if the program cannot be started, or swell is interrupted.
bool run_errand(const Job *job, const Errand *errand, Outcome *outcome, GError **error);

void outcome_clear(Outcome *outcome);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Outcome, outcome_clear)
