// From a time on the clock to what the kernels are told.
#pragma once

#include "instance.h"

// A job over width by height elements, writing to a mapped target if there is one.
Job make_job(const SwellSettings *settings, int width, int height, double time,
             const Target *target);

bool start_timing(const Swell *swell, Stopwatch *stopwatch, SwellError *error);

// Brings the particles up to `time`. Only the last launch draws them, if the job asks for that.
bool advance_particles(Swell *swell, const Job *job, double time, SwellError *error);
