// swell exercise: 05-pixels/surface
// Texels packed into words, with the surface left to drop what falls outside it.
#include <GL/glew.h>
#include <cuda_gl_interop.h>
#include <string.h>

GLuint tex;
cudaGraphicsResource_t image;
int W, H;

__device__ unsigned packed(float s, float t, float time)
{
    float distance = sqrtf((s - 0.3f) * (s - 0.3f) + (t - 0.4f) * (t - 0.4f));
    float ring = 127.5f * (1 + sinf(30 * distance - 3 * time));
    return unsigned(ring * s) | unsigned(ring * t) << 8 | unsigned(51 + 0.6f * ring) << 16 |
           ~0u << 24;
}

__global__ void paint(cudaSurfaceObject_t out, int w, int h, float time)
{
    int x = blockIdx.x * 32 + threadIdx.x, y = blockIdx.y;
    surf2Dwrite<unsigned>(packed((x + 0.5f) / w, (y + 0.5f) / h, time), out, x << 2, y,
                          cudaBoundaryModeZero);
}

void setup(int w, int h)
{
    W = w, H = h;
    glGenTextures(1, &tex);
    glBindTexture(GL_TEXTURE_2D, tex);
    glTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA8, W, H, 0, GL_RGBA, GL_UNSIGNED_BYTE, 0);
    cudaGraphicsGLRegisterImage(&image, tex, GL_TEXTURE_2D,
                                cudaGraphicsRegisterFlagsSurfaceLoadStore |
                                    cudaGraphicsRegisterFlagsWriteDiscard);
}

void frame(float time)
{
    cudaResourceDesc where;
    memset(&where, 0, sizeof where);
    cudaGraphicsMapResources(1, &image);
    cudaGraphicsSubResourceGetMappedArray(&where.res.array.array, image, 0, 0);
    cudaSurfaceObject_t surface = 0;
    cudaCreateSurfaceObject(&surface, &where);
    paint<<<dim3(W / 32 + 1, H), 32>>>(surface, W, H, time);
    cudaGraphicsUnmapResources(1, &image);
    cudaStreamSynchronize(0);
    cudaDestroySurfaceObject(surface);
}

void cleanup()
{
    cudaGraphicsUnregisterResource(image);
    glDeleteTextures(1, &tex);
}
