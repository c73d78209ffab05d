#include "painter.h"

#include <string.h>

#include "lib/base/error.h"
#include "lib/gl/gl_state.h"
#include "palette.h"

enum { VERTEX_BYTES = 4 * sizeof(float) };

static void make_constants(Painter *painter)
{
    Palettes palettes = make_palettes();
    glGenTextures(1, &painter->palettes);
    glBindTexture(GL_TEXTURE_2D, painter->palettes);
    glTexImage2D(GL_TEXTURE_2D, 0, GL_R32I, PALETTE_COUNT * PALETTE_SIZE, 1, 0, GL_RED_INTEGER,
                 GL_INT, palettes.colours);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_NEAREST);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MAG_FILTER, GL_NEAREST);

    // On a sphere the picture's left edge meets its right, and filtering must know.
    glGenSamplers(2, painter->samplers);
    for (int wraps = 0; wraps < 2; wraps++) {
        GLuint sampler = painter->samplers[wraps];
        glSamplerParameteri(sampler, GL_TEXTURE_MIN_FILTER, GL_LINEAR_MIPMAP_LINEAR);
        glSamplerParameteri(sampler, GL_TEXTURE_WRAP_S, wraps ? GL_REPEAT : GL_CLAMP_TO_EDGE);
        glSamplerParameteri(sampler, GL_TEXTURE_WRAP_T, GL_CLAMP_TO_EDGE);
    }
    glGenBuffers(1, &painter->view_buffer);
}

// Binds what every shader reads, and leaves the unit for the source active.
static void bind_inputs(Painter *painter, const Painting *painting)
{
    if (!painter->palettes)
        make_constants(painter);
    if (!painter->vertex_array)
        glGenVertexArrays(1, &painter->vertex_array);
    glBindVertexArray(painter->vertex_array);

    glBindBufferBase(GL_UNIFORM_BUFFER, VIEW_BINDING, painter->view_buffer);
    // NOLINTNEXTLINE(bugprone-suspicious-memory-comparison): at worst it uploads needlessly
    if (memcmp(&painter->uploaded, &painting->view, sizeof(View)) != 0)
        glBufferData(GL_UNIFORM_BUFFER, sizeof(View), &painting->view, GL_DYNAMIC_DRAW);
    painter->uploaded = painting->view;

    glActiveTexture(GL_TEXTURE0 + UNIT_PALETTES);
    glBindTexture(GL_TEXTURE_2D, painter->palettes);
    glActiveTexture(GL_TEXTURE0 + UNIT_PICTURE);
    glBindTexture(GL_TEXTURE_2D, painting->picture);
    glBindSampler(UNIT_PICTURE, painter->samplers[painting->view.wraps]);
    glActiveTexture(GL_TEXTURE0 + UNIT_SOURCE);
}

static void clear_colour(void)
{
    const GLfloat colour[] = {(BACKGROUND & 255) / 255.0f, (BACKGROUND >> 8 & 255) / 255.0f,
                              (BACKGROUND >> 16) / 255.0f, 1};
    glClearBufferfv(GL_COLOR, 0, colour);
}

static void clear_with_depth(void)
{
    clear_colour();
    glClearBufferfv(GL_DEPTH, 0, (GLfloat[]){1});
    glEnable(GL_DEPTH_TEST);
}

// The kernel's buffer is an ordinary vertex buffer: OpenGL cannot tell who filled it.
static void read_attribute(GLuint location, GLuint buffer, size_t first_vertex)
{
    glBindBuffer(GL_ARRAY_BUFFER, buffer);
    // NOLINTNEXTLINE(performance-no-int-to-ptr): OpenGL takes the offset as a pointer
    const void *offset = (const void *)(first_vertex * VERTEX_BYTES);
    glVertexAttribPointer(location, 4, GL_FLOAT, GL_FALSE, 0, offset);
    glEnableVertexAttribArray(location);
}

static bool draw_points(Painter *painter, const Painting *painting, SwellError *error)
{
    Program program = painting->view.point_diameter > 2 ? PROGRAM_BEADS : PROGRAM_POINTS;
    if (!use_program(&painter->programs, program, error))
        return false;
    GLuint name = painter->programs.names[program];
    bool particles = painting->subject == SUBJECT_PARTICLES;
    glUniform1i(glGetUniformLocation(name, "by_speed"), particles);
    glEnable(GL_PROGRAM_POINT_SIZE);

    // In parts of 1 GiB, since drivers count a draw's bytes in 32 bits.
    const size_t part = 1 << 26,
                 count = (size_t)painting->view.grid_width * painting->view.grid_height;
    for (size_t first = 0; first < count; first += part) {
        read_attribute(0, painting->source, first);
        if (particles)
            read_attribute(1, painting->source, count + first);
        glUniform1i(glGetUniformLocation(name, "first_vertex"), (GLint)first);
        glDrawArrays(GL_POINTS, 0, (GLsizei)(count - first < part ? count - first : part));
    }
    glDisableVertexAttribArray(1);
    return true;
}

