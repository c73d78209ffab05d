// swell lends you a vertex buffer's memory, and your own __global__ kernel fills it.
//     nvcc ripple.cu -o ripple $(pkg-config --cflags --libs swell gl) -lglut
#define GL_GLEXT_PROTOTYPES
#include <GL/freeglut.h>
#include <stdio.h>
#include <stdlib.h>
#include <swell.h>

const int SIDE = 256, COUNT = SIDE * SIDE;

static Swell *swell;
static SwellError error;

__host__ __device__ float4 ripple(int i, float time)
{
    float u = 2.0f * (i % SIDE) / SIDE - 1, v = 2.0f * (i / SIDE) / SIDE - 1;
    float r = sqrtf(u * u + v * v);
    return make_float4(u, 0.4f * cosf(14 * r - 3 * time) / (1 + 6 * r), v, 1);
}

__global__ void fill(float4 *vertices, float time)
{
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < COUNT)
        vertices[i] = ripple(i, time);
}

static void check(bool succeeded, const char *message)
{
    if (succeeded)
        return;
    fprintf(stderr, "%s\n", message);
    exit(1);
}

static void draw()
{
    float time = glutGet(GLUT_ELAPSED_TIME) / 1000.0f;

    // Between begin and end the memory is yours, and OpenGL must leave it alone.
    SwellMapping mapping;
    check(swell_begin(swell, &mapping, &error), error.message);
    float4 *vertices = (float4 *)mapping.pointer;
    if (mapping.on_device) {
        fill<<<(COUNT + 255) / 256, 256, 0, mapping.stream>>>(vertices, time);
        cudaError_t status = cudaGetLastError();
        check(status == cudaSuccess, cudaGetErrorString(status));
    } else { // there is no NVIDIA GPU
        for (int i = 0; i < COUNT; i++)
            vertices[i] = ripple(i, time);
    }
    check(swell_end(swell, &error), error.message);

    glClear(GL_COLOR_BUFFER_BIT);
    glDrawArrays(GL_POINTS, 0, COUNT);
    glutSwapBuffers();
    glutPostRedisplay();
}

// freeglut calls this while the window's context is still current.
static void finish()
{
    swell_destroy(swell, NULL);
}

int main(int argc, char **argv)
{
    glutInit(&argc, argv);
    glutInitDisplayMode(GLUT_DOUBLE);
    glutInitWindowSize(720, 720);
    glutCreateWindow("ripple");

    // Given no buffer, swell makes one.
    SwellSettings settings = swell_defaults(SWELL_SCENE_GRID);
    settings.width = settings.height = SIDE;
    swell = swell_create(&settings, &error);
    check(swell, error.message);
    SwellInfo info = swell_info(swell);
    fprintf(stderr, "%s path: %s\n", swell_path_names[info.path], info.path_reason);

    glBindBuffer(GL_ARRAY_BUFFER, info.buffer.name);
    glVertexPointer(4, GL_FLOAT, 0, NULL);
    glEnableClientState(GL_VERTEX_ARRAY);
    glRotatef(30, 1, 0, 0);
    glRotatef(30, 0, 1, 0);
    glScalef(0.7f, 0.7f, 0.7f);

    glutDisplayFunc(draw);
    glutCloseFunc(finish);
    glutMainLoop();
}
