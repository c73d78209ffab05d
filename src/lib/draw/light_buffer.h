// Where OpenGL adds up the light of glowing points: a framebuffer of floats.
#pragma once

#include <GL/glew.h>

#include "swell.h"

typedef struct LightBuffer {
    GLuint framebuffer, texture;
    int width, height;
    GLint hosts_framebuffer; // while this one is bound
} LightBuffer;

// Between these two, whatever is drawn is added to the buffer, which starts dark.
bool begin_adding_light(LightBuffer *buffer, int width, int height, SwellError *error);
void end_adding_light(const LightBuffer *buffer);

void release_light_buffer(LightBuffer *buffer);
