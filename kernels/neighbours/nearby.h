// A step for particles that meet those within a reach. sort.cu has put them in order of cell.
#pragma once

#include "cells.h"
#include "sum.h"

namespace swell
{

SHARED bool within_reach(const CellLayout &cells, float4 here, float4 there)
{
    float x = there.x - here.x, y = there.y - here.y, z = there.z - here.z;
    return x * x + y * y + z * z < cells.reach_squared;
}

#ifdef __CUDACC__

// Adds the squares of the four signed bytes to `sum`: one instruction from Pascal on.
SHARED int add_squared_bytes(int bytes, int sum)
{
#if __CUDA_ARCH__ >= 610 && (defined(__NVCC__) || defined(__CUDACC_RTC__))
    return __dp4a(bytes, bytes, sum);
#else
    for (int shift = 0; shift < 32; shift += 8)
        sum += int8_t(bytes >> shift) * int8_t(bytes >> shift);
    return sum;
#endif
}

// Five in six of the particles in the cells around are out of reach. This finds the others among
// up to 32, and returns a bit for each: bit b stands for particle end - 1 - b.
SHARED unsigned find_candidates(const NeighbourJob &near, unsigned mine, int first, int end)
{
    // Rounding, and a borrow from the byte below, can each add a tick to a difference.
    const int limit = (TICKS + 3) * (TICKS + 3);
    unsigned found = 0;
    auto test = [&](unsigned theirs) {
        int differences = theirs - mine; // three of them, in one subtraction
        int excess = add_squared_bytes(differences, -limit);
        found = found << 1 | unsigned(excess) >> 31;
    };
    int next = first;
#pragma unroll 1
    do {
        const uint4 *eight = reinterpret_cast<const uint4 *>(near.rough_positions + next);
        uint4 low = __ldg(eight), high = __ldg(eight + 1);
        test(low.x), test(low.y), test(low.z), test(low.w);
        test(high.x), test(high.y), test(high.z), test(high.w);
        next += 8;
    } while (next < end);
    return found >> (next - end);
}

template <class Sum, class Meet>
SHARED Floats<Sum> meet_nearby(const Job &job, int i, Particle me, Meet meet)
{
    const NeighbourJob &near = job.neighbours;
    unsigned mine = rough_position(near.cells, me.position);
    Floats<Sum> sum = {};
    for_each_range(near, key_of(near.cells, me.position, 0), [&](int begin, int end) {
        // A load of four must start at a multiple of four, so the first few may not belong.
        for (int first = begin & ~3; begin < end; begin = first += 32) {
            int last = min(first + 32, end) - 1;
            unsigned found = find_candidates(near, mine, first, last + 1);
            found &= (2U << (last - begin)) - 1;
            while (found) {
                int bit = 31 - __clz(found), j = last - bit;
                found ^= 1U << bit;
                Particle other = load_sorted(near, j);
                if (within_reach(near.cells, me.position, other.position) && j != i)
                    sum.add(floats_of(meet(job.params, me, other)));
            }
        }
    });
    return sum;
}

#else

// Each lane of a vector takes one of the others.
template <class Sum, class Meet>
SHARED Floats<Sum> meet_nearby(const Job &job, int i, Particle me, Meet meet)
{
    const NeighbourJob &near = job.neighbours;
    LaneSums<Sum> lanes = {};
    for_each_range(near, key_of(near.cells, me.position, 0), [&](int begin, int end) {
        for (int first = begin; first < end; first += LANES) {
            in_one_vector(job, [&](int lane) {
                Particle other = load_sorted(near, size_t(first) + lane);
                int j = first + lane;
                Floats<Sum> met = {};
                if (within_reach(near.cells, me.position, other.position) & (j != i) & (j < end))
                    met = floats_of(meet(job.params, me, other));
                lanes.add(lane, met);
            });
        }
    });

    Floats<Sum> sum = {};
    for (int lane = 0; lane < LANES; lane++)
        for (int k = 0; k < Floats<Sum>::COUNT; k++)
            sum.members[k] += lanes.members[k][lane];
    return sum;
}

#endif

// The buffer has been copied to `sorted`, so the step is free to overwrite it.
template <class Sum, class Meet, class Step>
SHARED void step_nearby(const Job &job, int i, Meet meet, Step step)
{
    const NeighbourJob &near = job.neighbours;
    Particle me = load_sorted(near, i);
    if (is_too_crowded(near))
        return;

    Floats<Sum> sum = is_lost(me.position) ? Floats<Sum>{} : meet_nearby<Sum>(job, i, me, meet);
    unsigned id = near.ids[i], width = job.params.width;
    me = step(int(id % width), int(id / width), job.params, me, same_bits<Sum>(sum));

    store_particle(job.vertices, near.count, near.writes_by_id ? id : i, me);
    if (!near.writes_by_id)
        count_particle(near, i, key_of(near.next_cells, me.position, id));
    if (i == 0)
        near.report->steps_done = near.step + 1;
}

} // namespace swell