static bool draw_mesh(Painter *painter, const Painting *painting, SwellError *error)
{
    int width = painting->view.grid_width, height = painting->view.grid_height;
    GLint limit = 0;
    glGetIntegerv(GL_MAX_TEXTURE_BUFFER_SIZE, &limit);
    if ((int64_t)width * height > limit)
        return FAIL(error, SWELL_ERROR_MEMORY,
                    "OpenGL here draws meshes of up to %d vertices; draw this one dense", limit);

    read_attribute(0, painting->source, 0);
    if (painting->style == SWELL_STYLE_WIRE)
        return use_program(&painter->programs, PROGRAM_WIRE, error) &&
               draw_cells(&painter->cells, CELLS_ACROSS, width, height, error) &&
               draw_cells(&painter->cells, CELLS_DOWN, width, height, error);

    if (painting->culled) // it nearly halves a software renderer's work
        glEnable(GL_CULL_FACE);
    bool attached = painter->buffer_texture != 0;
    if (!attached)
        glGenTextures(1, &painter->buffer_texture);
    glBindTexture(GL_TEXTURE_BUFFER, painter->buffer_texture);
    if (!attached)
        glTexBuffer(GL_TEXTURE_BUFFER, GL_RGBA32F, painting->source);
    return use_program(&painter->programs,
                       painting->picture ? PROGRAM_SOLID_TEXTURED : PROGRAM_SOLID, error) &&
           draw_cells(&painter->cells, CELLS_TRIANGLES, width, height, error);
}

static bool shade_surface(Painter *painter, const Painting *painting, SwellError *error)
{
    Program program = painting->picture ? PROGRAM_DENSE_TEXTURED : PROGRAM_DENSE;
    if (!use_program(&painter->programs, program, error))
        return false;
    glBindTexture(GL_TEXTURE_2D, painting->source);
    glDisableVertexAttribArray(0);

    // A software renderer clears a pixel in a fraction of the time that it takes to shade one.
    Box box = painting->covered;
    if (box.right - box.left < painting->view.width || box.top - box.bottom < painting->view.height)
        clear_colour();
    glUniform4i(glGetUniformLocation(painter->programs.names[program], "box"), box.left, box.bottom,
                box.right, box.top);
    if (box.left < box.right)
        glDrawArrays(GL_TRIANGLE_STRIP, 0, 4);
    return true;
}

// A blit runs no shader, which on a software renderer makes it several times as fast.
static void show_pixels(Painter *painter, const Painting *painting)
{
    if (!painter->framebuffer)
        glGenFramebuffers(1, &painter->framebuffer);
    glBindFramebuffer(GL_READ_FRAMEBUFFER, painter->framebuffer);
    glFramebufferTexture2D(GL_READ_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_TEXTURE_2D,
                           painting->source, 0);
    int width = painting->view.width, height = painting->view.height;
    bool shrinks = painting->source_width > width || painting->source_height > height;
    glBlitFramebuffer(0, 0, painting->source_width, painting->source_height, 0, 0, width, height,
                      GL_COLOR_BUFFER_BIT, shrinks ? GL_LINEAR : GL_NEAREST);
}

static bool paint_subject(Painter *painter, const Painting *painting, SwellError *error)
{
    if (painting->subject == SUBJECT_PIXELS) {
        show_pixels(painter, painting);
        return true;
    }
    bind_inputs(painter, painting);
    if (painting->subject == SUBJECT_SURFACE)
        return shade_surface(painter, painting, error);
    clear_with_depth();
    return (painting->style == SWELL_STYLE_POINTS ? draw_points : draw_mesh)(painter, painting,
                                                                             error);
}

bool paint(Painter *painter, const Painting *painting, SwellError *error)
{
    DrawState saved = enter_draw_state(painting->view.width, painting->view.height);
    bool painted = paint_subject(painter, painting, error);
    leave_draw_state(&saved);
    return painted;
}

void forget_targets(Painter *painter)
{
    glDeleteVertexArrays(1, &painter->vertex_array);
    glDeleteTextures(1, &painter->buffer_texture);
    glDeleteFramebuffers(1, &painter->framebuffer);
    painter->vertex_array = painter->buffer_texture = painter->framebuffer = 0;
}

void release_painter(Painter *painter)
{
    forget_targets(painter);
    release_programs(&painter->programs);
    release_cells(&painter->cells);
    glDeleteBuffers(1, &painter->view_buffer);
    glDeleteTextures(1, &painter->palettes);
    glDeleteSamplers(2, painter->samplers);
}
