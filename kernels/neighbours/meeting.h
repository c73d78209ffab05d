// Runs a scene that has meet(): within a reach if it has reach(), and otherwise for all pairs.
#pragma once

#include "all_pairs.h"
#include "nearby.h"

// A GPU's rsqrtf spends three of its four instructions on numbers below 1e-38. This one takes them
// for 0, which makes a step of gravity a fifth faster.
#if defined(__NVCC__) || defined(__CUDACC_RTC__)
static __device__ __forceinline__ float swell_rsqrtf(float x)
{
    asm("rsqrt.approx.ftz.f32 %0, %0;" : "+f"(x));
    return x;
}
#define rsqrtf swell_rsqrtf
#endif

// With its type written out, a call of this lambda compiles only if a call of the function would.
#define SWELL_IF_DEFINED(function)                                                                 \
    [](auto... swell_arguments) -> decltype(float(function(swell_arguments...))) {                 \
        return function(swell_arguments...);                                                       \
    }

namespace swell
{

template <class... Arguments, class Function>
__device__ constexpr auto takes(const Function &function, int)
    -> decltype(function(Arguments()...), true)
{
    return true;
}
template <class... Arguments, class Function>
__device__ constexpr bool takes(const Function &, long)
{
    return false;
}

// A reach() with no parameter would never be called, and all pairs would meet.
template <class Reach> __device__ constexpr bool lacks_params(const Reach &reach)
{
    return takes<>(reach, 0) && !takes<Params>(reach, 0);
}

// meet() often calls reach(). Once that has been computed before the loops, the compiler uses the
// value in them. Otherwise a cbrtf in it would keep the CPU's loop from being vectorised.
SHARED void compute_early(float value)
{
#ifndef __CUDACC__
    __asm__ volatile("" : : "g"(value));
#endif
    (void)value;
}

// This one is chosen if reach(p) compiles.
template <class Sum, class Reach, class Meet, class Step>
SHARED auto run_meeting_pass(const Job &job, int block, Reach reach, Meet meet, Step step, int)
    -> decltype(void(reach(job.params)))
{
    const NeighbourJob &near = job.neighbours;
    if (near.pass == PASS_DESCRIBE)
        for_each_particle(job, block, [&](int i) {
            near.report->reaches[near.step + i] = reach(at_step(job, i));
            if (i == 0)
                near.report->has_reach = true;
        });
    else
        for_each_particle(job, block, [&](int i) {
            compute_early(reach(job.params));
            step_nearby<Sum>(job, i, meet, step);
        });
}

template <class Sum, class Reach, class Meet, class Step>
SHARED void run_meeting_pass(const Job &job, int block, Reach, Meet meet, Step step, long)
{
    if (job.neighbours.pass == PASS_DESCRIBE)
        for_each_particle(job, block, [&](int i) {
            if (i == 0)
                job.neighbours.report->sum_floats = Floats<Sum>::COUNT;
        });
    else if (job.neighbours.pass == PASS_MEET)
        meet_all<Sum>(job, block, meet);
    else
        for_each_particle(job, block, [&](int i) { step_with_sums<Sum>(job, i, step); });
}

template <class Seed, class Reach, class Meet, class Step>
SHARED void run_meeting(const Job &job, int block, Seed seed, Reach reach, Meet meet, Step step)
{
    typedef decltype(meet(job.params, Particle(), Particle())) Sum;
    if (job.neighbours.pass == PASS_SEED)
        seed_particles(job, block, seed);
    else
        run_meeting_pass<Sum>(job, block, reach, meet, step, 0);
}

} // namespace swell
