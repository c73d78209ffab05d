// The ways of drawing that the library has and labs have not.
#include "internal.h"

// The library has no reason to draw while anything at all is mapped.
static void using_everything(const char *call)
{
    for (const Object *object = standin_objects; object; object = object->older)
        if (object->kind == KIND_RESOURCE)
            standin_gl_use(object->resource.kind, object->resource.name, call);
}

static PFNGLDRAWELEMENTSBASEVERTEXPROC real_DrawElementsBaseVertex;
static void watched_DrawElementsBaseVertex(GLenum mode, GLsizei count, GLenum type,
                                           const void *indices, GLint base)
{
    using_everything("glDrawElementsBaseVertex");
    real_DrawElementsBaseVertex(mode, count, type, indices, base);
}

static PFNGLBLITFRAMEBUFFERPROC real_BlitFramebuffer;
static void watched_BlitFramebuffer(GLint x0, GLint y0, GLint x1, GLint y1, GLint to_x0,
                                    GLint to_y0, GLint to_x1, GLint to_y1, GLbitfield mask,
                                    GLenum filter)
{
    using_everything("glBlitFramebuffer");
    real_BlitFramebuffer(x0, y0, x1, y1, to_x0, to_y0, to_x1, to_y1, mask, filter);
}

void watch_more_gl(void)
{
#define WATCH(name)                                                                                \
    if (__glew##name && __glew##name != watched_##name) {                                          \
        real_##name = __glew##name;                                                                \
        __glew##name = watched_##name;                                                             \
    }
    WATCH(DrawElementsBaseVertex)
    WATCH(BlitFramebuffer)
}
