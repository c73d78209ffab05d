// What the handouts ask for, in double precision.
#pragma once

#include <glib.h>

#include "lab/runner/protocol.h"

// Adds, as GBytes, what OpenGL should hold after each step of the test, laid out as the runner
// sends it. NaN stands for a value that rounding could rightly change, and that is not compared.
void add_reference_frames(GPtrArray *frames, LabScene scene, const TestCase *test_case);
