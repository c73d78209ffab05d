// GLSL for what the program draws by itself, outside the library.
#pragma once

// A program, from the source of its two stages. GL_LINK_STATUS tells whether they were sound.
unsigned link_shaders(const char *vertex, const char *fragment);
