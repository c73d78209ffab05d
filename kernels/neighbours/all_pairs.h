// A step for particles that all meet each other. One pass leaves their sums, and the next steps
// them, so the buffer needs no second copy.
#pragma once

#include "sum.h"

namespace swell
{

// A block meets BODIES_PER_BLOCK bodies with one part of the others. Splitting the others gives a
// GPU enough blocks even when there are few bodies.
struct PairBlock {
    int first_body, part, first_other, end_other;
};

SHARED PairBlock find_pair_block(const NeighbourJob &pairs, int block)
{
    // The part that holds the block's own bodies is the slowest, so those blocks start first.
    int groups = (pairs.end - pairs.first - 1) / BODIES_PER_BLOCK + 1;
    int first_body = pairs.first + block % groups * BODIES_PER_BLOCK;
    int part = (first_body / pairs.part_size + block / groups) % pairs.parts;
    return {first_body, part, part * pairs.part_size,
            min((part + 1) * pairs.part_size, pairs.count)};
}

template <class Sum> SHARED float &stored_sum(const NeighbourJob &pairs, int part, int k, int body)
{
    return pairs.sums[size_t(part * Floats<Sum>::COUNT + k) * pairs.count + body];
}

#ifdef __CUDACC__

// Every warp holds all of the block's bodies in registers, so one read of another serves many
// pairs.
enum { WARP = 32, WARPS = BLOCK_THREADS / WARP, HELD = BODIES_PER_BLOCK / WARP };

// The tile holds each particle's floats one place further on. A GPU has two banks of registers, odd
// and even, and this puts `other.position.x` in the opposite bank to `me.position.x`, so that both
// can be read at once. It also brings velocity.w, often a mass, in one load with the position.
SHARED Particle rotated(Particle particle)
{
    float4 p = particle.position, v = particle.velocity;
    return {{v.w, p.x, p.y, p.z}, {p.w, v.x, v.y, v.z}};
}

SHARED Particle rotated_back(Particle particle)
{
    float4 a = particle.position, b = particle.velocity;
    return {{a.y, a.z, a.w, b.x}, {b.y, b.z, b.w, a.x}};
}

// Each warp has met different others, so their sums are added.
template <class Sum>
SHARED void store_sums(const NeighbourJob &pairs, PairBlock share, const Floats<Sum> (&sums)[HELD])
{
    __shared__ float of_warp[WARPS][BODIES_PER_BLOCK];
#pragma unroll
    for (int k = 0; k < Floats<Sum>::COUNT; k++) {
        __syncthreads();
#pragma unroll
        for (int held = 0; held < HELD; held++)
            of_warp[threadIdx.x / WARP][held * WARP + threadIdx.x % WARP] = sums[held].members[k];
        __syncthreads();
        for (int i = threadIdx.x; i < BODIES_PER_BLOCK; i += BLOCK_THREADS) {
            float sum = 0;
            for (int warp = 0; warp < WARPS; warp++)
                sum += of_warp[warp][i];
            if (share.first_body + i < pairs.count)
                stored_sum<Sum>(pairs, share.part, k, share.first_body + i) = sum;
        }
    }
}

// The block brings the others into shared memory, a tile at a time. Each warp meets a quarter of
// it.
template <class Sum, class Meet> SHARED void meet_all(const Job &job, int block, Meet meet)
{
    const NeighbourJob &pairs = job.neighbours;
    PairBlock share = find_pair_block(pairs, block);
    auto body = [&](int held) {
        return min(share.first_body + held * WARP + int(threadIdx.x % WARP), pairs.count - 1);
    };
    Particle me[HELD];
    Floats<Sum> sums[HELD] = {};
#pragma unroll
    for (int held = 0; held < HELD; held++)
        me[held] = load_particle(job.vertices, pairs.count, body(held));

    __shared__ Particle tile[BLOCK_THREADS];
    for (int first = share.first_other; first < share.end_other; first += BLOCK_THREADS) {
        int size = min(share.end_other - first, int(BLOCK_THREADS));
        __syncthreads();
        if (int(threadIdx.x) < size)
            tile[threadIdx.x] =
                rotated(load_particle(job.vertices, pairs.count, first + threadIdx.x));
        __syncthreads();

        auto meet_other = [&](int j, bool may_be_me) {
            Particle other = rotated_back(tile[j]);
#pragma unroll
            for (int held = 0; held < HELD; held++)
                if (!may_be_me || first + j != body(held))
                    sums[held].add(floats_of(meet(job.params, me[held], other)));
        };
        int quarter = threadIdx.x / WARP * WARP;
        if (size < BLOCK_THREADS || unsigned(first - share.first_body) < BODIES_PER_BLOCK) {
#pragma unroll 1
            for (int j = quarter; j < min(quarter + WARP, size); j++)
                meet_other(j, true);
        } else {
#pragma unroll 8
            for (int j = 0; j < WARP; j++)
                meet_other(quarter + j, false);
        }
    }
    store_sums<Sum>(pairs, share, sums);
}

#else

// Each lane of a vector takes one body, and all lanes meet the same other.
template <class Sum, class Meet>
SHARED void meet_lanes(const Job &job, PairBlock share, int first, Meet meet)
{
    const NeighbourJob &pairs = job.neighbours;
    alignas(64) float own[8][LANES];
    for (int lane = 0; lane < LANES; lane++) {
        Particle me = load_particle(job.vertices, pairs.count, min(first + lane, pairs.count - 1));
        for (int k = 0; k < 8; k++)
            own[k][lane] = floats_of(me).members[k];
    }

    LaneSums<Sum> sums = {};
    auto meet_others = [&](int begin, int end, bool may_be_me) {
        for (int j = max(begin, share.first_other); j < min(end, share.end_other); j++) {
            Particle other = load_particle(job.vertices, pairs.count, j);
            in_one_vector(job, [&](int lane) {
                Particle me = {make_float4(own[0][lane], own[1][lane], own[2][lane], own[3][lane]),
                               make_float4(own[4][lane], own[5][lane], own[6][lane], own[7][lane])};
                if (!may_be_me || min(first + lane, pairs.count - 1) != j)
                    sums.add(lane, floats_of(meet(job.params, me, other)));
            });
        }
    };
    meet_others(0, first, false);
    meet_others(first, first + LANES, true);
    meet_others(first + LANES, pairs.count, false);

    for (int k = 0; k < Floats<Sum>::COUNT; k++)
        for (int lane = 0; lane < min(int(LANES), pairs.count - first); lane++)
            stored_sum<Sum>(pairs, share.part, k, first + lane) = sums.members[k][lane];
}

template <class Sum, class Meet> SHARED void meet_all(const Job &job, int block, Meet meet)
{
    PairBlock share = find_pair_block(job.neighbours, block);
    int end = min(share.first_body + BODIES_PER_BLOCK, job.neighbours.count);
    for (int first = share.first_body; first < end; first += LANES)
        meet_lanes<Sum>(job, share, first, meet);
}

#endif

template <class Sum, class Step> SHARED void step_with_sums(const Job &job, int i, Step step)
{
    const NeighbourJob &pairs = job.neighbours;
    Floats<Sum> sum = {};
#ifdef __CUDACC__
#pragma unroll 16 // so that many loads are under way at once
#endif
    for (int part = 0; part < pairs.parts; part++)
        for (int k = 0; k < Floats<Sum>::COUNT; k++)
            sum.members[k] += stored_sum<Sum>(pairs, part, k, i);

    int width = job.params.width;
    Particle old = load_particle(job.vertices, pairs.count, i);
    store_particle(job.vertices, pairs.count, i,
                   step(i % width, i / width, job.params, old, same_bits<Sum>(sum)));
}

} // namespace swell
