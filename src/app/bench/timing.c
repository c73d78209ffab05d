#include "timing.h"

#include <GL/glew.h>

#include "common/median.h"

enum { MOST_RUNS = 15, FEWEST_RUNS = 3, MOST_SAMPLES = 15 };

double now_ms(void)
{
    return (double)g_get_monotonic_time() / 1e3;
}

static double next_time(Timer *timer)
{
    return timer->time += 1 / options_fps(timer->offscreen->renderer.options);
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

// The first frame after a change of settings may have memory to make, so it does not count. In a
// very slow frame that is lost in the noise.
static bool take_turn(Timer *timer, Contender *contender, double *ms, SwellError *error)
{
    bool slow = contender->ms > 1e3 * timer->seconds;
    if (!renderer_apply(&timer->offscreen->renderer, &contender->settings, error) ||
        (!slow && !time_run(timer, 1, ms, error)))
        return false;
    int frames = timer->offscreen->renderer.options->frames;
    if (frames == 0)
        frames =
            contender->ms > 0 ? MAX((int)(1e3 * timer->seconds / MOST_RUNS / contender->ms), 1) : 1;
    return time_run(timer, frames, ms, error);
}

bool time_frames(Timer *timer, Contender *contenders, int count, SwellError *error)
{
    double ms[MOST_CONTENDERS][MOST_RUNS], started_ms = now_ms();
    int runs = 0;
    while (runs < FEWEST_RUNS ||
           (runs < MOST_RUNS && now_ms() - started_ms < 1500 * count * timer->seconds)) {
        for (int i = 0; i < count; i++) {
            if (!take_turn(timer, &contenders[i], &ms[i][runs], error))
                return false;
            contenders[i].ms = ms[i][runs]; // sizes its next run
        }
        runs++;
    }
    for (int i = 0; i < count; i++) {
        contenders[i].ms = median(ms[i], runs);
        contenders[i].spread_ms = ms[i][runs - 1] - ms[i][0];
    }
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
        SwellInfo info = swell_info(timer->offscreen->renderer.swell);
        for (int stage = 0; stage < SWELL_STAGE_COUNT; stage++)
            ms[stage][samples] = info.stage_ms[stage];
    }
    for (int stage = 0; stage < SWELL_STAGE_COUNT; stage++)
        stage_ms[stage] = median(ms[stage], samples);
    return true;
}

bool time_bandwidth(Timer *timer, Bandwidth *result, SwellError *error)
{
    Swell *swell = timer->offscreen->renderer.swell;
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
