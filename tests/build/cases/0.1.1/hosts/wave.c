// swell fills your vertex buffer, and you draw it. Close the window to end.
//     cc wave.c -o wave $(pkg-config --cflags --libs swell gl) -lglut
#define GL_GLEXT_PROTOTYPES
#include <GL/freeglut.h>
#include <stdio.h>
#include <swell.h>

int main(int argc, char **argv)
{
    glutInit(&argc, argv);
    glutInitDisplayMode(GLUT_DOUBLE);
    glutInitWindowSize(720, 720);
    glutCreateWindow("wave");
    glutDisplayFunc(glFlush); // GLUT insists on one, but we draw in the loop below

    SwellSettings grid = swell_defaults(SWELL_SCENE_GRID);
    int count = grid.width * grid.height;
    glGenBuffers(1, &grid.buffer.name);
    glBindBuffer(GL_ARRAY_BUFFER, grid.buffer.name);
    glBufferData(GL_ARRAY_BUFFER, count * sizeof(float[4]), NULL, GL_DYNAMIC_DRAW);
    glVertexPointer(4, GL_FLOAT, 0, NULL);
    glEnableClientState(GL_VERTEX_ARRAY);
    glOrtho(-1.5, 1.5, -1.5, 1.5, -2, 2);
    glRotatef(40, 1, 1, 0);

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
