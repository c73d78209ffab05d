// Tells the user of each broken rule once, and counts its repeats.
#pragma once

#include <stdnoreturn.h>

#include "run_record.h"
#include "standin/faults.h"

extern RunRecord *standin_record;

// The stand-in's handler of faults.
void standin_note_finding(const StandinFault *fault);

// For what is only untidy, and does not change the exit status.
void standin_advise(Rule rule, const StandinTrace *trace, const char *format, ...)
    __attribute__((format(printf, 3, 4)));

// Reports the failed CUDA calls whose result went nowhere, unless cudaGetLastError has fetched it.
void standin_report_unchecked_errors(void);

int standin_broken_rules(void);

// Prints the counts, once.
void standin_sum_up(void);

// With 1 if a rule was broken. None of the program's own exit handlers runs.
noreturn void standin_end_process(int status);
