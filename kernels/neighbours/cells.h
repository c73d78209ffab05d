// Which cell a position lies in, and which cells lie within reach of it.
#pragma once

#include "state.h"

namespace swell
{

// A coordinate as a whole number of ticks, rounded down.
SHARED int ticks_along(float coordinate, float ticks_per_unit)
{
    // So far out, two floats are either equal or more than a reach apart. Any number will do that
    // is the same for equal ones.
    float whole = floorf(coordinate * ticks_per_unit);
    if (!(fabsf(whole) < 2e9f))
        return __float_as_int(coordinate);

    // The product was rounded, perhaps by many ticks. fmaf finds by how many.
    return int(whole) + int(floorf(fmaf(coordinate, ticks_per_unit, -whole)));
}

SHARED int3 ticks_of(const CellLayout &cells, float4 position)
{
    return make_int3(ticks_along(position.x, cells.ticks_per_unit),
                     ticks_along(position.y, cells.ticks_per_unit),
                     ticks_along(position.z, cells.ticks_per_unit));
}

// A particle at NaN or infinity meets nobody.
SHARED bool is_lost(float4 position)
{
    return !(isfinite(position.x) && isfinite(position.y) && isfinite(position.z));
}

// Lost particles are spread over the table, so that they crowd no cell.
SHARED unsigned key_of(const CellLayout &cells, float4 position, unsigned id)
{
    int3 ticks = ticks_of(cells, position);
    unsigned key = (ticks.x >> (TICKS_LOG2 - cells.x_cuts_log2)) +
                   (ticks.z >> TICKS_LOG2) * cells.z_stride +
                   (ticks.y >> TICKS_LOG2) * cells.y_stride;
    return (is_lost(position) ? id : key) & cells.mask;
}

// The low byte of each coordinate's ticks. That is enough to rule out most of the particles in the
// cells around, at a small part of the cost of their real positions.
SHARED unsigned rough_position(const CellLayout &cells, float4 position)
{
    int3 ticks = ticks_of(cells, position);
    return (ticks.x & 255U) << 8 | (ticks.y & 255U) << 16 | (ticks.z & 255U) << 24;
}

// The first pass of the counting sort, for the particle at index i of the buffer.
SHARED void count_particle(const NeighbourJob &job, int i, unsigned key)
{
    job.tags[i] = key;
    atomicAdd(&job.counts[key], 1U);
}

SHARED bool is_too_crowded(const NeighbourJob &job)
{
    return job.report->crowding > job.most_crowding;
}

// Calls visit(begin, end) with ranges of the sorted particles, which between them hold all that are
// within reach of a cell. A row of cells along x has keys that follow each other, so the 27 cells
// around are only 9 ranges.
template <class Visit>
SHARED void for_each_range(const NeighbourJob &job, unsigned key, Visit visit)
{
    const CellLayout &cells = job.cells;
    int x_cuts = 1 << cells.x_cuts_log2, table_size = cells.mask + 1;
    for (int y = -1; y <= 1; y++) {
        for (int z = -1; z <= 1; z++) {
            int first = (key + z * cells.z_stride + y * cells.y_stride - x_cuts) & cells.mask;

            // A row that runs past the end of the table goes on at its start.
            for (int end = first + 2 * x_cuts + 1; end > 0; end -= table_size, first = 0)
                visit(int(job.starts[first]), int(job.starts[min(end, table_size)]));
        }
    }
}

} // namespace swell
