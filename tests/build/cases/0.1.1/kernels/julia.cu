// A Julia set whose constant circles the Mandelbrot set's edge.
//
//     swell --kernel examples/kernels/julia.cu

#define ITERATIONS 64

__device__ float4 pixel(int x, int y, Params p)
{
    float re = (2.0f * x - p.width) / p.height, im = (2.0f * y - p.height) / p.height;
    float c_re = -0.765f + 0.035f * cosf(p.phase), c_im = 0.175f + 0.035f * sinf(p.phase);

    // Every pixel takes every step, and those that have escaped stand still. With no early exit,
    // the threads of a warp stay together, and so do the lanes of the CPU's vectors.
    float steps = 0.0f;
#pragma unroll
    for (int i = 0; i < ITERATIONS; i++) {
        bool inside = re * re + im * im < 256.0f;
        float next_re = re * re - im * im + c_re, next_im = 2.0f * re * im + c_im;
        re = inside ? next_re : re;
        im = inside ? next_im : im;
        steps += inside ? 1.0f : 0.0f;
    }

    // How far it overshot tells the fraction of the last step, which smooths the bands away.
    float overshoot = log2f(log2f(fmaxf(re * re + im * im, 256.0f))) - 3.0f;
    float depth = __saturatef((steps - overshoot) / ITERATIONS);
    float glow = sqrtf(depth) * __saturatef(12.0f * (1.0f - depth));
    return make_float4(glow * (0.55f + 0.6f * cosf(7.0f * depth + 2.6f)),
                       glow * (0.55f + 0.5f * cosf(7.0f * depth + 3.7f)),
                       glow * (0.65f + 0.5f * cosf(7.0f * depth + 5.0f)), 1.0f);
}
