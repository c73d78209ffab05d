// swell exercise: 10-flock/pairs
//
// The birds pass through shared memory, the sums are kept, and a second kernel flies in place.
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

struct Bird {
    float2 position, velocity;
};

// What a bird has learnt from the birds that it has met. It starts as all zeros.
struct Sum {
    float2 steer;
    float weight;
};

GLuint vbo; // swell draws this buffer after each frame(): vertex i is bird i
static cudaGraphicsResource_t resource;
static Bird *birds; // on the device
static int count;
static Sum *sums;

const float REACH = 0.0625f, SPEED = 0.4f, DT = 1.0f / 60;

// A bird flies as its neighbours do, stays near them, and keeps clear of the nearest.
__device__ void meet(Bird me, Bird other, Sum *sum)
{
    float dx = (other.position.x - me.position.x) / REACH;
    float dy = (other.position.y - me.position.y) / REACH;
    if (dx * dx + dy * dy >= 1)
        return;
    float weight = 1 - sqrtf(dx * dx + dy * dy), pull = 2 - 8 * weight;
    sum->steer.x += weight * (10 * (other.velocity.x - me.velocity.x) + pull * dx);
    sum->steer.y += weight * (10 * (other.velocity.y - me.velocity.y) + pull * dy);
    sum->weight += weight;
}

// The bird one step later. It is also drawn towards a roost, which circles the centre.
__device__ Bird fly(Bird me, Sum sum, float time)
{
    float2 p = me.position, v = me.velocity;
    v.x += (sum.steer.x / sum.weight + 0.4f * (0.3f * cosf(time / 2) - p.x)) * DT;
    v.y += (sum.steer.y / sum.weight + 0.4f * (0.3f * sinf(time / 2) - p.y)) * DT;
    float scale = SPEED / hypotf(v.x, v.y);
    v = make_float2(v.x * scale, v.y * scale);
    return Bird{make_float2(p.x + v.x * DT, p.y + v.y * DT), v};
}

// swell colours points by their height, so the height shows which way the bird flies.
__device__ float4 vertex_of(Bird bird)
{
    return make_float4(bird.position.x, 0.25f * bird.velocity.x, bird.position.y, 1);
}

__global__ void gather(const Bird *birds, Sum *sums, int count)
{
    __shared__ Bird batch[64];
    int i = blockIdx.x * 64 + threadIdx.x;
    Bird me = birds[min(i, count - 1)];
    Sum sum = {};
    for (int first = 0; first < count; first += 64) {
        batch[threadIdx.x] = birds[min(first + (int)threadIdx.x, count - 1)];
        __syncthreads();
        for (int j = min(64, count - first); j-- > 0;)
            meet(me, batch[j], &sum);
        __syncthreads();
    }
    if (i < count)
        sums[i] = sum;
}

__global__ void move(float4 *vertices, Bird *birds, const Sum *sums, int count, float time)
{
    for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < count; i += gridDim.x * blockDim.x) {
        birds[i] = fly(birds[i], sums[i], time);
        vertices[i] = vertex_of(birds[i]);
    }
}

// A number from 0 to 1 that looks random, and is the same on every machine.
static float scatter(unsigned n)
{
    n = (n + 1) * 2654435761U;
    n = (n ^ n >> 15) * 2246822519U;
    return (n >> 8) / 16777216.0f;
}

void setup(int width, int height)
{
    count = width * height;
    Bird *start = (Bird *)malloc(sizeof(Bird) * count);
    for (int i = 0; i < count; i++) {
        float angle = 6.2831853f * scatter(3 * i + 2);
        start[i].position =
            make_float2(2.2f * scatter(3 * i) - 1.1f, 2.2f * scatter(3 * i + 1) - 1.1f);
        start[i].velocity = make_float2(SPEED * cosf(angle), SPEED * sinf(angle));
    }
    CHECK(cudaMalloc(&birds, sizeof(Bird) * count));
    CHECK(cudaMemcpy(birds, start, sizeof(Bird) * count, cudaMemcpyHostToDevice));
    free(start);
    CHECK(cudaMalloc(&sums, sizeof(Sum) * count));

    glGenBuffers(1, &vbo);
    glBindBuffer(GL_ARRAY_BUFFER, vbo);
    glBufferData(GL_ARRAY_BUFFER, sizeof(float4) * count, NULL, GL_DYNAMIC_DRAW);
    CHECK(cudaGraphicsGLRegisterBuffer(&resource, vbo, cudaGraphicsRegisterFlagsWriteDiscard));
}

void frame(float time)
{
    float4 *vertices;
    size_t bytes;
    CHECK(cudaGraphicsMapResources(1, &resource));
    CHECK(cudaGraphicsResourceGetMappedPointer((void **)&vertices, &bytes, resource));

    gather<<<(count + 63) / 64, 64>>>(birds, sums, count);
    move<<<4, 32>>>(vertices, birds, sums, count, time);

    CHECK(cudaGraphicsUnmapResources(1, &resource));
}

void cleanup()
{
    CHECK(cudaFree(sums));
    CHECK(cudaFree(birds));
    CHECK(cudaGraphicsUnregisterResource(resource));
    glDeleteBuffers(1, &vbo);
}
