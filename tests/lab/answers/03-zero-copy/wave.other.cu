// swell exercise: 03-zero-copy/wave
// A stream, events, parameters in constant memory, and a class that maps for as long as it lives.
#include <GL/glew.h>
#include <cuda_gl_interop.h>
#include <stdexcept>

struct Parameters {
    int width, height;
    float time;
};
__constant__ Parameters given;

GLuint vbo;

namespace
{
cudaGraphicsResource_t resource;
cudaStream_t stream;
cudaEvent_t done;
Parameters parameters;

void must(cudaError_t status)
{
    if (status)
        throw std::runtime_error(cudaGetErrorString(status));
}

struct Mapped {
    void *pointer;
    size_t size;
    Mapped()
    {
        must(cudaGraphicsMapResources(1, &resource, stream));
        must(cudaGraphicsResourceGetMappedPointer(&pointer, &size, resource));
    }
    ~Mapped()
    {
        cudaGraphicsUnmapResources(1, &resource, stream);
    }
};
} // namespace

namespace kernels
{
__global__ void __launch_bounds__(64) wave(float4 *__restrict__ out, const float *offset)
{
    unsigned y = blockIdx.x;
    for (unsigned x = threadIdx.x; x < given.width; x += blockDim.x) {
        float u = 2.f * x / given.width - 1, v = 2.f * y / given.height - 1;
        float height = sinf(4 * u + given.time) * cosf(4 * v + given.time) / 2;
        out[y * given.width + x] = make_float4(u, offset ? height + *offset : height, v, 1);
    }
}
} // namespace kernels

void setup(int width, int height)
{
    parameters = {width, height, 0};
    must(cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking));
    must(cudaEventCreate(&done));
    glGenBuffers(1, &vbo);
    glBindBuffer(GL_ARRAY_BUFFER, vbo);
    glBufferData(GL_ARRAY_BUFFER, sizeof(float4) * width * height, NULL, GL_DYNAMIC_DRAW);
    must(cudaGraphicsGLRegisterBuffer(&resource, vbo, cudaGraphicsRegisterFlagsNone));
    must(cudaGraphicsResourceSetMapFlags(resource, cudaGraphicsMapFlagsWriteDiscard));
}

void frame(float time)
{
    parameters.time = time;
    must(cudaMemcpyToSymbolAsync(given, &parameters, sizeof parameters, 0, cudaMemcpyHostToDevice,
                                 stream));
    Mapped mapped;
    if (mapped.size)
        ::kernels::wave<<<parameters.height, 64, 0, stream>>>((float4 *)mapped.pointer, NULL);
    must(cudaEventRecord(done, stream));
    must(cudaEventSynchronize(done));
}

void cleanup()
{
    must(cudaGraphicsUnregisterResource(resource));
    must(cudaEventDestroy(done));
    must(cudaStreamDestroy(stream));
    glDeleteBuffers(1, &vbo);
}
