// What a child process can see and use.
#pragma once

#include "child.h"

// The command's command, inside bubblewrap if its sandbox says so; g_strfreev it.
GStrv sandbox_arguments(const WorkDir *dir, const SandboxCommand *command);
GStrv sandbox_environment(const WorkDir *dir, const SandboxCommand *command);

// Called in the child, between fork and exec.
void sandbox_limit(const WorkDir *dir, const SandboxCommand *command);
