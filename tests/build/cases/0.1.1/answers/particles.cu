// swell exercise: 07-particles/particles
// All of the state is CUDA's, so the buffer is only written, and write-discard is right.
#include <GL/glew.h>
#include <cuda_gl_interop.h>

struct Particle {
    double x, y, z, vx, vy;
};

GLuint vbo;
cudaGraphicsResource_t resource;
Particle *state;
dim3 shape;

template <class Work> __global__ void each(Particle *all, Work work)
{
    int i = blockIdx.y * gridDim.x + blockIdx.x;
    work(all[i], i);
}

struct Seed {
    __device__ void operator()(Particle &p, int) const
    {
        double u = 2.0 * blockIdx.x / gridDim.x - 1, v = 2.0 * blockIdx.y / gridDim.y - 1;
        p = {u, 1 + sin(4 * u) * cos(4 * v) / 4, v, 0, 0};
    }
};

struct Move {
    float4 *out;
    double time;
    __device__ void operator()(Particle &p, int i) const
    {
        p.x += (p.vx += cos(2 * time) / 120) / 60;
        p.y += (p.vy -= 9.8 / 60) / 60;
        p.vy *= p.y < 0 ? -0.8 : 1;
        p.y = abs(p.y);
        out[i] = make_float4(p.x, p.y, p.z, 1);
    }
};

void setup(int width, int height)
{
    shape.x = width;
    shape.y = height;
    cudaMalloc((void **)&state, sizeof *state * width * height);
    each<Seed><<<shape, 1>>>(state, {});
    glGenBuffers(1, &vbo);
    glBindBuffer(GL_ARRAY_BUFFER, vbo);
    glBufferData(GL_ARRAY_BUFFER, sizeof(float4) * width * height, NULL, GL_DYNAMIC_DRAW);
    cudaGraphicsGLRegisterBuffer(&resource, vbo, cudaGraphicsRegisterFlagsWriteDiscard);
}

void frame(float time)
{
    Move move = {nullptr, time};
    size_t bytes;
    cudaGraphicsMapResources(1, &resource);
    cudaGraphicsResourceGetMappedPointer((void **)&move.out, &bytes, resource);
    each<<<shape, 1>>>(state, move);
    cudaGraphicsUnmapResources(1, &resource);
}

void cleanup()
{
    cudaGraphicsUnregisterResource(resource);
    glDeleteBuffers(1, &vbo);
    cudaFree(state);
}
