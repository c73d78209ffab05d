// A built-in scene as the compilers see it. SWELL_FILE names the scene's file, and a macro such as
// SWELL_VERTICES says what it computes: see entry.h.
#include "form.h"

namespace // the scenes share their functions' names, and one program
{
#include SWELL_FILE
}

#include "entry.h"
