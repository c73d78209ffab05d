// CUDA is slow to start, so it does that on a thread of its own while other things get ready.
#pragma once

#include <glib.h>

// With no room for a thread it returns NULL, and CUDA starts when it is first needed.
GThread *start_warm_up(void);
