// A lab as its rubric.ini describes it. docs/teaching.md has the format.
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
    double points;
    SizeRange sizes[MAX_SIZES]; // visited in turn
    int size_count;
    int frames; // at each size
    Aspect aspect;
    bool tidy; // cleanup(), leaks and needless registering count too
} Test;

typedef struct Exercise {
    char *id; // LAB/NAME, as the comment in its file has it
    const char *name;
    char *starter; // the text of NAME.cu
    LabScene scene;
    Route route;
    bool resizes;
    Step shown; // the size in a window
    Test tests[MAX_TESTS];
    int test_count, rubric_line;
    double points;
    double elements; // vertices or pixels in all of its frames, at most
} Exercise;

enum { MAX_EXERCISES = 8 };

typedef struct Lab {
    char *name, *title;
    int minutes;
    double points;
    Exercise exercises[MAX_EXERCISES];
    int exercise_count;
} Lab;

// Reads the rubric and the starters of the lab in `folder`. `read_file` returns NULL for a missing
// file. The error names the rubric and the line. What a lab holds is never freed.
bool read_lab(Lab *lab, const char *folder, GBytes *(*read_file)(const char *path), GError **error);
