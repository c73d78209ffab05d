// Tries things in a child process, since a broken driver can crash or hang whoever calls it.
#pragma once

#include "facts.h"

// Runs `probe` in a child, whose changes to *facts come back even if it dies. A trial that kills
// it, or is running when its time is up, is recorded as such, and a new child goes on with the
// rest.
void probe_in_child(void (*probe)(Facts *facts), Facts *facts, double limit_seconds);

// For a probe to put around each step. trial_begin is false if an earlier child has tried it.
bool trial_begin(Trial *trial);
void trial_end(Trial *trial, bool works, const char *detail);

// The first lines of a message, with every absolute path blanked out; g_free it.
char *without_personal_details(const char *message);
