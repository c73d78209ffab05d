// Judges what OpenGL holds after one frame.
#pragma once

#include "catalogue.h"
#include "finding.h"

// Both are frame_bytes long, and aligned for floats.
Finding compare_frame(Subject subject, Aspect aspect, Step step, const void *held,
                      const void *expected);
