// swell exercise: 09-ripple-tank/tile
// Blocks overlap: each thread loads one pair into dynamic shared memory, and the rim only loads.
#include <GL/glew.h>
#include <cuda_gl_interop.h>

GLuint vbo;
static cudaGraphicsResource *shared_vbo;
static float2 *water[2]; // level and speed
static int2 size;
static int now;

__device__ float2 place(int x, int y, int2 n)
{
    return make_float2(x * 2.0f / n.x - 1, y * 2.0f / n.y - 1);
}
__device__ int nearest(int x, int y, int2 n)
{
    return max(0, min(y, n.y - 1)) * n.x + max(0, min(x, n.x - 1));
}

__global__ void drop(float2 *cells, int2 n)
{
    for (int i = threadIdx.x; i < n.x * n.y; i += blockDim.x) {
        float2 p = place(i % n.x, i / n.x, n);
        float r = sqrtf((p.x - 0.3f) * (p.x - 0.3f) + (p.y - 0.2f) * (p.y - 0.2f));
        cells[i] = make_float2(cosf(20 * r) / (10 + 30 * r), 0);
    }
}

__device__ void finish(float2 cell, float bend, int x, int y, int2 n, float t, float2 *to,
                       float4 *out)
{
    float2 p = place(x, y, n);
    float push =
        __cosf(12 * t) * __expf(-150 * ((p.x + 0.4f) * (p.x + 0.4f) + (p.y + 0.3f) * (p.y + 0.3f)));
    cell.y = (cell.y + bend / 24 + push / 100) * 0.99f;
    cell.x += cell.y;
    to[y * n.x + x] = cell;
    out[y * n.x + x] = make_float4(p.x, cell.x, p.y, 1);
}

__global__ void advance(const float2 *from, float2 *to, float4 *out, int2 n, float t)
{
    extern __shared__ float2 patch[];
    int x = blockIdx.x * 8 + threadIdx.x - 1, y = blockIdx.y * 8 + threadIdx.y - 1;
    int own = threadIdx.y * 10 + threadIdx.x;
    patch[own] = from[nearest(x, y, n)];
    __syncthreads();
    if (threadIdx.x % 9 && threadIdx.y % 9 && x < n.x && y < n.y) {
        float bend = 0;
        for (int k = 0; k < 9; k++)
            bend += (k % 2 ? 4 : 1) * (patch[own + k % 3 - 1 + (k / 3 - 1) * 10].x - patch[own].x);
        finish(patch[own], bend, x, y, n, t, to, out);
    }
}

void setup(int width, int height)
{
    size = make_int2(width, height);
    for (float2 *&cells : water)
        cudaMalloc(&cells, width * height * sizeof(float2));
    drop<<<1, 128>>>(water[now], size);
    glGenBuffers(1, &vbo);
    glBindBuffer(GL_ARRAY_BUFFER, vbo);
    glBufferData(GL_ARRAY_BUFFER, width * height * sizeof(float4), nullptr, GL_STREAM_DRAW);
    cudaGraphicsGLRegisterBuffer(&shared_vbo, vbo, cudaGraphicsRegisterFlagsNone);
}

void frame(float t)
{
    void *out;
    size_t bytes;
    cudaGraphicsMapResources(1, &shared_vbo);
    cudaGraphicsResourceGetMappedPointer(&out, &bytes, shared_vbo);
    advance<<<dim3(size.x / 8 + 1, size.y / 8 + 1), dim3(10, 10), 100 * sizeof(float2)>>>(
        water[now], water[1 - now], (float4 *)out, size, t);
    now = 1 - now;
    cudaGraphicsUnmapResources(1, &shared_vbo);
}

void cleanup()
{
    cudaGraphicsUnregisterResource(shared_vbo);
    glDeleteBuffers(1, &vbo);
    for (float2 *cells : water)
        cudaFree(cells);
}
