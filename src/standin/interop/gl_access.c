// The stand-in's own use of OpenGL, which leaves no trace in OpenGL's state.
#include "standin/runtime/internal.h"

#define CHANNELS(suffix, ending, type, size)                                                       \
    {GL_R##suffix, GL_RED##ending, type, size}, {GL_RG##suffix, GL_RG##ending, type, 2 * (size)},  \
    {                                                                                              \
        GL_RGBA##suffix, GL_RGBA##ending, type, 4 * (size)                                         \
    }

// Those that cuda_gl_interop.h lists, less the luminance family, which a core context lacks.
static const TexelFormat formats[] = {
    {GL_RED, GL_RED, GL_UNSIGNED_BYTE, 1},
    {GL_RG, GL_RG, GL_UNSIGNED_BYTE, 2},
    {GL_RGBA, GL_RGBA, GL_UNSIGNED_BYTE, 4},
    CHANNELS(8, , GL_UNSIGNED_BYTE, 1),
    CHANNELS(16, , GL_UNSIGNED_SHORT, 2),
    CHANNELS(16F, , GL_HALF_FLOAT, 2),
    CHANNELS(32F, , GL_FLOAT, 4),
    CHANNELS(8UI, _INTEGER, GL_UNSIGNED_BYTE, 1),
    CHANNELS(8I, _INTEGER, GL_BYTE, 1),
    CHANNELS(16UI, _INTEGER, GL_UNSIGNED_SHORT, 2),
    CHANNELS(16I, _INTEGER, GL_SHORT, 2),
    CHANNELS(32UI, _INTEGER, GL_UNSIGNED_INT, 4),
    CHANNELS(32I, _INTEGER, GL_INT, 4),
};

const TexelFormat *standin_texel_format(GLenum internal)
{
    for (size_t i = 0; i < sizeof formats / sizeof *formats; i++) {
        if (formats[i].internal == internal)
            return &formats[i];
    }
    return NULL;
}

static GLint get(GLenum name)
{
    GLint value = 0;
    glGetIntegerv(name, &value);
    return value;
}

GLuint standin_gl_bound(GLenum target)
{
    switch (target) {
    case GL_TEXTURE_2D: return get(GL_TEXTURE_BINDING_2D);
    case GL_TEXTURE_RECTANGLE: return get(GL_TEXTURE_BINDING_RECTANGLE);
    case GL_ARRAY_BUFFER: return get(GL_ARRAY_BUFFER_BINDING);
    case GL_ELEMENT_ARRAY_BUFFER: return get(GL_ELEMENT_ARRAY_BUFFER_BINDING);
    case GL_PIXEL_PACK_BUFFER: return get(GL_PIXEL_PACK_BUFFER_BINDING);
    case GL_PIXEL_UNPACK_BUFFER: return get(GL_PIXEL_UNPACK_BUFFER_BINDING);
    case GL_UNIFORM_BUFFER: return get(GL_UNIFORM_BUFFER_BINDING);
    case GL_COPY_READ_BUFFER:
    case GL_COPY_WRITE_BUFFER: return get(target);
    default: return 0;
    }
}

// Binds the resource's object, or another in its place, and returns the one that was bound.
static GLuint rebind(const Resource *resource, GLuint name)
{
    bool buffer = resource->kind == STANDIN_BUFFER;
    GLuint old = standin_gl_bound(buffer ? GL_COPY_WRITE_BUFFER : resource->target);
    if (buffer)
        glBindBuffer(GL_COPY_WRITE_BUFFER, name);
    else
        glBindTexture(resource->target, name);
    return old;
}

StandinGlStorage standin_gl_storage(StandinGlKind kind, unsigned name, unsigned target)
{
    StandinGlStorage storage = {0};
    const Object *seen = standin_find((Kind)kind, name);
    if (seen)
        storage.trace = seen->storage_trace;
    if (!(kind == STANDIN_BUFFER ? glIsBuffer(name) : glIsTexture(name)))
        return storage;

    Resource resource = {.kind = kind, .target = target};
    GLuint old = rebind(&resource, name);
    if (kind == STANDIN_BUFFER) {
        glGetBufferParameteri64v(GL_COPY_WRITE_BUFFER, GL_BUFFER_SIZE, &storage.bytes);
    } else {
        glGetTexLevelParameteriv(target, 0, GL_TEXTURE_WIDTH, &storage.width);
        glGetTexLevelParameteriv(target, 0, GL_TEXTURE_HEIGHT, &storage.height);
        glGetTexLevelParameteriv(target, 0, GL_TEXTURE_INTERNAL_FORMAT, &storage.format);
    }
    rebind(&resource, old);
    return storage;
}

cudaError_t standin_gl_describe(Resource *resource)
{
    bool buffer = resource->kind == STANDIN_BUFFER;
    StandinGlStorage storage = standin_gl_storage(resource->kind, resource->name, resource->target);
    if (storage.bytes == 0 && storage.width * storage.height == 0)
        return standin_fault(RULE_NO_STORAGE, cudaErrorInvalidValue,
                             "was given %u, which is not a %s with storage", resource->name,
                             buffer ? "buffer" : "texture");
    resource->size = storage.bytes;
    if (buffer)
        return cudaSuccess;

    resource->format = standin_texel_format(storage.format);
    if (!resource->format)
        return standin_fault(RULE_UNSUPPORTED_FORMAT, cudaErrorInvalidValue,
                             "was given a texture whose internal format is 0x%x%s", storage.format,
                             storage.format == GL_RGB || storage.format == GL_RGB8 ? " (RGB)" : "");
    resource->width = storage.width;
    resource->height = storage.height;
    resource->size = (size_t)storage.width * storage.height * resource->format->size;
    return cudaSuccess;
}

static void transfer_texels(const Resource *texture, void *memory, bool to_gl)
{
    enum { COUNT = 4 };
    const GLenum settings[2][COUNT] = {
        {GL_PACK_ALIGNMENT, GL_PACK_ROW_LENGTH, GL_PACK_SKIP_ROWS, GL_PACK_SKIP_PIXELS},
        {GL_UNPACK_ALIGNMENT, GL_UNPACK_ROW_LENGTH, GL_UNPACK_SKIP_ROWS, GL_UNPACK_SKIP_PIXELS}};
    const GLint tight[COUNT] = {1, 0, 0, 0};
    GLint old[COUNT];
    GLenum pixel_buffer = to_gl ? GL_PIXEL_UNPACK_BUFFER : GL_PIXEL_PACK_BUFFER;
    GLuint old_buffer = standin_gl_bound(pixel_buffer);
    glBindBuffer(pixel_buffer, 0);
    for (int i = 0; i < COUNT; i++) {
        old[i] = get(settings[to_gl][i]);
        glPixelStorei(settings[to_gl][i], tight[i]);
    }

    const TexelFormat *format = texture->format;
    if (to_gl)
        glTexSubImage2D(texture->target, 0, 0, 0, texture->width, texture->height, format->format,
                        format->type, memory);
    else
        glGetTexImage(texture->target, 0, format->format, format->type, memory);

    for (int i = 0; i < COUNT; i++)
        glPixelStorei(settings[to_gl][i], old[i]);
    glBindBuffer(pixel_buffer, old_buffer);
}

// By way of another buffer, since storage from glBufferStorage may refuse glBufferSubData.
static void upload_bytes(const void *memory, GLsizeiptr size)
{
    GLuint staging, old = standin_gl_bound(GL_COPY_READ_BUFFER);
    glGenBuffers(1, &staging);
    glBindBuffer(GL_COPY_READ_BUFFER, staging);
    glBufferData(GL_COPY_READ_BUFFER, size, memory, GL_STREAM_COPY);
    glCopyBufferSubData(GL_COPY_READ_BUFFER, GL_COPY_WRITE_BUFFER, 0, 0, size);
    glBindBuffer(GL_COPY_READ_BUFFER, old);
    glDeleteBuffers(1, &staging);
}

void standin_gl_transfer(const Resource *resource, void *memory, bool to_gl)
{
    bool ignored = standin_ignore_gl(true);
    GLuint old = rebind(resource, resource->name);
    if (resource->kind == STANDIN_TEXTURE)
        transfer_texels(resource, memory, to_gl);
    else if (to_gl)
        upload_bytes(memory, (GLsizeiptr)resource->size);
    else
        glGetBufferSubData(GL_COPY_WRITE_BUFFER, 0, (GLsizeiptr)resource->size, memory);
    rebind(resource, old);
    standin_ignore_gl(ignored);
}

void standin_gl_read(StandinGlKind kind, unsigned name, void *memory, size_t size)
{
    Resource resource = {.kind = kind, .name = name, .target = GL_TEXTURE_2D, .size = size};
    resource.format = standin_texel_format(GL_RGBA8);
    standin_gl_transfer(&resource, memory, false);
}
