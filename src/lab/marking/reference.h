// What the handouts ask for, in double precision.
#pragma once

#include <glib.h>

#include "lab/runner/protocol.h"

// What OpenGL should hold after each step of the test, laid out as the runner sends it: an array
// of GBytes. NaN stands for a value that rounding could rightly change, and that is not compared.
GPtrArray *expected_frames(LabScene scene, const TestCase *test_case);
