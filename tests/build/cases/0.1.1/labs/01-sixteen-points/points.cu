// swell exercise: 01-sixteen-points/points
//
// Sixteen points on a wave. Fill in the two TODOs; README.md explains them. Keep the line above.
#include <GL/glew.h> // before CUDA's OpenGL header
#include <cuda_gl_interop.h>
#include <cuda_runtime.h>
#include <stdio.h>
#include <stdlib.h>

// Wrap a CUDA call in CHECK(...) to stop at its error, rather than carry on without it.
#define CHECK(call) check(call, __LINE__)
static void check(cudaError_t error, int line)
{
    if (error != cudaSuccess) {
        fprintf(stderr, "line %d: %s\n", line, cudaGetErrorString(error));
        exit(1);
    }
}

GLuint vbo; // swell draws this buffer after each frame()
static cudaGraphicsResource_t resource;

// TODO 1: write the kernel, which gives one vertex its position.

// Called once, with 4 and 4. It makes the buffer and shares it with CUDA, as lab 3 will explain.
void setup(int width, int height)
{
    glGenBuffers(1, &vbo);
    glBindBuffer(GL_ARRAY_BUFFER, vbo);
    glBufferData(GL_ARRAY_BUFFER, sizeof(float4) * width * height, NULL, GL_DYNAMIC_DRAW);
    CHECK(cudaGraphicsGLRegisterBuffer(&resource, vbo, cudaGraphicsRegisterFlagsWriteDiscard));
}

// Called for every picture, with the time in seconds.
void frame(float time)
{
    float4 *vertices;
    size_t bytes;
    CHECK(cudaGraphicsMapResources(1, &resource));
    CHECK(cudaGraphicsResourceGetMappedPointer((void **)&vertices, &bytes, resource));

    // TODO 2: launch the kernel. `vertices` points at the buffer's 16 float4s, on the GPU.

    CHECK(cudaGetLastError());

    CHECK(cudaGraphicsUnmapResources(1, &resource));
}

// Called once, at the end.
void cleanup()
{
    CHECK(cudaGraphicsUnregisterResource(resource));
    glDeleteBuffers(1, &vbo);
}
