// Judges what OpenGL holds after one frame.
#pragma once

#include "finding.h"
#include "lab/catalogue/catalogue.h"

// Both are frame_bytes long, and aligned for floats.
Finding compare_frame(LabScene scene, Aspect aspect, Step step, const void *held,
                      const void *expected);

// Joins what is wrong with a frame to what the runner suspected before sending it.
Finding add_cause(Finding symptom, const Finding *suspicion);

// Whether anything about one vertex or texel is wrong.
bool is_wrong_element(LabScene scene, Step step, const void *held, const void *expected,
                      size_t element);
