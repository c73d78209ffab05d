// Particles drawn along Lorenz's attractor, the butterfly of chaos theory. Their colour is speed.
//
//     swell --kernel examples/kernels/attractor.cu --grid 1024

#define SCALE 22.0f // Lorenz's units in one of ours
#define PACE 0.15f  // his seconds in one of ours

__device__ float chance(int x, int y, unsigned salt)
{
    unsigned bits = x * 0x9e3779b1u ^ y * 0x85ebca77u ^ salt * 0xc2b2ae3du;
    bits = (bits ^ bits >> 15) * 0x2c1b3c6du;
    bits = (bits ^ bits >> 12) * 0x297a2d39u;
    return int(bits >> 8) / 16777216.0f;
}

// Lorenz's three equations, with his z pointing up and the butterfly's middle at the origin.
__device__ Particle flow(float4 at, float seconds)
{
    float a = at.x * SCALE, b = -at.z * SCALE, c = at.y * SCALE + 25.0f;
    float4 v = make_float4(10.0f * (b - a) / SCALE, (a * b - 8.0f / 3.0f * c) / SCALE,
                           (b - a * (28.0f - c)) / SCALE, 0.0f);
    return {make_float4(at.x + v.x * seconds, at.y + v.y * seconds, at.z + v.z * seconds, 1.0f),
            make_float4(v.x * PACE, v.y * PACE, v.z * PACE, 0.0f)};
}

// Each starts somewhere along a wing, and has flown long enough to have found the attractor.
__device__ Particle seed(int x, int y, Params p)
{
    float across = 1.4f * chance(x, y, 1) - 0.7f;
    Particle particle = {make_float4(across, -0.5f + 0.3f * chance(x, y, 2), -across, 1.0f)};
    float seconds = 0.003f + 0.006f * chance(x, y, 3);
    for (int i = 0; i < 160; i++)
        particle = flow(particle.position, seconds);
    return particle;
}

__device__ Particle step(int x, int y, Params p, Particle old)
{
    return flow(old.position, PACE * p.dt);
}
