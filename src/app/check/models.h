// The physics of the scenes whose elements see each other, written again in double precision.
#pragma once

#include "common/gl/readback.h"

typedef struct Body {
    double position[4], velocity[4];
} Body;

// The state before a step, and what the step is told.
typedef struct Snapshot {
    int width, height;
    const Float4 *buffer; // all positions, then all velocities
    double freq, amp, phase;
    double time; // already rounded to a float
    const SwellControls *controls;
} Snapshot;

double knob_in(const SwellControls *controls, const char *name); // NAN if there is none

Body body_in(const Snapshot *before, int index);

// Element `index` after the step. Particles are tested against every other one, with no cells.
typedef Body ModelStep(const Snapshot *before, int index);
ModelStep step_ripples, step_cloth, step_flock, step_balls, step_galaxy;
