// From a time on the clock to what the kernels are told.
#pragma once

#include "instance.h"

// The phase is taken while the time is still a double, so day 30 is as smooth as second 1.
Moment moment_at(double time);

// A job over width by height elements, writing to a mapped target if there is one.
Job make_job(const SwellSettings *settings, int width, int height, double time,
             const Target *target);

// The same for the pixel() that paints a mesh.
Job make_picture_job(const SwellSettings *settings, int width, int height, double time,
                     const Target *target);

bool start_timing(const Swell *swell, Stopwatch *stopwatch, SwellError *error);

// Whether the scene's elements see each other, so that src/lib/neighbours steps them.
bool sees_others(const Swell *swell);

// After a change of settings: makes or frees the memory for that, and refuses what is too slow.
bool prepare_simulation(Swell *swell, SwellError *error);

// Brings the particles up to `time`. Only the last launch draws them, if the job asks for that.
bool advance_particles(Swell *swell, const Job *job, double time, SwellError *error);
