// Marks one file: compiles it, runs each of its rubric's tests, and judges what comes back.
#pragma once

#include "finding.h"
#include "lab/catalogue/lab_file.h"
#include "lab/sandbox/temp_dir.h"

typedef enum TestStatus {
    TEST_FAILED,
    TEST_PASSED,
    TEST_UNJUDGED, // it did not pass, and the stand-in may be to blame
} TestStatus;

typedef struct Mark {
    TestStatus status;
    Finding finding;
    Step step;               // at which it was found, or the last
    GBytes *held, *expected; // at that step; `held` is NULL if the program did not get that far
} Mark;

typedef struct Marking {
    const LabFile *source;
    guint32 seed;
    bool on_gpu;
    Mark marks[MAX_TESTS];  // one for each of the exercise's tests
    double score, unjudged; // in points
    GPtrArray *notes;       // sentences on what the stand-in cannot tell
    char *printed;          // the beginning of what the program printed
} Marking;

// The source must name an exercise. NULL only for what is not its fault. Safe on any thread.
Marking *mark_source(Sandbox *sandbox, const LabFile *source, guint32 seed, GError **error);
void marking_free(Marking *marking);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Marking, marking_free)

// The sizes and times of a test. Sizes from a range are odd, so that no block divides them, and
// are not square, so that swapping x and y shows.
TestCase make_test_case(const Test *test, GRand *random);
