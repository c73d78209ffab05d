// A run of steps, and what the three forms of step share.
#pragma once

#include "simulation_data.h"

typedef struct Batch {
    Simulation *simulation;
    Job job; // for the next launch
    const Moment *moments;
    int steps;
    int lanes;         // of the processor
    StepReport report; // as last read
    SwellError *error;
} Batch;

Batch make_batch(Simulation *simulation, const Job *job, const Moment *moments, int steps,
                 SwellError *error);

// Has the next launches work on this step of the batch.
void select_step(Batch *batch, int step);

size_t state_bytes(const Batch *batch); // of all particles

// Keeps the simulation's memory if it has this size, and otherwise makes it anew.
bool reserve_memory(Batch *batch, size_t bytes);

// Waits for the launches so far.
bool read_report(Batch *batch);

bool launch_blocks(Batch *batch, Pass pass, int blocks);
bool launch_particles(Batch *batch, Pass pass, int first, int end);

// About how long the processor needs for this many calls of a simple meet().
double seconds_for_pairs(const Batch *batch, double pairs);

// A desktop resets a GPU whose launch takes two seconds. Longer work than this is cut into slices.
#define SLICE_SECONDS 0.04

// Launches a pass over all particles, in as many slices as `seconds` of work needs. It gives up if
// the clock shows that the pass is far slower than any step may be.
bool launch_in_slices(Batch *batch, Pass pass, double seconds);

// Fails, with the estimate, if a step may not take this long.
bool check_step_time(const Batch *batch, double seconds);
