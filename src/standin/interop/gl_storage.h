// Reads and writes what OpenGL's buffers and images hold, and leaves no trace in OpenGL's state.
#pragma once

#include <stdbool.h>
#include <stddef.h>

#include "gl_driver.h"
#include "standin/include/driver_types.h"

// An image's format as CUDA sees it, and how to ask OpenGL for just those bytes.
typedef struct TexelFormat {
    GLenum format, type;
    int channels, bits;
    enum cudaChannelFormatKind kind;
    bool is_listed; // in CUDA's documentation; a GPU may map the others too, with four channels
} TexelFormat;

// `channels` is 0 for a format that cannot be shared at all.
TexelFormat standin_texel_format(GLenum internal);

// One level of a texture, or a renderbuffer.
typedef struct GlImage {
    GLuint name;
    GLenum target;
    int level;
    int width, height, depth; // all 0 if it has no storage; a cube's faces count as depth
    GLenum internal;
} GlImage;

GlImage standin_gl_image(GLuint name, GLenum target, int level);
size_t standin_image_size(const GlImage *image);
void standin_transfer_image(const GlImage *image, void *texels, bool to_gl);

// 0 if the name is not that of a buffer with storage.
size_t standin_buffer_size(GLuint name);

// False if the program has it mapped, with glMapBuffer.
bool standin_transfer_buffer(GLuint name, size_t offset, size_t size, void *bytes, bool to_gl);

// Sets glPixelStore for rows with no gaps in the host's memory, until the second call.
typedef struct PixelStore {
    GLint buffer, settings[6];
} PixelStore;

PixelStore standin_pack_tightly(bool to_gl);
void standin_restore_packing(bool to_gl, const PixelStore *old);
