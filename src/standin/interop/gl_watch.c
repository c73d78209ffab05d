// Watches the OpenGL calls that matter to interop. OpenGL itself knows nothing of registrations,
// and would let a program draw from a mapped buffer or reallocate a registered one.
//
// The functions of OpenGL 1.1 are replaced when the program is linked, and the later ones by
// changing GLEW's pointers.
#include <dlfcn.h>
#include <stdlib.h>

#include "standin/runtime/internal.h"

enum { WATCHED_UNITS = 16 }; // vertex attributes and texture units: as many as any OpenGL has

static bool ignoring;

bool standin_ignore_gl(bool ignore)
{
    bool old = ignoring;
    ignoring = ignore;
    return old;
}

static const char *noun(StandinGlKind kind)
{
    return kind == STANDIN_BUFFER ? "buffer" : "texture";
}

// ---- What the calls amount to -------------------------------------------------------------------

void standin_gl_use(StandinGlKind kind, unsigned name, const char *user)
{
    const Resource *resource = ignoring ? NULL : standin_registration(kind, name);
    if (!resource || !resource->mapping)
        return;
    standin_report(RULE_DRAWING_WHILE_MAPPED, &resource->map_trace,
                   "the %s that is mapped here is still mapped when %s uses it", noun(kind), user);
}

static void generated(StandinGlKind kind, GLsizei count, const GLuint *names)
{
    for (int i = 0; i < count && !ignoring; i++)
        standin_add((Kind)kind, names[i]);
}

static void deleting(StandinGlKind kind, GLsizei count, const GLuint *names)
{
    for (int i = 0; i < count && !ignoring; i++) {
        if (standin_registration(kind, names[i]))
            standin_report(RULE_DELETED_WHILE_REGISTERED, NULL,
                           "a %s is deleted while CUDA has it registered", noun(kind));
        Object *object = standin_find((Kind)kind, names[i]);
        if (object)
            standin_remove(object);
    }
}

static void allocating(StandinGlKind kind, GLenum target, const char *call)
{
    GLuint name = ignoring ? 0 : standin_gl_bound(target);
    if (standin_registration(kind, name))
        standin_report(RULE_RESIZED_WHILE_REGISTERED, NULL,
                       "%s replaces the storage of a %s that CUDA has registered", call,
                       noun(kind));
    Object *object = standin_find((Kind)kind, name);
    if (object)
        object->storage_trace = standin_trace();
}

// Data goes between the object that is bound to the target and the host's memory.
static void moving(StandinGlKind kind, GLenum target, const char *call, const void *host,
                   size_t size)
{
    if (ignoring)
        return;
    standin_gl_use(kind, standin_gl_bound(target), call);
    if (host)
        standin_count_host_copy(call, size);
}

static void unpacking(GLenum target, const char *call, const void *pixels, int width, int height)
{
    GLuint buffer = ignoring ? 0 : standin_gl_bound(GL_PIXEL_UNPACK_BUFFER);
    standin_gl_use(STANDIN_BUFFER, buffer, call);
    standin_tally.unpacks += buffer != 0;
    moving(STANDIN_TEXTURE, target, call, buffer ? NULL : pixels, (size_t)width * height * 4);
}

static void drawing(const char *call)
{
    GLint active, enabled, buffer;
    glGetIntegerv(GL_ACTIVE_TEXTURE, &active);
    for (int i = 0; i < WATCHED_UNITS && !ignoring; i++) {
        glGetVertexAttribiv(i, GL_VERTEX_ATTRIB_ARRAY_ENABLED, &enabled);
        glGetVertexAttribiv(i, GL_VERTEX_ATTRIB_ARRAY_BUFFER_BINDING, &buffer);
        standin_gl_use(STANDIN_BUFFER, enabled ? buffer : 0, call);
        glActiveTexture(GL_TEXTURE0 + i);
        standin_gl_use(STANDIN_TEXTURE, standin_gl_bound(GL_TEXTURE_2D), call);
    }
    glActiveTexture(active);
    standin_gl_use(STANDIN_BUFFER, standin_gl_bound(GL_ELEMENT_ARRAY_BUFFER), call);
}

// New storage is often zero, which would hide that nothing has been written to it.
static void poison_storage(StandinGlKind kind, GLenum target)
{
    Resource resource = {.kind = kind, .name = standin_gl_bound(target), .target = target};
    if (ignoring || !resource.name)
        return;
    StandinGlStorage storage = standin_gl_storage(kind, resource.name, target);
    resource.format = standin_texel_format(storage.format);
    resource.width = storage.width;
    resource.height = storage.height;
    resource.size = resource.format ? (size_t)storage.width * storage.height * resource.format->size
                                    : (size_t)storage.bytes;
    void *poison = resource.size ? calloc(resource.size, 1) : NULL;
    if (!poison)
        return;
    standin_poison(poison, resource.size, POISON_FRESH);
    standin_gl_transfer(&resource, poison, true);
    free(poison);
}

// ---- OpenGL 1.1 ---------------------------------------------------------------------------------

