// A picture as a landscape: swell --kernel height_map.cu --texture PICTURE --style solid
__device__ float4 vertex(int x, int y, Params p)
{
    float u = (x + 0.5f) / p.width, v = (y + 0.5f) / p.height;
    return make_float4(2 * u - 1, 0.2f * p.amp * swell::picture(p, u, v).x, 2 * v - 1, 1);
}
