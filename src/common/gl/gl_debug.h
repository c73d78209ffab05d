// With SWELL_GL_DEBUG set, any OpenGL error ends the program at the call that caused it.
#pragma once

#include <stdbool.h>

// Whether to ask for a debug context.
bool gl_debug_wanted(void);

// Call it once the context is current and GLEW is ready. It does nothing unless wanted.
void gl_debug_start(void);
