// A turning, breathing flower. swell calls pixel() once for every texel of every frame, with y = 0
// at the bottom. It clamps the colour to 0..1 for you, and takes NaN as 0.
//
// p has width and height (of the picture), time (seconds), phase (time mod 2 pi), freq and amp.
// Dragging moves p.centre, in halves of the picture's height, and the wheel changes p.zoom.

__device__ float smoothstep(float from, float to, float value)
{
    float t = (value - from) / (to - from);
    t = t < 0.0f ? 0.0f : t; // unlike fmaxf, this lets a NaN through
    t = t > 1.0f ? 1.0f : t;
    return t * t * (3.0f - 2.0f * t);
}

__device__ float4 pixel(int x, int y, Params p)
{
    float a = (2.0f * x / p.width - 1.0f) / p.zoom + p.centre.x * p.height / p.width;
    float b = (2.0f * y / p.height - 1.0f) / p.zoom + p.centre.y;
    float reach = 4.0f * sqrtf(a * a + b * b);
    float angle = 3.0f * (atan2f(b, a) + p.phase);

    float sine = sinf(angle), cosine = cosf(angle);
    float petal = fmodf(sine, cosine), leaf = fmodf(cosine, sine);
    float warm = 1.0f - reach * sinf(p.phase), cool = 1.0f - reach * cosf(p.phase);

    float red = 0.9f - smoothstep(petal, leaf + 1.0f, warm);
    float green = 0.9f - smoothstep(petal, leaf + 2.0f, cool);
    float blue = 0.9f - smoothstep(1.0f - petal, leaf + 5.0f, cool);
    return make_float4(0.9f * red, 0.9f * green, 0.5f * blue, 1.0f);
}
