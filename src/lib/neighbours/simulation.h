// Steps particles that see each other. It knows nothing of OpenGL: before and after each call the
// whole state is in the job's buffer, with element y * width + x at that index. So its own memory
// can be dropped at any time.
#pragma once

#include "simulation_data.h"

// Makes the memory for the job's size, and refuses a size that cannot work.
bool simulation_prepare(Simulation *simulation, const Job *job, SwellError *error);

// It fails if the first step would find no proper reach.
bool simulation_seed(Simulation *simulation, const Job *job, Moment first_step, SwellError *error);

// Takes one step to each moment: at most MAX_STEPS_PER_BATCH. After a failure, seed again.
bool simulation_step(Simulation *simulation, const Job *job, const Moment *moments, int steps,
                     SwellError *error);

void simulation_release(Simulation *simulation);
