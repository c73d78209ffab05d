#include "jobs.h"

#include <math.h>
#include <sys/param.h>

#include "lib/draw/view_uniforms.h"

// The phase is taken while the time is still a double, so day 30 is as smooth as second 1.
static Moment moment_at(double time)
{
    double phase = fmod(time, 2 * M_PI);
    return (Moment){(float)time, (float)(phase < 0 ? phase + 2 * M_PI : phase)};
}

Job make_job(const SwellSettings *settings, int width, int height, double time,
             const Target *target)
{
    Moment moment = moment_at(time);
    Job job = {.params = {width, height, moment.time, moment.phase, settings->freq, settings->amp,
                          (float)SWELL_PARTICLE_STEP},
               .shape = launch_shape(width, height, settings->classic),
               .scalar = settings->classic,
               .slices = 1};
    if (target && target_is_texture(target)) {
        job.texels = target->pointer;
        job.surface = target->surface;
    } else if (target) {
        job.vertices = target->pointer;
    }
    return job;
}

// A launch over no rows makes the GPU turn from OpenGL to CUDA now, and not in the time measured.
bool start_timing(const Swell *swell, Stopwatch *stopwatch, SwellError *error)
{
    Job nothing = make_job(&swell->settings, 1, 0, 0, NULL);
    if (!processor_of(swell)->launch(&swell->modules[MODULE_SCENE], &nothing, error))
        return false;
    return processor_of(swell)->start_stopwatch(stopwatch, error);
}

// How many steps are due by `time`. The slack lets k / 60 seconds reach step 2k despite rounding.
static int64_t steps_due(const ParticleClock *clock, double time)
{
    return (int64_t)fmin((time - clock->start) / SWELL_PARTICLE_STEP + 1e-3, 0x1p62);
}

bool advance_particles(Swell *swell, const Job *job, double time, SwellError *error)
{
    ParticleClock *clock = &swell->particles;
    Job batch = *job;
    batch.seeding = !clock->seeded || time < clock->latest;
    if (batch.seeding)
        *clock = (ParticleClock){.start = time};
    clock->latest = time;

    int64_t due = steps_due(clock, time);
    double most = swell->settings.max_catch_up / SWELL_PARTICLE_STEP + 1e-3;
    if ((double)(due - clock->steps) > most)
        clock->steps = due - (int64_t)most;

    do {
        batch.steps = (int)MIN(due - clock->steps, MAX_STEPS_PER_LAUNCH);
        for (int i = 0; i < batch.steps; i++)
            batch.moments[i] =
                moment_at(clock->start + (double)++clock->steps * SWELL_PARTICLE_STEP);
        batch.nearest = clock->steps == due ? job->nearest : NULL;
        clock->seeded = processor_of(swell)->launch(&swell->modules[MODULE_SCENE], &batch, error);
        batch.seeding = false;
    } while (clock->seeded && clock->steps < due);
    return clock->seeded;
}
