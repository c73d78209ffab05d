// The GLSL programs, each compiled when it is first used.
#pragma once

#include <GL/glew.h>

#include "swell.h"

typedef enum Program {
    PROGRAM_POINTS,
    PROGRAM_BEADS,
    PROGRAM_WIRE,
    PROGRAM_SOLID,
    PROGRAM_SOLID_TEXTURED,
    PROGRAM_DENSE,
    PROGRAM_DENSE_TEXTURED,
    PROGRAM_COUNT
} Program;

typedef struct Programs {
    GLuint names[PROGRAM_COUNT];
} Programs;

bool use_program(Programs *programs, Program program, SwellError *error);
void release_programs(Programs *programs);
