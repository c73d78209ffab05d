// Checks a host's own buffer or texture. CUDA would take some wrong ones without a word: an RGB
// texture, for one, maps with four channels.
#include "lib/base/error.h"
#include "target.h"

static GLint64 buffer_parameter(GLenum name)
{
    GLint64 value = 0;
    glGetBufferParameteri64v(GL_COPY_WRITE_BUFFER, name, &value);
    return value;
}

static bool check_buffer(const TargetSpec *spec, SwellError *error)
{
    GLuint name = spec->host_object;
    if (!glIsBuffer(name))
        return FAIL(error, SWELL_ERROR_HANDLE,
                    "%u is not a buffer of this OpenGL context; make one with glGenBuffers and "
                    "glBufferData",
                    name);
    size_t bytes = gl_buffer_size(name);
    if (bytes < spec->bytes)
        return FAIL(error, SWELL_ERROR_HANDLE, "buffer %u holds %zu bytes, but %zu are needed",
                    name, bytes, spec->bytes);
    if (buffer_parameter(GL_BUFFER_MAPPED))
        return FAIL(error, SWELL_ERROR_HANDLE, "buffer %u is mapped; call glUnmapBuffer first",
                    name);

    const GLint64 writable = GL_DYNAMIC_STORAGE_BIT | GL_MAP_WRITE_BIT;
    if (GLEW_ARB_buffer_storage &&
        (buffer_parameter(GL_BUFFER_STORAGE_FLAGS) & writable) != writable)
        return FAIL(
            error, SWELL_ERROR_HANDLE,
            "buffer %u needs GL_DYNAMIC_STORAGE_BIT and GL_MAP_WRITE_BIT, to work on every path",
            name);
    return true;
}

static GLint texture_parameter(GLenum name)
{
    GLint value = 0;
    glGetTexLevelParameteriv(GL_TEXTURE_2D, 0, name, &value);
    return value;
}

#define NAME_OF(format)                                                                            \
    case format: return #format

static const char *format_name(GLint format)
{
    switch (format) {
        NAME_OF(GL_RGB);
        NAME_OF(GL_RGB8);
        NAME_OF(GL_SRGB8);
        NAME_OF(GL_SRGB8_ALPHA8);
        NAME_OF(GL_R8);
        NAME_OF(GL_RG8);
        NAME_OF(GL_RGBA16);
        NAME_OF(GL_RGBA16F);
        NAME_OF(GL_RGBA32F);
    default:
        return texture_parameter(GL_TEXTURE_COMPRESSED) ? "a compressed format" : "another format";
    }
}

static bool bind_if_2d(GLuint name)
{
    // Binding a texture of another kind is a GL error, so where OpenGL can say, ask first.
    GLint kind = GL_TEXTURE_2D, bound = 0;
    if (GLEW_ARB_direct_state_access)
        glGetTextureParameteriv(name, GL_TEXTURE_TARGET, &kind);
    if (kind != GL_TEXTURE_2D)
        return false;
    glBindTexture(GL_TEXTURE_2D, name);
    glGetIntegerv(GL_TEXTURE_BINDING_2D, &bound);
    if ((GLuint)bound != name)
        glGetError(); // clears the error that we caused
    return (GLuint)bound == name;
}

static bool check_texture(const TargetSpec *spec, SwellError *error)
{
    GLuint name = spec->host_object;
    if (!glIsTexture(name) || !bind_if_2d(name))
        return FAIL(error, SWELL_ERROR_HANDLE, "%u is not a GL_TEXTURE_2D of this OpenGL context",
                    name);
    int width = texture_parameter(GL_TEXTURE_WIDTH), height = texture_parameter(GL_TEXTURE_HEIGHT);
    if (width != spec->width || height != spec->height)
        return FAIL(error, SWELL_ERROR_HANDLE, "texture %u is %dx%d, but the settings say %dx%d",
                    name, width, height, spec->width, spec->height);
    GLint format = texture_parameter(GL_TEXTURE_INTERNAL_FORMAT);
    if (format != GL_RGBA8 && format != GL_RGBA)
        return FAIL(error, SWELL_ERROR_HANDLE, "texture %u has %s (0x%04x), but must have GL_RGBA8",
                    name, format_name(format), (unsigned)format);
    return true;
}

bool check_host_object(const TargetSpec *spec, SwellError *error)
{
    if (!spec->host_object)
        return true;
    return spec->format ? check_texture(spec, error) : check_buffer(spec, error);
}
