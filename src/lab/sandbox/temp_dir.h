// The temporary folder in which lab files are compiled and run:
//
//     tools/      the runner and the headers, unpacked once
//     job-N/      one file's text and programs
#pragma once

#include <glib.h>
#include <stdbool.h>

typedef enum Confinement {
    CONFINE_NOT,     // the user's own code
    CONFINE_LIMITS,  // others' code, where the machine itself is disposable
    CONFINE_SANDBOX, // others' code, in bubblewrap
} Confinement;

typedef struct Workshop {
    char *folder;
    Confinement confinement;
    bool on_gpu;
    int jobs_made;
} Workshop;

// NULL, with a message, if it cannot be made. While it is open, a signal to end the program stops
// its children instead, and takes effect on closing.
Workshop *workshop_open(Confinement confinement, bool on_gpu);
void workshop_close(Workshop *workshop);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Workshop, workshop_close)

bool workshop_interrupted(void);

// With nothing but limits to confine it, a child of root runs as this user and group.
enum { NOBODY = 65534 };
bool workshop_uses_nobody(const Workshop *workshop);

typedef struct Job {
    const Workshop *workshop;
    char *folder;
} Job;

// Safe on any thread.
Job *job_open(Workshop *workshop, GError **error);
void job_close(Job *job);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Job, job_close)

bool job_write(const Job *job, const char *name, const void *bytes, size_t size, GError **error);
