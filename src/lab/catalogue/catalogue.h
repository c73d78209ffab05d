// The labs, read from the rubrics that are built into the program. See docs/teaching.md.
#pragma once

#include <glib.h>

#include "lab/runner/protocol.h"

// What a test compares with the reference.
typedef enum Aspect {
    ASPECT_ALL,
    ASPECT_NO_HEIGHT, // x, z and w: all but the height
    ASPECT_POSITIONS, // and not the texture coordinates
    ASPECT_UVS,
    ASPECT_SEAM, // the positions, and that the seam closes exactly
    ASPECT_POLES,
} Aspect;

typedef struct SizeRange {
    int least_width, most_width, least_height, most_height;
} SizeRange;

enum { MAX_SIZES = 8 };

typedef struct Test {
    char *name;
    int points;
    SizeRange sizes[MAX_SIZES]; // visited in turn
    int size_count;
    int frames; // at each size
    Aspect aspect;
    bool tidy; // cleanup(), leaks and needless registering count too
} Test;

typedef struct Exercise {
    char *id;         // LAB/NAME, as the comment in its file has it
    const char *name; // its starter is NAME.cu
    LabScene scene;
    Route route;
    bool resizes;
    Step shown; // the size in a window
    Test tests[MAX_TESTS];
    int test_count, points;
} Exercise;

enum { MAX_EXERCISES = 8 };

typedef struct Lab {
    char *name, *title;
    int minutes, points;
    Exercise exercises[MAX_EXERCISES];
    int exercise_count;
} Lab;

// All of them, in order.
const GPtrArray *all_labs(void);

// By its name, its number, or its name without the number. NULL if there is none.
const Lab *find_lab(const char *name);
const Exercise *find_exercise(const char *id);
