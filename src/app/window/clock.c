#include "clock.h"

#include <math.h>

#define SLOWEST (1.0 / 64)
#define FASTEST 16.0

static void count_frame(Clock *clock, gint64 now)
{
    double seconds = (double)(now - clock->counting_since) / G_USEC_PER_SEC;
    clock->frames_counted++;
    if (seconds >= (clock->frame_rate > 0 ? 0.5 : 0.1)) {
        clock->frame_rate = clock->frames_counted / seconds;
        clock->counting_since = now;
        clock->frames_counted = 0;
    }
}

double clock_tick(Clock *clock, gint64 now, double longest)
{
    double seconds = 0;
    if (clock->last_tick) {
        seconds = (double)(now - clock->last_tick) / G_USEC_PER_SEC;
        count_frame(clock, now);
    } else {
        clock->counting_since = now;
    }
    clock->last_tick = now;
    if (!clock->paused)
        clock->time += fmin(seconds, longest) * clock->speed;
    return seconds;
}

void clock_rest(Clock *clock)
{
    clock->last_tick = 0;
    clock->frame_rate = 0;
    clock->frames_counted = 0;
}

void clock_scale_speed(Clock *clock, double factor)
{
    clock->speed = CLAMP(clock->speed * factor, SLOWEST, FASTEST);
}
