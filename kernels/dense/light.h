// Dense glow: in place of the depth test, one atomic addition.
#pragma once

#include "nearest.h"

namespace swell
{

// Red, green and blue, with 21 bits each. The top bit of each is FULL_EXPOSURE.
typedef unsigned long long Light;
static const Light EACH_CHANNEL = 1 | 1ULL << 21 | 1ULL << 42;

// The weight is in 256ths, and at most 4096.
SHARED Light light_of(unsigned colour, int weight)
{
    Light channels =
        (colour & 0xff) | Light(colour & 0xff00) << 13 | Light(colour & 0xff0000) << 26;
    return channels * unsigned(weight) >> 8 & 0xfff * EACH_CHANNEL;
}

SHARED vec3 sums_of(Light light)
{
    const int bits = 2 * FULL_EXPOSURE - 1;
    return vec3(int(light) & bits, int(light >> 21) & bits, int(light >> 42) & bits);
}

// Enough light would overflow a channel. So a thread that watches, and finds the pixel fully
// exposed, sets it back to just that. The pixel then ends as such, in whatever order the threads
// arrive.
SHARED void add_light(const Job &job, int pixel, Light light, bool watches = true)
{
    const Light full = FULL_EXPOSURE * EACH_CHANNEL;
    Light *sum = &samples_of<Light>(job)[pixel];
    atomicAdd(sum, light);
    if (watches && look_at(sum) & full)
        atomicExch(sum, full);
}

// On a GPU, looking costs more than adding. It takes 4,096 more points of one
// pixel to go from full to overflow, so it is enough that a scattered sixteenth of them watch.
SHARED bool is_watcher(size_t index)
{
    return unsigned(index) * 0x9e3779b1U >> 28 == 0;
}

} // namespace swell
