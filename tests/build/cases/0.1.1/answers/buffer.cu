// swell exercise: 06-resizing/buffer
// The buffer only ever grows. Each block shares its row's cosine through shared memory.
#include <GL/glew.h>
#include <cuda_gl_interop.h>

GLuint vbo;
static cudaGraphicsResource_t resource = nullptr;
static int columns, rows, capacity = 0;

__global__ void wave(float4 *out, int width, float time)
{
    __shared__ float cosine;
    float v = 2.0f * blockIdx.x / gridDim.x - 1;
    if (threadIdx.x == blockDim.x - 1)
        cosine = cosf(4 * v + time);
    __syncthreads();
    for (int x = threadIdx.x; x < width; x += blockDim.x) {
        float u = 2.0f * x / width - 1;
        out[blockIdx.x * width + x] = make_float4(u, sinf(4 * u + time) * cosine / 2, v, 1);
    }
}

void cleanup()
{
    if (resource)
        cudaGraphicsUnregisterResource(resource);
    glDeleteBuffers(1, &vbo);
}

void resize(int width, int height)
{
    columns = width;
    rows = height;
    if (width * height <= capacity)
        return;
    cleanup();
    capacity = 2 * width * height;
    glGenBuffers(1, &vbo);
    glBindBuffer(GL_ARRAY_BUFFER, vbo);
    glBufferData(GL_ARRAY_BUFFER, capacity * sizeof(float4), nullptr, GL_DYNAMIC_DRAW);
    cudaGraphicsGLRegisterBuffer(&resource, vbo, cudaGraphicsRegisterFlagsNone);
}

void setup(int width, int height)
{
    resize(width, height);
}

void frame(float time)
{
    float4 *out;
    size_t bytes;
    cudaGraphicsMapResources(1, &resource);
    cudaGraphicsResourceGetMappedPointer((void **)&out, &bytes, resource);
    wave<<<rows, 32>>>(out, columns, time);
    cudaGraphicsUnmapResources(1, &resource);
}
