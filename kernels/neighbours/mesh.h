// Runs a scene whose vertices see their neighbours on the mesh. A step reads one copy of the state
// and writes the other.
#pragma once

#include "state.h"

namespace swell
{

// The whole mesh, as it was before the step.
struct Grid {
    const void *state;
    int width, height;

    // Past an edge, it gives the nearest vertex on that edge.
    __device__ Particle at(int x, int y) const
    {
        int index = min(max(y, 0), height - 1) * width + min(max(x, 0), width - 1);
        return load_unchanging(state, width * height, index);
    }
};

SHARED Grid grid_before(const Job &job)
{
    return {job.neighbours.before, job.params.width, job.params.height};
}

#ifdef __CUDACC__

template <class Seed, class Step> SHARED void run_mesh(const Job &job, Seed seed, Step step)
{
    if (job.neighbours.pass == PASS_SEED) {
        seed_particles(job, blockIdx.x, seed);
        return;
    }
    Grid before = grid_before(job);
    Column column = my_column(job);
    for (int x = column.x, y = column.top; y < column.bottom; y++)
        store_particle(job.vertices, job.neighbours.count, y * before.width + x,
                       step(x, y, job.params, before.at(x, y), before));
}

#else

template <class Seed, class Step>
SHARED void run_mesh(const Job &job, Tile tile, Seed seed, Step step)
{
    if (job.neighbours.pass == PASS_SEED) {
        seed_particles(job, tile.x, seed);
        return;
    }
    Grid before = grid_before(job);
    alignas(64) float4 positions[TILE_WIDTH], velocities[TILE_WIDTH];
    for (int y = tile.y; y < tile.y + tile.height; y++) {
        for_each_lane(job, tile, [&](int i, int x) {
            Particle next = step(x, y, job.params, before.at(x, y), before);
            positions[i] = copy_of(next.position);
            velocities[i] = copy_of(next.velocity);
        });
        copy_row(row_in<float4>(job.vertices, job, tile, y), positions, tile);
        copy_row(row_in<float4>(velocities_of(job), job, tile, y), velocities, tile);
    }
}

#endif

} // namespace swell
