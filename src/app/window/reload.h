// Watches the file of --kernel. Each new version is compiled and tried in a child process while the
// last good one runs on, and takes its place only if it passes.
#pragma once

#include "viewer.h"

typedef struct Reloader Reloader;

// Call it before the file is first read, so that no change slips through. It acts from GLib's loop.
Reloader *reloader_start(Viewer *viewer, const char *file);
void reloader_stop(Reloader *reloader); // NULL is fine
