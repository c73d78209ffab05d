#include "gl_debug.h"

#include <GL/glew.h>
#include <stdlib.h>
#include <string.h>

#include "common/messages.h"

bool gl_debug_wanted(void)
{
    const char *value = getenv("SWELL_GL_DEBUG");
    return value && *value && !g_str_equal(value, "0");
}

static void GLAPIENTRY on_message(GLenum source, GLenum type, GLuint id, GLenum severity,
                                  GLsizei length, const GLchar *message, const void *data)
{
    (void)source, (void)severity, (void)length, (void)data;
    // Running out of memory is no mistake, and is handled. NVIDIA gives its code as the id, and
    // Mesa names it in the text.
    if (type != GL_DEBUG_TYPE_ERROR || id == GL_OUT_OF_MEMORY || strstr(message, "OUT_OF_MEMORY"))
        return;
    say("OpenGL error: %s", message);
    abort();
}

void gl_debug_start(void)
{
    if (!gl_debug_wanted())
        return;
    if (!GLEW_KHR_debug) {
        say("SWELL_GL_DEBUG has no effect: this OpenGL lacks GL_KHR_debug");
        return;
    }
    glEnable(GL_DEBUG_OUTPUT);
    glEnable(GL_DEBUG_OUTPUT_SYNCHRONOUS);
    glDebugMessageCallback(on_message, NULL);
}
