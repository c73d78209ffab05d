// swell exercise: 07-particles/particles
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

    float4 p = positions[i];
    float3 v = velocities[i];
    v.x += WIND * cosf(2 * time) * DT;
    v.y -= GRAVITY * DT;
    p.x += v.x * DT;
    p.y += v.y * DT;
    p.z += v.z * DT;
    if (p.y < 0) {
        p.y = -p.y;
        v.y = -BOUNCE * v.y;
    }
    positions[i] = p;
    velocities[i] = v;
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

    CHECK(cudaMalloc(&velocities, sizeof(float3) * count));
    CHECK(cudaMemset(velocities, 0, sizeof(float3) * count));
    CHECK(cudaGraphicsGLRegisterBuffer(&resource, vbo, cudaGraphicsRegisterFlagsNone));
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
    CHECK(cudaFree(velocities));
    CHECK(cudaGraphicsUnregisterResource(resource));
    glDeleteBuffers(1, &vbo);
}
