// Times the stand-in against plain loops:  swell run [--fast] speed.cu
#include <chrono>
#include <vector>

__global__ void wave(float4 *out, int side, float time)
{
    int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
    if (x >= side || y >= side)
        return;
    float u = 2.0f * x / side - 1, v = 2.0f * y / side - 1;
    out[y * side + x] = make_float4(u, 0.5f * sinf(4 * u + time) * cosf(4 * v + time), v, 1);
}

__global__ void saxpy(float *y, const float *x, float a, int count)
{
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < count)
        y[i] += a * x[i];
}

__global__ void barriers(float *out, int rounds)
{
    __shared__ float tile[256];
    float sum = 0;
    for (int i = 0; i < rounds; i++) {
        tile[threadIdx.x] = sum + i;
        __syncthreads();
        sum = tile[255 - threadIdx.x];
        __syncthreads();
    }
    out[blockIdx.x * blockDim.x + threadIdx.x] = sum;
}

// The best of several runs, in processor time over all cores.
template <class Work> static void report(const char *name, double count, Work work)
{
    double best = INFINITY;
    for (int run = 0; run < 9; run++) {
        clock_t start = clock();
        work();
        cudaDeviceSynchronize();
        best = fmin(best, double(clock() - start) / CLOCKS_PER_SEC);
    }
    printf("%-22s %6.2f ns each\n", name, 1e9 * best / count);
}

int main()
{
    const int side = 1024, count = side * side;
    float4 *points;
    float *x, *y;
    cudaMalloc(&points, count * sizeof *points);
    cudaMalloc(&x, count * sizeof *x);
    cudaMalloc(&y, count * sizeof *y);
    cudaMemset(x, 0, count * sizeof *x);
    cudaMemset(y, 0, count * sizeof *y);
    std::vector<float4> host_points(count);
    std::vector<float> host_x(count), host_y(count);
    volatile float time = 1;

    report("wave, a kernel", count, [&] { wave<<<dim3(64, 64), dim3(16, 16)>>>(points, side, time); });
    report("wave, a loop", count, [&] {
        for (int i = 0; i < count; i++) {
            float u = 2.0f * (i % side) / side - 1, v = 2.0f * (i / side) / side - 1, t = time;
            host_points[i] = make_float4(u, 0.5f * sinf(4 * u + t) * cosf(4 * v + t), v, 1);
        }
    });
    report("saxpy, a kernel", count, [&] { saxpy<<<count / 256, 256>>>(y, x, time, count); });
    report("saxpy, a loop", count, [&] {
        float a = time;
        for (int i = 0; i < count; i++)
            host_y[i] += a * host_x[i];
    });
    report("a thread at a barrier", 64 * 256 * 100, [&] { barriers<<<64, 256>>>(y, 50); });
    report("an empty launch", 100, [&] {
        for (int i = 0; i < 100; i++)
            saxpy<<<1, 32>>>(y, x, 0, 0);
    });
    cudaFree(points), cudaFree(x), cudaFree(y);
    return host_points[5].w != 1 || host_y[5] != 0;
}
