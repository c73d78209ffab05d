#include "timing.h"

#include <GL/glew.h>
#include <stdlib.h>

enum { MOST_RUNS = 7, FEWEST_RUNS = 3, MOST_SAMPLES = 15 };

static double now_ms(void)
{
    return (double)g_get_monotonic_time() / 1e3;
}

static int compare_doubles(const void *a, const void *b)
{
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

// Leaves the values sorted.
static double median(double *values, int count)
{
    qsort(values, count, sizeof *values, compare_doubles);
    return values[count / 2];
}

static double next_time(Timer *timer)
{
    double fps = timer->offscreen->stage.options->fps;
    return timer->time += 1 / (fps > 0 ? fps : DEFAULT_FPS);
}

static bool time_run(Timer *timer, int frames, double *ms_per_frame, SwellError *error)
{
    double start = now_ms();
    for (int i = 0; i < frames; i++)
        if (!offscreen_draw(timer->offscreen, next_time(timer), error))
            return false;
    glFinish();
    *ms_per_frame = (now_ms() - start) / frames;
    return true;
}

// The caller has drawn a frame already, so shaders are compiled and memory is made.
bool time_frames(Timer *timer, FrameTime *result, SwellError *error)
{
    double warm_up_ms = 0, ms[MOST_RUNS];
    if (!time_run(timer, 1, &warm_up_ms, error))
        return false;
    double affordable = 1e3 * timer->seconds / MAX(warm_up_ms, 0.01);
    int runs = affordable < MOST_RUNS ? FEWEST_RUNS : MOST_RUNS;
    int frames = timer->offscreen->stage.options->frames;
    if (frames == 0)
        frames = MAX((int)affordable / runs, 1);

    for (int run = 0; run < runs; run++)
        if (!time_run(timer, frames, &ms[run], error))
            return false;
    result->ms = median(ms, runs);
    result->spread_ms = ms[runs - 1] - ms[0];
    return true;
}

static bool wants_more(const Timer *timer, int samples, double started_ms)
{
    return samples == 0 ||
           (samples < MOST_SAMPLES && now_ms() - started_ms < 1e3 * timer->seconds / 3);
}

bool time_stages(Timer *timer, double stage_ms[SWELL_STAGE_COUNT], SwellError *error)
{
    double ms[SWELL_STAGE_COUNT][MOST_SAMPLES];
    int samples = 0;
    for (double started = now_ms(); wants_more(timer, samples, started); samples++) {
        if (!offscreen_draw(timer->offscreen, next_time(timer), error))
            return false;
        SwellInfo info = swell_info(timer->offscreen->stage.swell);
        for (int stage = 0; stage < SWELL_STAGE_COUNT; stage++)
            ms[stage][samples] = info.stage_ms[stage];
    }
    for (int stage = 0; stage < SWELL_STAGE_COUNT; stage++)
        stage_ms[stage] = median(ms[stage], samples);
    return true;
}

bool time_bandwidth(Timer *timer, Bandwidth *result, SwellError *error)
{
    Swell *swell = timer->offscreen->stage.swell;
    double ms[MOST_SAMPLES];
    int samples = 0;
    for (double started = now_ms(); wants_more(timer, samples, started); samples++) {
        if (!swell_fill(swell, next_time(timer), error))
            return false;
        ms[samples] = swell_info(swell).stage_ms[SWELL_STAGE_KERNEL];
    }
    result->kernel_ms = median(ms, samples);
    for (int i = 0; i < samples; i++)
        if (!swell_time_memset(swell, &ms[i], error))
            return false;
    result->memset_ms = median(ms, samples);
    return true;
}
