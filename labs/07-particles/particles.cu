// swell exercise: 07-particles/particles
//
// Particles that fall and bounce. Each frame() moves them on by one step of DT seconds.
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

GLuint vbo; // swell draws this buffer after each frame(): the positions
static cudaGraphicsResource_t resource;
static float3 *velocities; // on the device
static int count;

const float DT = 1.0f / 60, GRAVITY = 9.8f, WIND = 0.5f, BOUNCE = 0.8f;

__global__ void step(float4 *positions, float3 *velocities, int count, float time)
{
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i >= count)
        return;

    // TODO 1: read particle i, move it on by one step, and store it again.
}

void setup(int width, int height)
{
    count = width * height;
    float4 *start = (float4 *)malloc(sizeof(float4) * count);
    for (int i = 0; i < count; i++) {
        int x = i % width, y = i / width;
        float u = 2.0f * x / width - 1, v = 2.0f * y / height - 1;
        start[i] = make_float4(u, 1 + 0.25f * sinf(4 * u) * cosf(4 * v), v, 1);
    }
    glGenBuffers(1, &vbo);
    glBindBuffer(GL_ARRAY_BUFFER, vbo);
    glBufferData(GL_ARRAY_BUFFER, sizeof(float4) * count, start, GL_DYNAMIC_DRAW);
    free(start);

    // TODO 2: allocate the velocities. Every particle starts at rest.

    // TODO 3: this line comes from lab 3. Is it still right?
    CHECK(cudaGraphicsGLRegisterBuffer(&resource, vbo, cudaGraphicsRegisterFlagsWriteDiscard));
}

void frame(float time)
{
    float4 *positions;
    size_t bytes;
    CHECK(cudaGraphicsMapResources(1, &resource));
    CHECK(cudaGraphicsResourceGetMappedPointer((void **)&positions, &bytes, resource));

    step<<<(count + 255) / 256, 256>>>(positions, velocities, count, time);
    CHECK(cudaGetLastError());

    CHECK(cudaGraphicsUnmapResources(1, &resource));
}

void cleanup()
{
    // TODO 4: release the velocities.
    CHECK(cudaGraphicsUnregisterResource(resource));
    glDeleteBuffers(1, &vbo);
}
