// Times whatever an off-screen renderer is set up to draw.
#pragma once

#include "app/scene/offscreen.h"

double now_ms(void);

typedef struct Timer {
    Offscreen *offscreen;
    double seconds; // about how long one measurement may take
    double time;    // the scene's clock, which moves on with every frame
} Timer;

typedef struct Contender {
    SwellSettings settings;
    double ms;        // the median run's, per frame
    double spread_ms; // from the fastest run to the slowest
} Contender;

// Runs of frames back to back, as a program would make them, with one wait for the GPU after each.
// Two contenders take turns, so that a change in the machine's mood falls on both alike.
enum { MOST_CONTENDERS = 2 };
bool time_frames(Timer *timer, Contender *contenders, int count, SwellError *error);

// The rest need SwellSettings.time_stages. Its waits make the stages add up to more than a frame.
bool time_stages(Timer *timer, double stage_ms[SWELL_STAGE_COUNT], SwellError *error);

typedef struct Bandwidth {
    double kernel_ms, memset_ms; // for the scene's kernel alone; for a memset of its output
} Bandwidth;

bool time_bandwidth(Timer *timer, Bandwidth *result, SwellError *error);
