#include "fountain.h"

#include <math.h>

#include "swell.h"

#define LIFETIME 5.5
#define GLIDE 0.92
#define JETS 5

enum { X, Y, Z, AGE };

// Whether the margin is positive. Each call uses up one bit of the flips.
static bool decide(double margin, double doubt, unsigned *flips)
{
    bool flip = (*flips & 1) && fabs(margin) <= doubt;
    *flips >>= 1;
    return (margin > 0) != flip;
}

static double chance(uint32_t index, uint32_t salt)
{
    uint32_t bits = index * 0x9e3779b1u + salt * 0x85ebca77u;
    bits = (bits ^ bits >> 16) * 0x7feb352du;
    bits = (bits ^ bits >> 15) * 0x846ca68bu;
    return (bits >> 8) / (double)(1 << 24);
}

static double mirrored(double value)
{
    return value > 1 ? 2 - value : value < -1 ? -2 - value : value;
}

double wave_height(const World *world, double x, double z)
{
    return world->amp * sin(world->freq * x + world->phase) * cos(world->freq * z + world->phase);
}

static Drop thrown(const World *world, uint32_t index, double phase, unsigned *flips)
{
    double place = chance(index, 1) * JETS, border = round(place);
    double jet = place == border || decide(place - border, 1e-6, flips) ? border : border - 1;
    double spray = chance(index, 2) - 0.5, power = chance(index, 3);
    double angle = 2 * M_PI * (jet + spray * spray * spray) / JETS + phase;
    double outwards = 0.12 + 0.68 * sqrt(power);
    return (Drop){{0, fabs(world->amp) + 0.05, 0, 1},
                  {outwards * cos(angle), 1.65 - 0.6 * power, outwards * sin(angle), 0},
                  world->tolerance};
}

Drop seeded_drop(const World *world, uint32_t index, unsigned flips)
{
    double age = chance(index, 0) * LIFETIME;
    Drop drop = thrown(world, index, world->phase - age, &flips);
    double *p = drop.position, *v = drop.velocity;

    double travel = fmin(age, 2.2 + 0.6 * chance(index, 4));
    p[X] = mirrored(v[X] * travel);
    p[Z] = mirrored(v[Z] * travel);
    double flight = p[Y] + v[Y] * age - world->gravity * age * age / 2;
    double vigour = chance(index, 5) * (1 - age / LIFETIME);
    double hop = wave_height(world, p[X], p[Z]) + 0.8 * vigour * vigour * vigour;
    p[Y] = fmax(flight, hop);

    if (decide(flight - hop, world->blur, &flips)) {
        v[Y] -= world->gravity * age;
    } else {
        v[X] *= vigour;
        v[Y] = 0;
        v[Z] *= vigour;
    }
    v[AGE] = age;
    return drop;
}

static void bounce(const World *world, Drop *drop, bool clings)
{
    double *v = drop->velocity;
    double a = world->freq * drop->position[X] + world->phase;
    double b = world->freq * drop->position[Z] + world->phase;
    double steepest = world->amp * world->freq, rise = world->amp * cos(a + b);
    double normal[3] = {-steepest * cos(a) * cos(b), 1, steepest * sin(a) * sin(b)};

    double closing = rise, length_squared = 0, speed = 0;
    for (int i = X; i <= Z; i++) {
        closing -= normal[i] * v[i];
        length_squared += normal[i] * normal[i];
        speed += fabs(v[i]);
    }
    for (int i = X; i <= Z; i++)
        v[i] += (clings ? 1 : 1 + world->bounce) * fmax(closing, 0) * normal[i] / length_squared;
    v[X] *= clings ? 0 : GLIDE;
    v[Z] *= clings ? 0 : GLIDE;

    // An error in the wave tilts its normal, which turns the whole velocity.
    drop->leeway +=
        world->blur * (1 + fabs(world->freq) * (speed + fabs(rise)) / sqrt(length_squared));
}

Drop stepped_drop(const World *world, uint32_t index, Drop drop, unsigned flips)
{
    double *p = drop.position, *v = drop.velocity;
    v[AGE] += SWELL_PARTICLE_STEP;
    if (decide(v[AGE] - LIFETIME, 1e-6, &flips))
        return thrown(world, index, world->phase, &flips);

    v[Y] -= world->gravity * SWELL_PARTICLE_STEP;
    for (int i = X; i <= Z; i++)
        p[i] += v[i] * SWELL_PARTICLE_STEP;
    for (int i = X; i <= Z; i += Z) {
        if (decide(fabs(p[i]) - 1, 1e-6, &flips))
            v[i] = -v[i];
        p[i] = mirrored(p[i]);
    }

    drop.leeway = world->tolerance;
    double wave = wave_height(world, p[X], p[Z]);
    if (decide(wave - p[Y], world->blur, &flips))
        bounce(world, &drop, chance(index, 5) < 0.5);
    p[Y] = fmax(p[Y], wave);
    p[3] = 1;
    return drop;
}
