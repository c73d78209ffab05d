// Balls are poured onto the moving wave. Those that overlap push each other apart, like springs.
//
// swell calls meet() for each other ball within reach(), and hands step() the sum of the results.
// velocity.w is the time since a ball was poured.

SWELL_KNOB(gravity, 1, 0, 2);
SWELL_KNOB(drag, 0.07f, 0, 0.12f); // between balls that touch

#define LIFETIME 20.0f // then it is poured again
#define SPOUT 0.95f    // its height
#define POURING 0.9f   // the speed out of it

struct Contacts {
    float3 push;
    float count;
};

// A ball's diameter. swell draws it at this size.
__device__ float reach(Params p)
{
    return fminf(2 * powf(float(p.width * p.height), -0.4f), 0.25f);
}

// Small balls fall more gently, or a deep pile of them would crush those at the bottom.
__device__ float falling_rate(Params p)
{
    return gravity(p) * fminf(70 * reach(p), 2.0f);
}

__device__ float wave(float x, float z, Params p)
{
    return 0.4f * p.amp * sinf(p.freq * x + p.phase) * cosf(p.freq * z + p.phase) - 0.45f;
}

// Two numbers from 0 to 1. Balls that follow each other get places that are far apart.
__device__ float2 spread(unsigned id)
{
    return make_float2(int(id * 3242174889u >> 8) / 16777216.0f,
                       int(id * 2447445414u >> 8) / 16777216.0f);
}

// The ball `age` seconds after it left the spout, which is just wide enough for the flow.
__device__ Particle poured(unsigned id, Params p, float age)
{
    float size = reach(p), flow = p.width * p.height * size * size * size / LIFETIME;
    float radius = sqrtf(spread(id).x * flow / POURING), angle = 6.2831853f * spread(id).y;
    float fall = POURING + falling_rate(p) * age;
    return {make_float4(0.3f * cosf(p.phase - age) + radius * cosf(angle),
                        SPOUT - 0.5f * (POURING + fall) * age,
                        0.3f * sinf(p.phase - age) + radius * sinf(angle), 1),
            make_float4(0, -fall, 0, age)};
}

// Starts in full flow: the youngest are falling, and the others lie on the wave in layers.
__device__ Particle seed(int x, int y, Params p)
{
    int id = y * p.width + x, across = int(2 / reach(p));
    float age = LIFETIME * id / (p.width * p.height);
    float u = (id % across + 0.45f + 0.1f * spread(id).x) * 2 / across - 1;
    float v = (id / across % across + 0.45f + 0.1f * spread(id).y) * 2 / across - 1;
    int layer = (p.width * p.height - 1 - id) / (across * across);
    Particle lying = {make_float4(u, wave(u, v, p) + (layer + 0.5f) * reach(p), v, 1),
                      make_float4(0, 0, 0, age)};
    Particle falling = poured(id, p, age);
    return falling.position.y > -0.05f ? falling : lying;
}

// The change of velocity in one step. The drag between the two grows with their overlap.
__device__ Contacts meet(Params p, Particle me, Particle other)
{
    float x = other.position.x - me.position.x, vx = other.velocity.x - me.velocity.x;
    float y = other.position.y - me.position.y, vy = other.velocity.y - me.velocity.y;
    float z = other.position.z - me.position.z, vz = other.velocity.z - me.velocity.z;
    float squared = x * x + y * y + z * z, inverse = rsqrtf(squared + 1e-12f);
    float overlap = reach(p) - squared * inverse, touch = fminf(10 * overlap / reach(p), 1.0f);
    float spring = -0.45f * overlap * inverse / p.dt, rub = drag(p) * touch;
    return {make_float3(spring * x + rub * vx, spring * y + rub * vy, spring * z + rub * vz),
            touch};
}

// Moves a ball along one axis. A wall gives a little, and pushes it halfway back in each step.
__device__ void move(float &position, float &velocity, Params p)
{
    float wall = 1 - reach(p) / 2, free = position + velocity * p.dt;
    velocity += 0.5f * (fminf(fmaxf(free, -wall), wall) - free) / p.dt;
    position += velocity * p.dt;
}

__device__ Particle step(int x, int y, Params p, Particle ball, Contacts contacts)
{
    // Many springs at once would overshoot, so they share their strength.
    float share = fminf(5 / (contacts.count + 1), 1.0f);
    float4 at = ball.position, v = ball.velocity;
    v = make_float4(v.x + share * contacts.push.x, v.y + share * contacts.push.y,
                    v.z + share * contacts.push.z, v.w + p.dt);
    v.y -= falling_rate(p) * p.dt;

    // The mouse is a whisk, which swirls the balls around it and throws them up.
    float from_x = at.x - p.mouse.x, from_z = at.z - p.mouse.z;
    float whisk = p.mouse.w * p.dt * fmaxf(1 - 9 * (from_x * from_x + from_z * from_z), 0.0f);
    v.x += whisk * (14 * from_z - 4 * from_x);
    v.y += whisk * falling_rate(p) * (at.y < 0 ? 4 : 0);
    v.z -= whisk * (14 * from_x + 4 * from_z);

    // The wave pushes a ball that would sink into it along its normal, (-slope_x, 1, -slope_z).
    float a = p.freq * at.x + p.phase, b = p.freq * at.z + p.phase, steep = 0.4f * p.amp * p.freq;
    float slope_x = steep * cosf(a) * cosf(b), slope_z = -steep * sinf(a) * sinf(b);
    float sunk = wave(at.x, at.z, p) + reach(p) / 2 - at.y;
    float push = fmaxf(0.3f * sunk / p.dt - v.y + slope_x * v.x + slope_z * v.z, 0.0f) /
                 (1 + slope_x * slope_x + slope_z * slope_z);
    v = make_float4(v.x - push * slope_x, v.y + push, v.z - push * slope_z, v.w);

    move(at.x, v.x, p);
    move(at.z, v.z, p);
    at.y += v.y * p.dt;
    return v.w < LIFETIME ? Particle{at, v} : poured(y * p.width + x, p, v.w - LIFETIME);
}

// The hue changes as they are poured, so the layers show how they mix.
__device__ float4 colour(int x, int y, Params p, Particle)
{
    int id = y * p.width + x;
    float hue = 3 * 6.2831853f * id / (p.width * p.height) + 0.7f * spread(id).x;
    return make_float4(0.72f + 0.42f * cosf(hue), 0.55f + 0.28f * cosf(hue - 1.9f),
                       0.58f + 0.45f * cosf(hue - 3.6f), 1);
}
