// Stands for OpenGL's other headers, which a machine that only checks lab files need not have.
#include <GL/glew.h>
