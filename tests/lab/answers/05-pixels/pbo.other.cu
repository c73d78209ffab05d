// swell exercise: 05-pixels/pbo
// Bindings that stay, a texture that is given its storage by each frame, and a kernel's address.
#include <GL/glew.h>
#include <cuda_gl_interop.h>

GLuint tex, pbo;
cudaGraphicsResource_t shared;
int W, H;

__device__ unsigned packed(float s, float t, float time)
{
    float distance = sqrtf((s - 0.3f) * (s - 0.3f) + (t - 0.4f) * (t - 0.4f));
    float ring = 127.5f * (1 + sinf(30 * distance - 3 * time));
    return unsigned(ring * s) | unsigned(ring * t) << 8 | unsigned(51 + 0.6f * ring) << 16 |
           ~0u << 24;
}

__global__ void paint(unsigned *out, size_t pitch, float time)
{
    float s = (blockIdx.x + 0.5f) / gridDim.x, t = (blockIdx.y + 0.5f) / gridDim.y;
    out[blockIdx.y * pitch / 4 + blockIdx.x] = packed(s, t, time);
}

void setup(int w, int h)
{
    W = w, H = h;
    glGenTextures(1, &tex);
    glBindTexture(GL_TEXTURE_2D, tex);
    glGenBuffers(1, &pbo);
    glBindBuffer(GL_PIXEL_UNPACK_BUFFER_ARB, pbo);
    glBufferData(GL_PIXEL_UNPACK_BUFFER_ARB, 4 * W * H, 0, GL_DYNAMIC_COPY);
    cudaGraphicsGLRegisterBuffer(&shared, pbo, cudaGraphicsRegisterFlagsNone);
}

void frame(float time)
{
    unsigned *out;
    size_t bytes;
    cudaGraphicsMapResources(1, &shared);
    cudaGraphicsResourceGetMappedPointer((void **)&out, &bytes, shared);
    auto kernel = paint;
    (*kernel)<<<dim3(W, H), 1>>>(out, bytes / H, time);
    cudaGraphicsUnmapResources(1, &shared);
    glTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA, W, H, 0, GL_RGBA, GL_UNSIGNED_BYTE, 0);
}

void cleanup()
{
    cudaGraphicsUnregisterResource(shared);
    glDeleteTextures(1, &tex);
    glDeleteBuffers(1, &pbo);
}
