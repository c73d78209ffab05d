// The particles.
#include "judges.h"

#include <glib.h>

#include "fountain.h"
#include "models.h"

typedef struct StoredParticle {
    Float4 position, velocity;
} StoredParticle;

static Drop drop_of(StoredParticle particle)
{
    Float4 p = particle.position, v = particle.velocity;
    return (Drop){{p.x, p.y, p.z, p.w}, {v.x, v.y, v.z, v.w}, 0};
}

// What must hold at any time, whatever came before.
static Flaw broken_rule(const World *world, uint64_t index, StoredParticle particle,
                        const Drop *expected)
{
    Float4 p = particle.position;
    if (fault_in(p, FAULT_NONE))
        return flaw_in(p, fault_in(p, FAULT_NONE), "particle", index,
                       expected ? expected->position : NULL);
    if (fault_in(particle.velocity, FAULT_NONE))
        return flaw_in(particle.velocity, fault_in(particle.velocity, FAULT_NONE),
                       "the velocity of particle", index, expected ? expected->velocity : NULL);

    double ceiling = 50 * (1 + fabs(world->amp)); // higher than any bounce reaches in a lifetime
    if (fabsf(p.x) > 1 + TOLERANCE || fabsf(p.z) > 1 + TOLERANCE || p.y > ceiling)
        return flaw_in(p, FAULT_LOST, "particle", index, NULL);
    double surface[4] = {p.x, wave_height(world, p.x, p.z), p.z, 1};
    if (p.y < surface[1] - world->blur)
        return flaw_in(p, FAULT_UNDER_SURFACE, "particle", index, surface);
    return (Flaw){FAULT_NONE};
}

static Drop expected_drop(const World *world, uint64_t index, const StoredParticle *before,
                          unsigned flips)
{
    return before ? stepped_drop(world, (uint32_t)index, drop_of(*before), flips)
                  : seeded_drop(world, (uint32_t)index, flips);
}

// `before` is NULL for one that was just seeded.
static Flaw departure_from_model(const World *world, uint64_t index, const StoredParticle *before,
                                 StoredParticle now, double *max_error)
{
    Drop got = drop_of(now), expected = expected_drop(world, index, before, 0);
    Flaw flaw = broken_rule(world, index, now, &expected);
    if (flaw.fault)
        return flaw;
    for (unsigned flips = 0; flips < FLIP_COMBINATIONS; flips++) {
        Drop possible = flips ? expected_drop(world, index, before, flips) : expected;
        double error = 0;
        if (agree(got.position, possible.position, world->blur, &error) &&
            agree(got.velocity, possible.velocity, possible.leeway, &error)) {
            *max_error = MAX(*max_error, error);
            return flaw;
        }
    }
    return agree(got.position, expected.position, world->blur, max_error)
               ? flaw_in(now.velocity, FAULT_WRONG, "the velocity of particle", index,
                         expected.velocity)
               : flaw_in(now.position, FAULT_WRONG, "particle", index, expected.position);
}

static Verdict judge_piece(const World *world, History history, const Readback *positions,
                           const Readback *velocities, Float4 *known)
{
    Verdict verdict = {.checked = positions->count, .tolerance = world->blur};
#pragma omp parallel for reduction(merge : verdict) if (positions->count > 4096)
    for (uint64_t i = 0; i < positions->count; i++) {
        uint64_t index = positions->first + i;
        StoredParticle now = {positions->values[i], velocities->values[i]};
        StoredParticle before = {0};
        if (known) {
            before = (StoredParticle){known[index], known[velocities->first + i]};
            known[index] = now.position;
            known[velocities->first + i] = now.velocity;
        }
        Flaw flaw =
            history == MANY_STEPS_ON
                ? broken_rule(world, index, now, NULL)
                : departure_from_model(world, index, history == ONE_STEP_ON ? &before : NULL, now,
                                       &verdict.max_error);
        if (flaw.fault)
            verdict_add_flaw(&verdict, flaw);
    }
    return verdict;
}

static World world_at(const SwellSettings *settings, double time, History history)
{
    // A seed's place on the wave is itself computed from an angle, whose error the wave magnifies.
    double freq = settings->freq, amp = settings->amp;
    double angle = history == JUST_SEEDED ? angle_error(3 * freq, (1 + fabs(freq)) * time)
                                          : angle_error(freq, time);
    double least = TOLERANCE + fabs(time) * DBL_EPSILON;
    SwellControls controls = built_in_controls(settings);
    return (World){freq,
                   amp,
                   phase_of(time),
                   knob_in(&controls, "gravity"),
                   knob_in(&controls, "bounce"),
                   least,
                   fmax(least, fabs(amp) * angle)};
}

bool judge_particles(SwellBuffer buffer, const SwellSettings *settings, double time,
                     History history, Float4 *known, Verdict *verdict, SwellError *error)
{
    World world = world_at(settings, time, history);
    uint64_t count = swell_element_count(settings);

    Readback positions = readback_begin(buffer, 0, count);
    Readback velocities = readback_begin(buffer, count, count);
    while (readback_next(&positions) && readback_next(&velocities)) {
        Verdict part = judge_piece(&world, history, &positions, &velocities, known);
        verdict_merge(verdict, &part);
    }
    bool read = readback_end(&positions, error);
    return readback_end(&velocities, error) && read &&
           judge_guard(buffer, 2 * count, settings->guard_bytes, verdict, error);
}
