// What a child process can see and use.
#pragma once

#include "child.h"

// The errand's command, inside bubblewrap if its workshop says so; g_strfreev it.
GStrv sandbox_command(const Job *job, const Errand *errand);
GStrv sandbox_environment(const Job *job, const Errand *errand);

// Called in the child, between fork and exec.
void sandbox_limit(const Job *job, const Errand *errand);