#define CALL_REAL(name, ...)                                                                       \
    static __typeof__(name) *real;                                                                 \
    if (!real)                                                                                     \
        *(void **)&real = dlsym(RTLD_NEXT, #name);                                                 \
    real(__VA_ARGS__)
#define EXPORTED __attribute__((visibility("default")))

EXPORTED void glGenTextures(GLsizei n, GLuint *textures)
{
    CALL_REAL(glGenTextures, n, textures);
    generated(STANDIN_TEXTURE, n, textures);
}

EXPORTED void glDeleteTextures(GLsizei n, const GLuint *textures)
{
    deleting(STANDIN_TEXTURE, n, textures);
    CALL_REAL(glDeleteTextures, n, textures);
}

EXPORTED void glTexImage2D(GLenum target, GLint level, GLint internalformat, GLsizei width,
                           GLsizei height, GLint border, GLenum format, GLenum type,
                           const void *pixels)
{
    allocating(STANDIN_TEXTURE, target, __func__);
    unpacking(target, __func__, pixels, width, height);
    CALL_REAL(glTexImage2D, target, level, internalformat, width, height, border, format, type,
              pixels);
    if (!pixels && level == 0 && !standin_gl_bound(GL_PIXEL_UNPACK_BUFFER))
        poison_storage(STANDIN_TEXTURE, target);
}

EXPORTED void glTexSubImage2D(GLenum target, GLint level, GLint xoffset, GLint yoffset,
                              GLsizei width, GLsizei height, GLenum format, GLenum type,
                              const void *pixels)
{
    unpacking(target, __func__, pixels, width, height);
    CALL_REAL(glTexSubImage2D, target, level, xoffset, yoffset, width, height, format, type,
              pixels);
}

EXPORTED void glGetTexImage(GLenum target, GLint level, GLenum format, GLenum type, void *pixels)
{
    moving(STANDIN_TEXTURE, target, __func__, NULL, 0);
    CALL_REAL(glGetTexImage, target, level, format, type, pixels);
}

EXPORTED void glDrawArrays(GLenum mode, GLint first, GLsizei count)
{
    drawing(__func__);
    CALL_REAL(glDrawArrays, mode, first, count);
}

EXPORTED void glDrawElements(GLenum mode, GLsizei count, GLenum type, const void *indices)
{
    drawing(__func__);
    CALL_REAL(glDrawElements, mode, count, type, indices);
}

// ---- Later versions -----------------------------------------------------------------------------

// Declares real_NAME, for the driver's function, and starts the definition of watched_NAME.
#define WATCHED(result, name, ...)                                                                 \
    static result (*real_##name)(__VA_ARGS__);                                                     \
    static result watched_##name(__VA_ARGS__)

WATCHED(void, GenBuffers, GLsizei count, GLuint *names)
{
    real_GenBuffers(count, names);
    generated(STANDIN_BUFFER, count, names);
}

WATCHED(void, DeleteBuffers, GLsizei count, const GLuint *names)
{
    deleting(STANDIN_BUFFER, count, names);
    real_DeleteBuffers(count, names);
}

WATCHED(void, BufferData, GLenum target, GLsizeiptr size, const void *data, GLenum usage)
{
    allocating(STANDIN_BUFFER, target, "glBufferData");
    moving(STANDIN_BUFFER, target, "glBufferData", data, size);
    real_BufferData(target, size, data, usage);
    if (!data)
        poison_storage(STANDIN_BUFFER, target);
}

WATCHED(void, BufferSubData, GLenum target, GLintptr offset, GLsizeiptr size, const void *data)
{
    moving(STANDIN_BUFFER, target, "glBufferSubData", data, size);
    real_BufferSubData(target, offset, size, data);
}

WATCHED(void, GetBufferSubData, GLenum target, GLintptr offset, GLsizeiptr size, void *data)
{
    moving(STANDIN_BUFFER, target, "glGetBufferSubData", data, size);
    real_GetBufferSubData(target, offset, size, data);
}

WATCHED(void *, MapBuffer, GLenum target, GLenum access)
{
    size_t size = standin_gl_storage(STANDIN_BUFFER, standin_gl_bound(target), 0).bytes;
    void *memory = real_MapBuffer(target, access);
    moving(STANDIN_BUFFER, target, "glMapBuffer", memory, size);
    return memory;
}

WATCHED(void *, MapBufferRange, GLenum target, GLintptr offset, GLsizeiptr size, GLbitfield access)
{
    void *memory = real_MapBufferRange(target, offset, size, access);
    moving(STANDIN_BUFFER, target, "glMapBufferRange", memory, size);
    return memory;
}

WATCHED(void, GenerateMipmap, GLenum target)
{
    moving(STANDIN_TEXTURE, target, "glGenerateMipmap", NULL, 0);
    real_GenerateMipmap(target);
}

WATCHED(void, DrawArraysInstanced, GLenum mode, GLint first, GLsizei count, GLsizei instances)
{
    drawing("glDrawArraysInstanced");
    real_DrawArraysInstanced(mode, first, count, instances);
}

// glewInit puts the driver's functions back, so every CUDA call comes through here.
void standin_watch_gl(void)
{
#define WATCH(name)                                                                                \
    if (__glew##name && __glew##name != watched_##name) {                                          \
        real_##name = __glew##name;                                                                \
        __glew##name = watched_##name;                                                             \
    }
    WATCH(GenBuffers)
    WATCH(DeleteBuffers)
    WATCH(BufferData)
    WATCH(BufferSubData)
    WATCH(GetBufferSubData)
    WATCH(MapBuffer)
    WATCH(MapBufferRange)
    WATCH(GenerateMipmap)
    WATCH(DrawArraysInstanced)
    // Old tutorials use these names.
    __glewGenBuffersARB = __glewGenBuffers;
    __glewDeleteBuffersARB = __glewDeleteBuffers;
    __glewBufferDataARB = __glewBufferData;
    __glewBufferSubDataARB = __glewBufferSubData;
}
