// A sine wave over the square from -1 to 1. swell calls this once for every vertex of every frame.
//
// p has width and height (of the grid), time (seconds), phase (time mod 2 pi), freq and amp.
// Prefer phase to time: a float cannot tell one frame from the next after a few days.
__device__ float4 vertex(int x, int y, Params p)
{
    float u = x * (2.0f / p.width) - 1.0f;
    float v = y * (2.0f / p.height) - 1.0f;
    float height = p.amp * sinf(p.freq * u + p.phase) * cosf(p.freq * v + p.phase);
    return make_float4(u, height, v, 1.0f);
}
