// swell exercise: 05-pixels/array
// Padded rows, copied in two halves.
#include <GL/glew.h>
#include <cuda_gl_interop.h>

GLuint tex;
cudaGraphicsResource_t image;
unsigned *rows;
size_t pitch;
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
    glTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA8, W, H, 0, GL_RGBA, GL_UNSIGNED_BYTE, 0);
    cudaGraphicsGLRegisterImage(&image, tex, GL_TEXTURE_2D, cudaGraphicsRegisterFlagsNone);
    cudaMallocPitch(&rows, &pitch, 4 * W, H);
}

void frame(float time)
{
    cudaArray *texels;
    cudaGraphicsMapResources(1, &image);
    cudaGraphicsSubResourceGetMappedArray(&texels, image, 0, 0);
    paint<<<{unsigned(W), unsigned(H)}, 1>>>(rows, pitch, time);
    int left = W / 2;
    cudaMemcpy2DToArrayAsync(texels, 0, 0, rows, pitch, 4 * left, H, cudaMemcpyDefault);
    cudaMemcpy2DToArrayAsync(texels, 4 * left, 0, rows + left, pitch, 4 * (W - left), H,
                             cudaMemcpyDefault);
    cudaGraphicsUnmapResources(1, &image);
}

void cleanup()
{
    cudaFree(rows);
    cudaGraphicsUnregisterResource(image);
    glDeleteTextures(1, &tex);
}
