#include "preview.h"

#include <GL/glew.h>
#include <glib.h>

#include "common/gl/link_program.h"
#include "lib/base/embed.h"

EMBED(sketch_vert, "src/lab/runner/preview.vert");
EMBED(sketch_frag, "src/lab/runner/preview.frag");

Sketch sketch_of(LabScene scene)
{
    bool sphere = scene == LAB_SCENE_SPHERE; // is seen from behind, where its seam is
    return (Sketch){.scene = scene,
                    .yaw = sphere ? 2.8F : 0.35F,
                    .pitch = scene == LAB_SCENE_WAVE ? 0.85F : 0.45F};
}

static void create(Sketch *sketch)
{
    sketch->program = link_shaders(sketch_vert, sketch_frag);
    glGenVertexArrays(1, &sketch->vertex_array);
    glGenBuffers(1, &sketch->indices);
    glGenSamplers(1, &sketch->sampler); // so that the texture's own filters do not matter
    glSamplerParameteri(sketch->sampler, GL_TEXTURE_MIN_FILTER, GL_NEAREST);
    glSamplerParameteri(sketch->sampler, GL_TEXTURE_MAG_FILTER, GL_NEAREST);
}

static void draw_mesh(Sketch *sketch)
{
    GLuint width = sketch->step.width, height = sketch->step.height;
    size_t count = (size_t)6 * (width - 1) * (height - 1);
    if (sketch->indexed.width != (int)width || sketch->indexed.height != (int)height) {
        const GLuint corners[6] = {0, width, 1, 1, width, width + 1};
        g_autofree GLuint *indices = g_new(GLuint, count);
        for (size_t i = 0; i < count; i++)
            indices[i] = (GLuint)(i / 6 + i / 6 / (width - 1)) + corners[i % 6];
        glBindBuffer(GL_ELEMENT_ARRAY_BUFFER, sketch->indices);
        glBufferData(GL_ELEMENT_ARRAY_BUFFER, (GLsizeiptr)(count * sizeof *indices), indices,
                     GL_STATIC_DRAW);
        sketch->indexed = sketch->step;
    }
    glDrawElements(GL_TRIANGLES, (GLsizei)count, GL_UNSIGNED_INT, NULL);
}

static void draw_outputs(Sketch *sketch)
{
    if (sketch->scene == LAB_SCENE_PIXELS) {
        glBindTexture(GL_TEXTURE_2D, sketch->outputs[0]);
        glBindSampler(0, sketch->sampler);
        glDrawArrays(GL_TRIANGLE_STRIP, 0, 4);
        return;
    }
    for (int i = 0; i < output_count(sketch->scene); i++) {
        glBindBuffer(GL_ARRAY_BUFFER, sketch->outputs[i]);
        glVertexAttribPointer(i, i == 0 ? 4 : 2, GL_FLOAT, GL_FALSE, 0, NULL);
        glEnableVertexAttribArray(i);
    }
    glBindBuffer(GL_ARRAY_BUFFER, sketch->expected ? sketch->expected : sketch->outputs[0]);
    glVertexAttribPointer(2, 4, GL_FLOAT, GL_FALSE, 0, NULL);
    glEnableVertexAttribArray(2);
    if (sketch->scene == LAB_SCENE_SPHERE)
        draw_mesh(sketch);
    else
        glDrawArrays(GL_POINTS, 0, sketch->step.width * sketch->step.height);
}

void sketch_draw(Sketch *sketch, int left, int width, int height)
{
    GLint buffer, texture;
    glGetIntegerv(GL_ARRAY_BUFFER_BINDING, &buffer);
    glGetIntegerv(GL_TEXTURE_BINDING_2D, &texture);
    if (!sketch->program)
        create(sketch);

    glViewport(left, 0, width, height);
    glScissor(left, 0, width, height);
    glEnable(GL_SCISSOR_TEST);
    glEnable(GL_DEPTH_TEST);
    glEnable(GL_PROGRAM_POINT_SIZE);
    glClearColor(0.04F, 0.05F, 0.08F, 1);
    glClear(GL_COLOR_BUFFER_BIT | GL_DEPTH_BUFFER_BIT);

    GLuint program = sketch->program;
    glUseProgram(program);
    glUniform1i(glGetUniformLocation(program, "subject"), sketch->scene);
    glUniform2f(glGetUniformLocation(program, "angles"), sketch->yaw, sketch->pitch);
    glUniform2f(glGetUniformLocation(program, "view_size"), (float)width, (float)height);
    glUniform2f(glGetUniformLocation(program, "grid_size"), (float)sketch->step.width,
                (float)sketch->step.height);
    glBindVertexArray(sketch->vertex_array);
    if (sketch->outputs[0])
        draw_outputs(sketch);

    glDisable(GL_SCISSOR_TEST);
    glBindBuffer(GL_ARRAY_BUFFER, buffer);
    glBindTexture(GL_TEXTURE_2D, texture);
}
