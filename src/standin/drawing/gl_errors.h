// OpenGL's errors, at the call that causes them, and shaders that fail.
#pragma once

#include "standin/interop/gl_driver.h"

// For the current context. The program's own debug callback still gets every message.
void standin_catch_gl_errors(void);
void standin_set_debug_callback(GLDEBUGPROC callback, const void *data);

void standin_check_shader(GLuint shader);
void standin_check_program(GLuint program);
