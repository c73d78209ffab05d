// The labs that are built into the program.
#pragma once

#include "rubric.h"

// All of them, in order. A bad rubric ends the program, with its file and line.
const GPtrArray *all_labs(void);

// By its name, its number, or its name without the number. NULL if there is none.
const Lab *find_lab(const char *name);
const Exercise *find_exercise(const char *id);
