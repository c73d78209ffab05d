// The sphere's default picture: a made-up planet, as an equirectangular map. Its noise is taken in
// space, on the sphere itself, so the map has no seam and is not pinched at the poles.

__device__ float between(float from, float to, float t)
{
    return from + (to - from) * t;
}

// Rises smoothly from 0 to 1 as the value goes from `from` to `to`.
__device__ float ease(float from, float to, float value)
{
    float t = fminf(fmaxf((value - from) / (to - from), 0.0f), 1.0f);
    return t * t * (3.0f - 2.0f * t);
}

__device__ float3 blend(float3 from, float3 to, float t)
{
    return make_float3(between(from.x, to.x, t), between(from.y, to.y, t),
                       between(from.z, to.z, t));
}

// A value from -1 to 1 for a corner of the lattice.
__device__ float corner(unsigned id)
{
    id = (id ^ (id >> 15)) * 0x2c1b3c6du;
    return int((id ^ (id >> 12)) * 0x297a2d39u) / 2147483648.0f;
}

__device__ float noise(float3 at, float scale)
{
    const unsigned east = 0x8da6b343u, up = 0xd8163841u, out = 0xcb1ab31fu;
    // The lattice is turned and moved, so that it lines up neither with the map nor with others.
    float x = (0.80f * at.y + 0.60f * at.z + 7.3f) * scale;
    float y = (-0.80f * at.x + 0.36f * at.y - 0.48f * at.z + 3.1f) * scale;
    float z = (-0.60f * at.x - 0.48f * at.y + 0.64f * at.z + 5.9f) * scale;
    unsigned id = int(x) * east + int(y) * up + int(z) * out;
    float tx = ease(0, 1, x - int(x)), ty = ease(0, 1, y - int(y)), tz = ease(0, 1, z - int(z));

    float back = between(between(corner(id), corner(id + east), tx),
                         between(corner(id + up), corner(id + up + east), tx), ty);
    id += out;
    float front = between(between(corner(id), corner(id + east), tx),
                          between(corner(id + up), corner(id + up + east), tx), ty);
    return between(back, front, tz);
}

__device__ float4 pixel(int x, int y, Params p)
{
    float longitude = (x + 0.5f) * (6.2831853f / p.width);
    float latitude = ((y + 0.5f) / p.height - 0.5f) * 3.14159265f;
    float ring = cosf(latitude);
    float3 at = make_float3(ring * sinf(longitude), sinf(latitude), ring * cosf(longitude));

    float hills = noise(at, 8.3f), crags = noise(at, 17.9f) + 0.6f * noise(at, 39.1f);
    float grain = noise(at, 83.0f) + 0.6f * noise(at, 171.0f);
    float height = noise(at, 1.9f) + 0.55f * noise(at, 4.1f) + 0.28f * hills + 0.14f * crags +
                   0.04f * grain - 0.1f;
    float dryness = noise(at, 2.7f) + 0.3f * hills + 0.15f * crags + 0.5f - 1.1f * fabsf(at.y);
    float cold = fabsf(at.y) + 0.12f * height + 0.02f * crags;

    float3 sea = blend({0.04f, 0.15f, 0.40f}, {0.07f, 0.36f, 0.64f}, ease(-0.7f, 0.0f, height));
    sea = blend(sea, {0.25f, 0.72f, 0.78f}, ease(-0.14f, 0.04f, height));
    float3 land = blend({0.20f, 0.47f, 0.23f}, {0.86f, 0.74f, 0.46f}, ease(-0.2f, 0.7f, dryness));
    land = blend(land, {0.47f, 0.38f, 0.30f}, ease(0.35f, 0.85f, height));
    land = blend(land, {0.08f, 0.14f, 0.10f}, 0.14f + 0.06f * (crags + grain));
    land = blend({0.90f, 0.84f, 0.62f}, land, ease(0.0f, 0.04f, height));

    float3 colour = blend(sea, land, ease(-0.006f, 0.006f, height));
    float snow = fmaxf(ease(0.90f, 0.92f, cold), ease(0.85f, 1.05f, height + 0.1f * grain));
    colour = blend(colour, {0.94f, 0.97f, 1.0f}, snow);
    return make_float4(colour.x, colour.y, colour.z, 1.0f);
}
