// The heart of dense drawing: a depth test made of one atomic minimum.
//
// Each pixel has a 64-bit word, with a depth in its high half and what lies at that depth in its
// low half. Positive floats sort like their bits, so the smallest word is the nearest thing, in
// whatever order the threads arrive.
#pragma once

#include "shading_for_cuda.h"

namespace swell
{

typedef unsigned long long Sample;

static const Sample NO_SAMPLE = ~0ULL;

SHARED Sample make_sample(float depth, unsigned what)
{
    return Sample(__float_as_uint(depth)) << 32 | what;
}

// Most samples lose, and reading is far cheaper than an atomic, so look first.
SHARED void keep_nearest(Sample *pixel, Sample sample)
{
#ifdef __CUDACC__
    if (sample < __ldcg(pixel))
        atomicMin(pixel, sample);
#else
    Sample seen = __atomic_load_n(pixel, __ATOMIC_RELAXED);
    while (sample < seen && !__atomic_compare_exchange_n(pixel, &seen, sample, true,
                                                         __ATOMIC_RELAXED, __ATOMIC_RELAXED)) {
    }
#endif
}

// For a GPU thread with many pixels to cover, not waiting for the read is worth more.
SHARED void keep_nearest_unseen(Sample *pixel, Sample sample)
{
#ifdef __CUDACC__
    atomicMin(pixel, sample);
#else
    keep_nearest(pixel, sample);
#endif
}

// What a point or a line leaves in a sample's low half.
SHARED unsigned make_ink(int paint, int glow = 255)
{
    return glow << 8 | paint;
}

} // namespace swell
