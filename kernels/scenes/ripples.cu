// A ripple tank: waves from a paddle pass through two slits in a wall, and drops fall among them.
// step() may look at any vertex as it was before the step, through `before`.
//
// velocity.w holds the water's level, and velocity.y how fast it rises. velocity.x counts steps.

SWELL_KNOB(slits, 0.2f, 0, 0.8f); // how far each is from the middle of the wall
SWELL_KNOB(rain, 1, 0, 3);        // the size of the drops

#define SPEED 0.5f // of the waves
#define WALL -0.55f
#define DROP_STEPS 300

// From 0 to 1 as the value goes from `low` to `high`, without corners.
__device__ float ramp(float value, float low, float high)
{
    float t = __saturatef((value - low) / (high - low));
    return t * t * (3 - 2 * t);
}

__device__ float wall_at(float u, float v, Params p)
{
    return ramp(fabsf(v - WALL), 0.035f, 0.012f) * ramp(fabsf(fabsf(u) - slits(p)), 0.04f, 0.065f);
}

// The paddle's wave, after it has come this far.
__device__ float wave(float distance, Params p, float delay)
{
    // A coarse grid cannot hold short waves. With whole turns, it goes on where the phase wraps.
    int most_turns = min(p.width, p.height) / 6 + 1;
    float turns = rintf(fminf(5 * fabsf(p.freq), most_turns));
    return sinf(turns * (p.phase - delay - distance / SPEED));
}

__device__ Particle surface(float u, float v, Params p, float4 water)
{
    float wall = wall_at(u, v, p);
    return {make_float4(u, 0.036f * p.amp * (water.w * (1 - wall) + 2.5f * wall), v, 1), water};
}

// Starts with about the pattern that the slits will make.
__device__ float level_at_first(float u, float v, Params p, float delay)
{
    float level = 0, beyond = v - WALL;
    for (int side = -1; side <= 1; side += 2) {
        float distance = hypotf(u - side * slits(p), beyond) + 0.02f;
        level += wave(distance, p, delay) * beyond / distance * rsqrtf(1 + 10 * distance);
    }
    return beyond < 0 ? wave(beyond, p, delay) : level;
}

__device__ Particle seed(int x, int y, Params p)
{
    float u = x * 2.0f / max(p.width - 1, 1) - 1, v = y * 2.0f / max(p.height - 1, 1) - 1;
    float level = level_at_first(u, v, p, 0);
    return surface(u, v, p, make_float4(0, level - level_at_first(u, v, p, p.dt), 0, level));
}

// How far the neighbours dx and dy away are above this vertex, on both sides together.
__device__ float bend(swell::Grid before, int x, int y, int dx, int dy, float level)
{
    return before.at(x - dx, y - dy).velocity.w + before.at(x + dx, y + dy).velocity.w - 2 * level;
}

__device__ Particle step(int x, int y, Params p, Particle old, swell::Grid before)
{
    float u = old.position.x, v = old.position.z, level = old.velocity.w, rise = old.velocity.y;

    // The wave equation. It is stable only if a wave takes over a step to reach a neighbour, so a
    // fine grid uses neighbours further away. A little blur then keeps those in between together.
    int dx = (p.width + 255) / 256, dy = (p.height + 255) / 256;
    float across = SPEED * p.dt * p.width / (2 * dx), along = SPEED * p.dt * p.height / (2 * dy);
    rise += across * across * bend(before, x, y, dx, 0, level) +
            along * along * bend(before, x, y, 0, dy, level);
    level += rise + fminf(0.012f * (dx - 1), 0.1f) * bend(before, x, y, 1, 0, level) +
             fminf(0.012f * (dy - 1), 0.1f) * bend(before, x, y, 0, 1, level);

    // Behind the wall the paddle has its way. The wall and the beaches soak waves up.
    float paddle = 0.2f * ramp(v, WALL - 0.04f, WALL - 0.3f);
    float beach = ramp(fmaxf(fabsf(u), v), 0.8f, 1.1f) * ramp(v, WALL, WALL + 0.1f);
    float keep = 1 - fmaxf(wall_at(u, v, p), 0.12f * beach + 0.0003f);
    level = keep * (level + paddle * (wave(v - WALL, p, 0) - level));
    rise = keep * (rise + paddle * (wave(v - WALL, p, 0) - wave(v - WALL, p, p.dt) - rise));

    // A drop leaves a dent with a rim, each time in another place.
    int steps = (int(old.velocity.x) + 1) % (1000 * DROP_STEPS), drop = steps / DROP_STEPS;
    float to_u = u - (drop * 618 % 1000 * 0.0014f - 0.7f), to_v = v - drop * 755 % 1000 * 0.0007f;
    float far = 300 * (to_u * to_u + to_v * to_v);
    level += (steps % DROP_STEPS == 0 ? 6 * rain(p) : 0.0f) * (far - 1) * expf(-fminf(far, 50.0f));

    // The mouse is a finger that dabs at the water.
    if (p.mouse.w > 0) {
        float finger = 0.3f * ramp(hypotf(u - p.mouse.x, v - p.mouse.z), 0.07f, 0);
        level += finger * (5 * wave(0, p, 0) - level);
        rise -= finger * rise;
    }
    return surface(u, v, p, make_float4(steps, rise, 0, level));
}

// Deep blue in the troughs, turquoise on the crests, and a wall of brass.
__device__ float4 colour(int, int, Params p, Particle now)
{
    float level = now.velocity.w, wall = ramp(wall_at(now.position.x, now.position.z, p), 0, 0.6f);
    float height = ramp(level, -1.1f, 1.0f), foam = ramp(level, 0.1f, 1.6f);
    float red = 0.03f + 0.8f * foam, green = 0.2f + 0.78f * height, blue = 0.62f + 0.38f * height;
    return make_float4(red + wall * (1 - red), green + wall * (0.72f - green),
                       blue + wall * (0.3f - blue), 1);
}
