#include "canvas.h"

#include <GL/glew.h>

#include "common/gl/link_program.h"
#include "common/messages.h"
#include "lib/base/embed.h"

EMBED(canvas_vertex_shader, "src/app/overlay/canvas.vert");
EMBED(canvas_fragment_shader, "src/app/overlay/canvas.frag");

typedef struct Vertex {
    float x, y, u, v;
    guint32 rgba;
} Vertex;

bool canvas_open(Canvas *canvas, SwellError *error)
{
    *canvas = (Canvas){.atlas = atlas_create(),
                       .vertices = g_array_new(FALSE, FALSE, sizeof(Vertex)),
                       .program = link_shaders(canvas_vertex_shader, canvas_fragment_shader)};
    GLint linked = GL_FALSE;
    glGetProgramiv(canvas->program, GL_LINK_STATUS, &linked);
    if (!linked || !canvas->atlas) {
        char log[1024] = "its font is not one that FreeType reads";
        if (!linked)
            glGetProgramInfoLog(canvas->program, sizeof log, NULL, log);
        return fail_with(error, SWELL_ERROR_GL, "cannot make the overlay: %s", log);
    }

    glGenVertexArrays(1, &canvas->vertex_array);
    glGenBuffers(1, &canvas->buffer);
    glBindVertexArray(canvas->vertex_array);
    glBindBuffer(GL_ARRAY_BUFFER, canvas->buffer);
    glVertexAttribPointer(0, 4, GL_FLOAT, GL_FALSE, sizeof(Vertex), NULL);
    glVertexAttribPointer(1, 4, GL_UNSIGNED_BYTE, GL_TRUE, sizeof(Vertex),
                          (void *)offsetof(Vertex, rgba)); // NOLINT(performance-no-int-to-ptr)
    glEnableVertexAttribArray(0);
    glEnableVertexAttribArray(1);
    return true;
}

void canvas_close(Canvas *canvas)
{
    glUseProgram(0);
    glDeleteProgram(canvas->program);
    glDeleteVertexArrays(1, &canvas->vertex_array);
    glDeleteBuffers(1, &canvas->buffer);
    g_array_unref(canvas->vertices);
    atlas_destroy(canvas->atlas);
}

void canvas_begin(Canvas *canvas, int width, int height)
{
    canvas->width = width;
    canvas->height = height;
    g_array_set_size(canvas->vertices, 0);
    atlas_begin_frame(canvas->atlas);
}

static void add_quad(Canvas *canvas, Rect box, Rect texels, Rgba colour)
{
    static const int corners[6][2] = {{0, 0}, {0, 1}, {1, 0}, {1, 0}, {0, 1}, {1, 1}};
    if (box.width <= 0 || box.height <= 0)
        return;
    Vertex quad[6];
    for (int i = 0; i < 6; i++) {
        int right = corners[i][0], down = corners[i][1];
        quad[i] = (Vertex){(float)(box.x + right * box.width), (float)(box.y + down * box.height),
                           (float)(texels.x + right * texels.width),
                           (float)(texels.y + down * texels.height), GUINT32_TO_BE(colour)};
    }
    g_array_append_vals(canvas->vertices, quad, 6);
}

void canvas_box(Canvas *canvas, Rect box, Rgba colour)
{
    Rect disc = atlas_disc(canvas->atlas, 4)->texels; // whose middle is solid
    add_quad(canvas, box, (Rect){disc.x + 3, disc.y + 3, 1, 1}, colour);
}

void canvas_round_box(Canvas *canvas, Rect box, int radius, Rgba colour)
{
    int r = CLAMP(MIN(box.width, box.height) / 2, 1, MAX(radius, 1));
    Rect disc = atlas_disc(canvas->atlas, r)->texels;
    for (int down = 0; down < 2; down++) {
        int y = box.y + down * (box.height - r);
        for (int right = 0; right < 2; right++)
            add_quad(canvas, (Rect){box.x + right * (box.width - r), y, r, r},
                     (Rect){disc.x + right * r, disc.y + down * r, r, r}, colour);
        canvas_box(canvas, (Rect){box.x + r, y, box.width - 2 * r, r}, colour);
    }
    canvas_box(canvas, (Rect){box.x, box.y + r, box.width, box.height - 2 * r}, colour);
}

void canvas_glyph(Canvas *canvas, const Glyph *glyph, int x, int baseline, Rgba colour)
{
    Rect box = {x + glyph->left, baseline + glyph->top, glyph->texels.width, glyph->texels.height};
    add_quad(canvas, box, glyph->texels, colour);
}

void canvas_draw(const Canvas *canvas)
{
    glViewport(0, 0, canvas->width, canvas->height);
    glUseProgram(canvas->program);
    glUniform2f(glGetUniformLocation(canvas->program, "canvas_size"), (float)canvas->width,
                (float)canvas->height);
    glBindVertexArray(canvas->vertex_array);
    glBindBuffer(GL_ARRAY_BUFFER, canvas->buffer);
    glBufferData(GL_ARRAY_BUFFER, (GLsizeiptr)(canvas->vertices->len * sizeof(Vertex)),
                 canvas->vertices->data, GL_STREAM_DRAW);
    glEnable(GL_BLEND);
    glBlendFuncSeparate(GL_SRC_ALPHA, GL_ONE_MINUS_SRC_ALPHA, GL_ZERO, GL_ONE);
    glDrawArrays(GL_TRIANGLES, 0, (GLsizei)canvas->vertices->len);
    glDisable(GL_BLEND);
}
