// How the stand-in tells the program that hosts it what went wrong, and what was done.
#pragma once

#include <stddef.h>

#include "rules.h"

// The calls that led somewhere, innermost first. Each address lies within its instruction.
typedef struct StandinTrace {
    int depth;
    void *addresses[24];
} StandinTrace;

typedef struct StandinFault {
    Rule rule;
    char detail[240];
    StandinTrace trace;
} StandinFault;

typedef void StandinHandler(const StandinFault *fault);
void standin_set_handler(StandinHandler *handler);

StandinTrace standin_trace(void);

// Passes a fault to the handler. With no trace, it is the caller's.
void standin_report(Rule rule, const StandinTrace *trace, const char *format, ...)
    __attribute__((format(printf, 3, 4)));

// The same from a signal handler, for the instruction that the signal interrupted.
void standin_report_signal(Rule rule, const char *detail);

// What has been done since the host last set this to zero.
typedef struct StandinTally {
    int launches, registrations, buffer_maps, array_copies, unpacks;
    size_t surface_writes, most_threads; // in one launch
    size_t host_bytes, largest_copy;     // between the host and CUDA's or OpenGL's memory
    const char *largest_copy_call;
    StandinTrace largest_copy_trace, registration_trace;
} StandinTally;

extern StandinTally standin_tally;

void standin_count_host_copy(const char *call, size_t size);
