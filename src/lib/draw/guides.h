// A floor, axes and lines along the rows, which make the order of a few points plain.
#pragma once

#include <GL/glew.h>

#include "kernels/wrapper/job.h"

// PROGRAM_GUIDES must be current, with attribute 0 at the first vertex and 1 at the second.
void draw_guides(GLuint program, const View *view);
