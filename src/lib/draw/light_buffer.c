#include "light_buffer.h"

#include "lib/gl/gl_state.h"
#include "lib/paths/target.h"

static bool make_light_buffer(LightBuffer *buffer, int width, int height, SwellError *error)
{
    release_light_buffer(buffer);
    glGenTextures(1, &buffer->texture);
    TargetSpec spec = texture_spec(NULL, GL_RGBA32F, width, height);
    if (!allocate_gl_texture(buffer->texture, &spec, NULL, error))
        return false;
    glGenFramebuffers(1, &buffer->framebuffer);
    glBindFramebuffer(GL_READ_FRAMEBUFFER, buffer->framebuffer);
    glFramebufferTexture2D(GL_READ_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_TEXTURE_2D,
                           buffer->texture, 0);
    buffer->width = width;
    buffer->height = height;
    return true;
}

bool begin_adding_light(LightBuffer *buffer, int width, int height, SwellError *error)
{
    bool fits = buffer->width == width && buffer->height == height;
    if (!fits && !make_light_buffer(buffer, width, height, error))
        return false;
    glGetIntegerv(GL_DRAW_FRAMEBUFFER_BINDING, &buffer->hosts_framebuffer);
    glBindFramebuffer(GL_DRAW_FRAMEBUFFER, buffer->framebuffer);
    glClearBufferfv(GL_COLOR, 0, (GLfloat[4]){0});
    set_blending((Blending){GL_ONE, GL_ONE, GL_ONE, GL_ONE, GL_FUNC_ADD, GL_FUNC_ADD});
    glEnablei(GL_BLEND, 0);
    return true;
}

void end_adding_light(const LightBuffer *buffer)
{
    glDisablei(GL_BLEND, 0);
    glBindFramebuffer(GL_DRAW_FRAMEBUFFER, buffer->hosts_framebuffer);
}

void release_light_buffer(LightBuffer *buffer)
{
    glDeleteFramebuffers(1, &buffer->framebuffer);
    glDeleteTextures(1, &buffer->texture);
    *buffer = (LightBuffer){0};
}
