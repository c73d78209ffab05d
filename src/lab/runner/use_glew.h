// Stands for OpenGL's other headers, which a machine that only checks lab files need not have.
#ifndef __glew_h__
#include <GL/glew.h>

// As with the real ones, GLEW cannot come after this, and there are no buffer calls without it.
#define SWELL_GL_H_CAME_FIRST
#ifndef GL_GLEXT_PROTOTYPES
#undef glGenBuffers
#undef glBindBuffer
#undef glBufferData
#endif
#endif
