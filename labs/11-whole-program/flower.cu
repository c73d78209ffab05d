// swell exercise: 11-whole-program/flower
//
// A turning flower. This time the window, the shaders and the drawing are yours too.
#include <GL/glew.h> // before every other OpenGL header

#include <GL/freeglut.h>
#include <cuda_gl_interop.h>
#include <cuda_runtime.h>
#include <stdio.h>
#include <stdlib.h>

// It is run as: flower WIDTH HEIGHT START
int main(int argc, char **argv)
{
    // TODO: README.md has the steps.
}
