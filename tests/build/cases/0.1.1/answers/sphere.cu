// swell exercise: 04-sphere/sphere
// sinpif is exact where sinf is not. The texture coordinates never change, so are uploaded once.
#include <GL/glew.h>
#include <cuda_gl_interop.h>
#include <vector>

GLuint vbo, uv_vbo;
cudaGraphicsResource_t positions;
dim3 size;

__device__ float4 operator*(float scale, float3 d)
{
    return make_float4(scale * d.x, scale * d.y, scale * d.z, 1);
}

__global__ void sphere(float4 *out, float time, float amplitude = 0.04f)
{
    float around = 2.0f * threadIdx.x / (blockDim.x - 1) - 1;
    float down = float(blockIdx.x) / (gridDim.x - 1);
    float3 d = {sinpif(down) * sinpif(around), cospif(down), sinpif(down) * cospif(around)};
    out[blockIdx.x * blockDim.x + threadIdx.x] =
        (1 + amplitude * sinf(4 * d.x + time) * cosf(4 * d.y + time)) * d;
}

void setup(int width, int height)
{
    size = dim3(width, height);
    std::vector<float2> uvs;
    for (int y = height - 1; y >= 0; y--)
        for (int x = 0; x < width; x++)
            uvs.push_back({float(x) / (width - 1), float(y) / (height - 1)});
    glGenBuffers(1, &uv_vbo);
    glBindBuffer(GL_ARRAY_BUFFER, uv_vbo);
    glBufferData(GL_ARRAY_BUFFER, uvs.size() * 8, uvs.data(), GL_STATIC_DRAW);
    glGenBuffers(1, &vbo);
    glBindBuffer(GL_ARRAY_BUFFER, vbo);
    glBufferData(GL_ARRAY_BUFFER, uvs.size() * 16, NULL, GL_DYNAMIC_DRAW);
    cudaGraphicsGLRegisterBuffer(&positions, vbo, cudaGraphicsRegisterFlagsWriteDiscard);
}

void frame(float time)
{
    float4 *out;
    size_t bytes;
    cudaGraphicsMapResources(1, &positions);
    cudaGraphicsResourceGetMappedPointer((void **)&out, &bytes, positions);
    sphere<<<size.y, size.x>>>(out, time);
    cudaGraphicsUnmapResources(1, &positions);
}

void cleanup()
{
    cudaGraphicsUnregisterResource(positions);
    const GLuint both[] = {vbo, uv_vbo};
    glDeleteBuffers(2, both);
}
