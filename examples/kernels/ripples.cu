// Rain on a pond: rings spread from three wandering places, and interfere.
//
//     swell --kernel examples/kernels/ripples.cu --grid 1024 --style solid

// The height of the rings around (cx, cz), which fade with distance.
__device__ float rings(float u, float v, float cx, float cz, Params p)
{
    float distance = sqrtf((u - cx) * (u - cx) + (v - cz) * (v - cz) + 0.002f);
    return cosf(6.0f * p.freq * distance - 4.0f * p.phase) * expf(-2.2f * distance);
}

__device__ float4 vertex(int x, int y, Params p)
{
    float u = 2.0f * x / p.width - 1.0f, v = 2.0f * y / p.height - 1.0f;
    float height = 0.0f;
    for (int i = 0; i < 3; i++) {
        float angle = i * 2.0943951f;
        height += rings(u, v, 0.55f * cosf(angle) + 0.08f * sinf(p.phase + angle),
                        0.55f * sinf(angle) + 0.08f * cosf(p.phase), p);
    }
    return make_float4(u, 0.3f * p.amp * height, v, 1.0f);
}
