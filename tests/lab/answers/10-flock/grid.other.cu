// swell exercise: 10-flock/grid
//
// Thrust sorts the birds' numbers by cell, so that each row of three cells is one range.
#include <GL/glew.h> // before CUDA's OpenGL header
#include <cuda_gl_interop.h>
#include <cuda_runtime.h>
#include <stdio.h>
#include <stdlib.h>
#include <thrust/binary_search.h>
#include <thrust/device_vector.h>
#include <thrust/iterator/counting_iterator.h>
#include <thrust/sequence.h>
#include <thrust/sort.h>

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
static Bird *next_birds;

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

// The square from -1 to 1 has CELLS x CELLS cells, each as wide as REACH.
const int CELLS = 32;

// The column for a position's x, or the row for its y.
__device__ int cell_of(float coordinate)
{
    return min(max((int)((coordinate + 1) / REACH), 0), CELLS - 1);
}

__global__ void find_cells(const Bird *birds, int *cells, int count)
{
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i >= count)
        return;
    cells[i] = cell_of(birds[i].position.y) * CELLS + cell_of(birds[i].position.x);
}

__global__ void step(float4 *vertices, const Bird *birds, Bird *next_birds, const int *order,
                     const int *starts, int count, float time)
{
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i >= count)
        return;
    i = order[i];
    Bird me = birds[i];
    int column = cell_of(me.position.x), row = cell_of(me.position.y);
    Sum sum = {};
    for (int y = max(row - 1, 0); y < min(row + 2, CELLS); y++) {
        int end = starts[y * CELLS + min(column + 2, CELLS)];
        for (int k = starts[y * CELLS + max(column - 1, 0)]; k < end; k++)
            meet(me, birds[order[k]], &sum);
    }
    Bird next = fly(me, sum, time);
    next_birds[i] = next;
    vertices[i] = vertex_of(next);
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
    CHECK(cudaMalloc(&next_birds, sizeof(Bird) * count));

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

    thrust::device_vector<int> cells(count), order(count), starts(CELLS * CELLS + 1);
    find_cells<<<count / 64 + 1, 64>>>(birds, cells.data().get(), count);
    thrust::sequence(order.begin(), order.end());
    thrust::sort_by_key(cells.begin(), cells.end(), order.begin());
    thrust::counting_iterator<int> first(0);
    thrust::lower_bound(cells.begin(), cells.end(), first, first + CELLS * CELLS + 1,
                        starts.begin());
    step<<<count / 64 + 1, 64>>>(vertices, birds, next_birds, order.data().get(),
                                 starts.data().get(), count, time);
    CHECK(cudaGetLastError());
    Bird *old = birds;
    birds = next_birds;
    next_birds = old;

    CHECK(cudaGraphicsUnmapResources(1, &resource));
}

void cleanup()
{
    CHECK(cudaFree(next_birds));
    CHECK(cudaFree(birds));
    CHECK(cudaGraphicsUnregisterResource(resource));
    glDeleteBuffers(1, &vbo);
}
