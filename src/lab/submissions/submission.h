// One student's work for a lab: a file, a folder or a zip, sorted into the lab's exercises.
#pragma once

#include "lab/marking/marking.h"

typedef struct Submission {
    const Lab *lab;
    const char *path;
    LabFile *sources[MAX_EXERCISES]; // NULL for an exercise with no file
    Marking *markings[MAX_EXERCISES];
    GString *remarks; // lines on files that were passed over
    bool ambiguous;   // one of them may have been the real answer
} Submission;

// It cannot fail: what goes wrong is in the remarks.
Submission *submission_read(const Lab *lab, const char *path);
void submission_free(Submission *submission);
