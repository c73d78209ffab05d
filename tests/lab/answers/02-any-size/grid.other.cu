// swell exercise: 02-any-size/grid
// A grid-stride loop in a template, launched through a macro.
#include <GL/glew.h>
#include <algorithm>
#include <cuda_gl_interop.h>
#include <iostream>

using namespace std;

#define SHAPE(n) <<<min((n + 127) >> 7, 7), 128>>>

GLuint vbo;
cudaGraphicsResource *resource;
int2 sides;

template <typename Vertex, int FREQUENCY = 4> __global__ void wave(Vertex *out, int2 size, float t)
{
    for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < size.x * size.y;
         i += gridDim.x * blockDim.x) {
        float u = float(i % size.x) / size.x * 2 - 1, v = float(i / size.x) / size.y * 2 - 1;
        out[i] = {u, __sinf(FREQUENCY * u + t) * __cosf(FREQUENCY * v + t) * 0.5f, v, 1};
    }
}

void setup(int width, int height)
{
    sides = make_int2(width, height);
    glGenBuffers(1, &vbo);
    glBindBuffer(GL_ARRAY_BUFFER, vbo);
    glBufferData(GL_ARRAY_BUFFER, 16L * width * height, nullptr, GL_DYNAMIC_DRAW);
    if (cudaGraphicsGLRegisterBuffer(&resource, vbo, 0) != cudaSuccess)
        cerr << cudaGetErrorName(cudaGetLastError()) << endl;
}

void frame(float time)
{
    float4 *out;
    size_t size;
    cudaGraphicsMapResources(1, &resource);
    cudaGraphicsResourceGetMappedPointer(reinterpret_cast<void **>(&out), &size, resource);
    wave SHAPE(sides.x * sides.y)(out, sides, time);
    cudaGraphicsUnmapResources(1, &resource);
}

void cleanup()
{
    cudaGraphicsUnregisterResource(resource);
    glDeleteBuffers(1, &vbo);
}
