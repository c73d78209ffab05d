// swell fills your vertex buffer, and you draw it. Close the window to end.
//     cc wave.c -o wave $(pkg-config --cflags --libs swell gl) -lglut
#define GL_GLEXT_PROTOTYPES
#include <GL/freeglut.h>
#include <stdio.h>
#include <swell.h>

// A view from above one corner, and white points.
static const char *const VERTEX_SHADER =
    "#version 330 core\n"
    "layout(location = 0) in vec4 position;\n"
    "const mat3 view = mat3(0.82, -0.33, 0.47,  0.0, 0.82, 0.57,  -0.57, -0.47, 0.67);\n"
    "void main() { gl_Position = vec4(view * position.xyz, 1.6); }";
static const char *const FRAGMENT_SHADER = "#version 330 core\n"
                                           "out vec4 pixel;\n"
                                           "void main() { pixel = vec4(1.0); }";

static void add_shader(GLuint program, GLenum kind, const char *source)
{
    GLuint shader = glCreateShader(kind);
    glShaderSource(shader, 1, &source, NULL);
    glCompileShader(shader);
    glAttachShader(program, shader);
}

// Tells OpenGL how to draw the buffer that is bound: four floats for each vertex.
static void prepare_to_draw(void)
{
    GLuint program = glCreateProgram(), vao;
    add_shader(program, GL_VERTEX_SHADER, VERTEX_SHADER);
    add_shader(program, GL_FRAGMENT_SHADER, FRAGMENT_SHADER);
    glLinkProgram(program);
    glUseProgram(program);
    glGenVertexArrays(1, &vao);
    glBindVertexArray(vao);
    glVertexAttribPointer(0, 4, GL_FLOAT, GL_FALSE, 0, NULL);
    glEnableVertexAttribArray(0);
}

int main(int argc, char **argv)
{
    glutInit(&argc, argv);
    glutInitContextVersion(3, 3);
    glutInitContextProfile(GLUT_CORE_PROFILE);
    glutInitDisplayMode(GLUT_DOUBLE);
    glutInitWindowSize(720, 720);
    glutCreateWindow("wave");
    glutDisplayFunc(glFlush); // GLUT insists on one, but we draw in the loop below

    SwellSettings grid = swell_defaults(SWELL_SCENE_GRID);
    int count = grid.width * grid.height;
    glGenBuffers(1, &grid.buffer.name);
    glBindBuffer(GL_ARRAY_BUFFER, grid.buffer.name);
    glBufferData(GL_ARRAY_BUFFER, count * sizeof(float[4]), NULL, GL_DYNAMIC_DRAW);
    prepare_to_draw();

    SwellError error;
    Swell *swell = swell_create(&grid, &error);
    while (swell && swell_fill(swell, glutGet(GLUT_ELAPSED_TIME) / 1000.0, &error)) {
        glClear(GL_COLOR_BUFFER_BIT);
        glDrawArrays(GL_POINTS, 0, count);
        glutSwapBuffers();
        glutMainLoopEvent();
    }
    fprintf(stderr, "%s\n", error.message);
    return 1;
}
