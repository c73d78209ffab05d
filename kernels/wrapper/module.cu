// A built-in scene as the compilers see it. SWELL_FILE names the scene's file, and SWELL_VERTICES,
// SWELL_PARTICLES or SWELL_PIXELS says what it computes.
#include "wrapper.h"

namespace // the scenes share their functions' names, and one program
{
#include SWELL_FILE
}

#include "entry.h"
