// What a simulation keeps from one call to the next.
#pragma once

#include "lib/paths/processor.h"

typedef struct Simulation {
    // The caller sets these.
    const Processor *processor;
    const Module *scene;
    double longest_step; // in seconds; a step that would take longer is refused

    float reach; // at the last step, or 0 if the scene has none

    Module sort;
    StepReport *report;
    void *memory;
    size_t bytes;
    int sorted_count; // how many particles the memory holds a finished sort of, or 0
} Simulation;
