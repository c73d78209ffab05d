#include "crowds.h"

#include <math.h>
#include <string.h>

// The seed makes a crowd of the kind that p.amp names. velocity.w is a particle's own number, and a
// step adds up how many others it met, and their numbers, in floats that stay exact. It then turns
// the crowd, which moves it to other cells and keeps all distances.
static const char crowd_kernel[] =
    "struct Tally { float2 count_and_numbers; struct { float selves; } inner; };\n"
    "__device__ float chance(unsigned bits) {\n"
    "    bits = (bits ^ bits >> 16) * 0x7feb352du; bits = (bits ^ bits >> 15) * 0x846ca68bu;\n"
    "    return int(bits >> 8) / 8388608.0f - 1; }\n"
    "__device__ float place(int id, int axis, Params p) {\n"
    "    unsigned salt = unsigned(p.time) * 77777u + axis;\n"
    "    float any = chance(id * 3 + salt), clump = chance(id % 5 * 3 + salt + 999);\n"
    "    switch (int(p.amp)) {\n"
    "    case 0: return any;\n"
    "    case 1: return clump + 2 * p.freq * any * any * any;\n"
    "    case 2: return chance(salt);\n"
    "    case 3: return axis == 1 ? 0 : any;\n"
    "    case 4: return axis ? 0.5f : 30 * any;\n"
    "    case 5: return clump * exp2f(id % 5 * 6) + 3 * p.freq * any;\n"
    "    case 6: return clump * exp2f(id % 5 * 31) * (id % 3 + 1);\n"
    "    case 7: return any > 0.9f ? NAN : any < -0.9f ? INFINITY * clump : any;\n"
    "    default: return rintf(5 * any) * p.freq * 0.7f;\n"
    "    } }\n"
    "__device__ Particle seed(int x, int y, Params p) {\n"
    "    int id = y * p.width + x;\n"
    "    return {{place(id, 0, p), place(id, 1, p), place(id, 2, p), 1}, {0, 0, 0, float(id)}}; }\n"
    "__device__ Tally meet(Params, Particle me, Particle other) {\n"
    "    return {{1, float(int(other.velocity.w) % 61)}, {float(me.velocity.w == "
    "other.velocity.w)}}; }\n"
    "__device__ Particle step(int x, int y, Params p, Particle old, Tally met) {\n"
    "    float4 at = old.position, v = old.velocity;\n"
    "    return {{at.y, -at.z, at.x, 1}, {v.x + met.count_and_numbers.x, v.y + "
    "met.count_and_numbers.y,\n"
    "            v.z + met.inner.selves + (v.w != y * p.width + x), v.w}}; }\n";
enum { CROWD_KINDS = 9 };

typedef struct Quad {
    float x, y, z, w;
} Quad;

static void assert_sums(const Quad *seeded, const Quad *stepped, int count, double reach, int steps)
{
    for (int i = 0; i < count; i++) {
        double sure = 0, unsure = 0, numbers = 0;
        for (int j = 0; j < count; j++) {
            double x = (double)seeded[j].x - seeded[i].x, y = (double)seeded[j].y - seeded[i].y;
            double z = (double)seeded[j].z - seeded[i].z, distance = sqrt(x * x + y * y + z * z);
            bool met = j != i && (isinf(reach) || distance < reach * (1 - 1e-6));
            sure += met;
            numbers += met * (j % 61);
            unsure += j != i && !met && distance < reach * (1 + 1e-6);
        }
        Quad got = stepped[count + i];
        if (!(got.x >= steps * sure && got.x <= steps * (sure + unsure)) ||
            (unsure == 0 && got.y != steps * numbers) || got.z != 0 || got.w != (float)i)
            fail_msg("particle %d of %d, with reach %g, has (%g, %g, %g, %g) after %d steps; each "
                     "should add %g and %g",
                     i, count, reach, got.x, got.y, got.z, got.w, steps, sure, numbers);
    }
}

void assert_random_crowds_add_up(SwellPath path, bool with_reach, int rounds, int most)
{
    static const double odd_reaches[] = {1e-30, 1e-9, 3, 1e15};
    const char *text =
        text_of("%s%s", crowd_kernel,
                with_reach ? "__device__ float reach(Params p) { return p.freq; }" : "");
    SwellSettings settings = sized(SWELL_SCENE_PARTICLES, path, 1, 1);
    settings.kernel = swell_kernel_create("crowd.cu", text, strlen(text), &failure);
    Swell *swell = create(&settings);
    g_autoptr(GRand) random = g_rand_new_with_seed(16);

    for (int round = 0; round < rounds; round++) {
        settings.height = g_rand_int_range(random, 1, 8);
        settings.width = 1 + (int)(pow(g_rand_double(random), 2) * most / settings.height);
        settings.amp = (float)(round % CROWD_KINDS);
        settings.freq = (float)exp(g_rand_double_range(random, log(0.003), log(1)));
        if (round % 5 == 4)
            settings.freq = (float)odd_reaches[round / 5 % G_N_ELEMENTS(odd_reaches)];
        if (settings.freq < 1e-20 && round % CROWD_KINDS == CROWD_KINDS - 1)
            settings.freq = 1e-9F; // the squares of this crowd's distances must fit a float
        int steps = g_rand_int_range(random, 1, 4);

        assert_done(swell_configure(swell, &settings, &failure));
        swell_restart(swell);
        assert_done(swell_fill(swell, round, &failure));
        g_autoptr(GBytes) seeded = buffer_bytes(swell_info(swell).buffer);
        assert_done(swell_fill(swell, round + steps * SWELL_PARTICLE_STEP, &failure));
        g_autoptr(GBytes) stepped = buffer_bytes(swell_info(swell).buffer);
        assert_sums(g_bytes_get_data(seeded, NULL), g_bytes_get_data(stepped, NULL),
                    settings.width * settings.height, with_reach ? settings.freq : INFINITY, steps);
    }
    destroy(swell);
    swell_kernel_destroy(settings.kernel);
}
