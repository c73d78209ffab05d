// swell exercise: 01-sixteen-points/points
// Sixteen blocks of one thread, in doubles, with the chevrons as some editors space them.
#include <GL/glew.h>
#include <cmath>
#include <cstdio>
#include <cuda_gl_interop.h>
#include <device_launch_parameters.h>

static GLuint vbo;
static struct cudaGraphicsResource *shared;

extern "C" __global__ void place(float *out, double t)
{
    const double u = (blockIdx.x & 3) * 0.5 - 1, v = (blockIdx.x >> 2) * 0.5 - 1;
    out += 4 * blockIdx.x;
    out[0] = u;
    out[1] = sin(4 * u + t) * cos(4 * v + t) / 2;
    out[2] = v;
    out[3] = 1;
    if (blockIdx.x == 0)
        printf("place<<<16, 1>>> at %f\n", t);
}

static void setup(int, int)
{
    glGenBuffers(1, &vbo);
    glBindBuffer(GL_ARRAY_BUFFER, vbo);
    glBufferData(GL_ARRAY_BUFFER, 256, 0, GL_STREAM_DRAW);
    cudaGraphicsGLRegisterBuffer(&shared, vbo, cudaGraphicsMapFlagsWriteDiscard);
}

static void frame(double t)
{
    void *out;
    cudaGraphicsMapResources(1, &shared, 0);
    cudaGraphicsResourceGetMappedPointer(&out, NULL, shared);
    // clang-format off
    place /* not <<<1, 16>>> */ << < 16,
                                     1 >> > ((float *)out, t);
    // clang-format on
    cudaGraphicsUnmapResources(1, &shared, 0);
}

static void cleanup()
{
    cudaGraphicsUnregisterResource(shared);
    glDeleteBuffers(1, &vbo);
}
