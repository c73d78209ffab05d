#include "shaders.h"

#include <stdio.h>

#include "lib/base/embed.h"
#include "lib/base/error.h"
#include "lib/gl/gl_state.h"

EMBED(view_h, "kernels/wrapper/view.h");
EMBED(shading_h, "kernels/wrapper/shading.h");
EMBED(prelude_glsl, "shaders/prelude.glsl");
EMBED(colours_glsl, "shaders/colours.glsl");
EMBED(points_vert, "shaders/points.vert");
EMBED(points_frag, "shaders/points.frag");
EMBED(mesh_vert, "shaders/mesh.vert");
EMBED(mesh_frag, "shaders/mesh.frag");
EMBED(screen_vert, "shaders/screen.vert");
EMBED(dense_surface_frag, "shaders/dense_surface.frag");

typedef struct ProgramSource {
    const char *vertex, *fragment;
    bool beads, solid, textured;
} ProgramSource;

static const ProgramSource sources[PROGRAM_COUNT] = {
    [PROGRAM_POINTS] = {points_vert, points_frag, .beads = false},
    [PROGRAM_BEADS] = {points_vert, points_frag, .beads = true},
    [PROGRAM_WIRE] = {mesh_vert, mesh_frag, .solid = false},
    [PROGRAM_SOLID] = {mesh_vert, mesh_frag, .solid = true},
    [PROGRAM_SOLID_TEXTURED] = {mesh_vert, mesh_frag, .solid = true, .textured = true},
    [PROGRAM_DENSE] = {screen_vert, dense_surface_frag, .textured = false},
    [PROGRAM_DENSE_TEXTURED] = {screen_vert, dense_surface_frag, .textured = true},
};

static bool attach_shader(GLuint program, GLenum stage, const ProgramSource *source,
                          SwellError *error)
{
    char switches[128];
    snprintf(switches, sizeof switches,
             "#version 330 core\n#define BEADS %d\n#define SOLID %d\n#define TEXTURED %d\n",
             source->beads, source->solid, source->textured);
    const char *own = stage == GL_VERTEX_SHADER ? source->vertex : source->fragment;
    const char *parts[] = {switches, view_h, prelude_glsl, shading_h, colours_glsl, own};

    GLuint shader = glCreateShader(stage);
    glShaderSource(shader, sizeof parts / sizeof *parts, parts, NULL);
    glCompileShader(shader);
    glAttachShader(program, shader);

    // The status decides: some drivers write a log even when all is well.
    GLint compiled = 0;
    char log[2048] = "";
    glGetShaderiv(shader, GL_COMPILE_STATUS, &compiled);
    glGetShaderInfoLog(shader, sizeof log, NULL, log);
    glDeleteShader(shader); // once the program is
    return compiled || FAIL(error, SWELL_ERROR_GL, "a shader does not compile:\n%s", log);
}

static bool link_program(GLuint program, SwellError *error)
{
    GLint linked = 0;
    char log[2048] = "";
    glLinkProgram(program);
    glGetProgramiv(program, GL_LINK_STATUS, &linked);
    glGetProgramInfoLog(program, sizeof log, NULL, log);
    return linked || FAIL(error, SWELL_ERROR_GL, "the shaders do not link:\n%s", log);
}

static GLuint build_program(const ProgramSource *source, SwellError *error)
{
    GLuint program = glCreateProgram();
    if (!attach_shader(program, GL_VERTEX_SHADER, source, error) ||
        !attach_shader(program, GL_FRAGMENT_SHADER, source, error) ||
        !link_program(program, error)) {
        glDeleteProgram(program);
        return 0;
    }
    glUseProgram(program);
    glUniformBlockBinding(program, glGetUniformBlockIndex(program, "Frame"), VIEW_BINDING);
    glUniform1i(glGetUniformLocation(program, "palettes"), UNIT_PALETTES);
    glUniform1i(glGetUniformLocation(program, "picture"), UNIT_PICTURE);
    glUniform1i(glGetUniformLocation(program, "source"), UNIT_SOURCE);
    return program;
}

bool use_program(Programs *programs, Program program, SwellError *error)
{
    if (!programs->names[program])
        programs->names[program] = build_program(&sources[program], error);
    glUseProgram(programs->names[program]);
    return programs->names[program] != 0;
}

void release_programs(Programs *programs)
{
    for (int i = 0; i < PROGRAM_COUNT; i++)
        glDeleteProgram(programs->names[i]);
    *programs = (Programs){0};
}
