// A flag in the wind: each vertex is a small weight, tied to its neighbours by springs.
// step() may look at any vertex as it was before the step, through `before`.

SWELL_KNOB(wind, 1.6f, 0, 4);
SWELL_KNOB(gusts, 0.9f, 0, 2);
SWELL_KNOB(gravity, 0.7f, 0, 3);

#define LENGTH 2.1f
#define HEIGHT 1.3f

__device__ float3 between(float4 from, float4 to)
{
    return make_float3(to.x - from.x, to.y - from.y, to.z - from.z);
}

__device__ float dot(float3 a, float3 b)
{
    return a.x * b.x + a.y * b.y + a.z * b.z;
}

__device__ void add(float4 &to, float3 direction, float amount)
{
    to.x += direction.x * amount;
    to.y += direction.y * amount;
    to.z += direction.z * amount;
}

// The folds that gusts send along the flag, at u from the pole and v from the top.
__device__ float gust(float u, float v, Params p)
{
    float slow = sinf(0.25f * p.time);
    return sinf(9 * u + 3 * v * slow - 4 * p.phase) + 0.6f * sinf(15 * u - 6 * v - 7 * p.phase);
}

__device__ Particle seed(int x, int y, Params p)
{
    float u = x / fmaxf(p.width - 1, 1), v = y / fmaxf(p.height - 1, 1);
    return {make_float4(0.92f * LENGTH * u - 1, HEIGHT * (0.55f - v) - 0.15f * u * u,
                        0.11f * sqrtf(u) * gust(u, v, p), 1),
            make_float4(0, 0, 0, 0)};
}

__device__ Particle step(int x, int y, Params p, Particle old, swell::Grid before)
{
    if (x == 0) // on the pole
        return old;
    float cell_x = LENGTH / max(p.width - 1, 1), cell_y = HEIGHT / max(p.height - 1, 1);
    float4 v = old.velocity, crease = {};

    // A pull travels one spring in a step, so short springs alone would make a fine flag like
    // rubber. These reach 1, 3, 9 and more vertices away. The stiffness is shared among them, since
    // with too much in all a step would overshoot, and the flag would blow up.
    int longest = max(p.width, p.height) / 5, lengths = 1;
    for (int stride = 3; stride <= longest; stride *= 3)
        lengths++;
    for (int length = 0, stride = 1; length < lengths; length++, stride *= 3) {
        for (int k = 0; k < 9; k++) {
            int other_x = max(x + (k % 3 - 1) * stride, 0), other_y = y + (k / 3 - 1) * stride;
            if (k == 4 || other_x >= p.width || other_y < 0 || other_y >= p.height)
                continue;
            Particle other = before.at(other_x, other_y);
            float3 to = between(old.position, other.position);
            float flat_x = (other_x - x) * cell_x, flat_y = (other_y - y) * cell_y;
            float stretch = 1 - sqrtf((flat_x * flat_x + flat_y * flat_y) / (dot(to, to) + 1e-12f));
            add(v, to, 0.22f * fmaxf(stretch, -0.3f) / (lengths * p.dt));
            add(v, between(old.velocity, other.velocity), 0.06f / (lengths * stride));
            add(crease, to, 48 * stride < p.width ? 0.03f / (lengths * p.dt) : 0.0f);
        }
    }

    // The air pushes on the flag's face, and drags along it. Small creases flatten out.
    int dx = p.width / 64 + 1, dy = p.height / 64 + 1;
    float3 a = between(before.at(x - dx, y).position, before.at(x + dx, y).position);
    float3 b = between(before.at(x, y - dy).position, before.at(x, y + dy).position);
    float3 face = make_float3(a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x);
    float sideways = gusts(p) * gust(x * cell_x / LENGTH, y * cell_y / HEIGHT, p);
    float3 air = between(old.velocity, make_float4(wind(p), 0, sideways, 0));
    float push = 9 * p.dt * dot(air, face) + dot(make_float3(crease.x, crease.y, crease.z), face);
    add(v, face, push / (dot(face, face) + 1e-12f));
    add(v, air, 1.6f * p.dt);
    v.y -= gravity(p) * p.dt;

    // The mouse holds the patch of cloth that would hang over it, and pulls that towards itself.
    if (p.mouse.w > 0) {
        float along = x * cell_x - fminf(fmaxf(p.mouse.x + 1, 0.4f), LENGTH);
        float down = y * cell_y - 0.55f * HEIGHT;
        float grip = expf(-fminf(25 * (along * along + down * down), 50.0f));
        float3 to = between(old.position, p.mouse);
        add(v, to, 120 * grip * p.dt * rsqrtf(fmaxf(3 * dot(to, to), 1.0f)));
        add(v, make_float3(v.x, v.y, v.z), -0.1f * grip);
    }

    add(old.position, make_float3(v.x, v.y, v.z), p.dt);
    return {old.position, v};
}

// Silk, dyed like a sunset. It shines where it moves fast.
__device__ float4 colour(int x, int y, Params p, Particle now)
{
    float u = x / fmaxf(p.width - 1, 1), v = y / fmaxf(p.height - 1, 1);
    float dye = 0.55f * u + 0.45f * (1 - v) + 0.06f * sinf(9 * u - 5 * v);
    float shine = 0.25f * __saturatef(now.velocity.z * now.velocity.z);
    return make_float4(0.3f + 1.5f * dye + shine, 0.2f + 0.62f * dye * dye * dye + shine,
                       0.95f - 1.5f * dye + 0.85f * dye * dye + shine, 1);
}
