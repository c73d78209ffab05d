// What the host tells the kernels of a simulation whose elements see each other. Both C and the
// kernels include it. src/lib/neighbours says in which order the passes run.
#pragma once

#ifdef __cplusplus
namespace swell // so that a kernel file is free to use these names
{
#endif

typedef enum Pass {
    // These call the scene's functions.
    PASS_SEED,
    PASS_DESCRIBE,
    PASS_MEET, // all pairs only: with a reach, the step does the meeting too
    PASS_STEP,

    // These are the counting sort, which is the same for every scene.
    PASS_COUNT,
    PASS_ADD_UP,
    PASS_SCAN,
    PASS_LIST,
    PASS_PLACE,
} Pass;

enum {
    BLOCK_THREADS = 128,
    BODIES_PER_BLOCK = 256,         // for all pairs
    SCAN_CELLS = BLOCK_THREADS * 8, // a block scans this many cells at a time
    MAX_CHUNKS = 2048,              // the table of cells is cut into chunks, one for each block
    MAX_STEPS_PER_BATCH = 64,       // the host waits for the kernels once in a batch
    SORTED_PADDING = 16,            // whole vectors are read, and so past the last particle
};

// Space is cut into cells, each a reach high and deep. There is no end to them, and they share the
// entries of one table: the key of cell (x, y, z) is (x + z * z_stride + y * y_stride) & mask.
// Cells that share a key are far apart, which costs a few tests of distance and loses no neighbour.
enum { TICKS_LOG2 = 6, TICKS = 1 << TICKS_LOG2 }; // positions are measured in 64ths of a reach
typedef struct CellLayout {
    float ticks_per_unit;
    int x_cuts_log2; // along x, a reach may be cut into 2 or 4 cells
    unsigned z_stride, y_stride, mask;
    float reach_squared;
} CellLayout;

typedef struct ChunkTotal {
    unsigned particles;
    float crowding;
} ChunkTotal;

// What the kernels tell the host.
typedef struct StepReport {
    int steps_done; // of this batch
    float crowding; // the sum of the squares of the cells' counts: the pairs that share a cell
    int has_reach, sum_floats;
    float reaches[MAX_STEPS_PER_BATCH];
} StepReport;

typedef struct NeighbourJob {
    Pass pass;
    int count;      // of all particles
    int first, end; // those that this launch covers
    int step;       // its number in the batch
    StepReport *report;

    // Neighbours on the mesh.
    const void *before;

    // All pairs. The others are split into parts, and each part leaves its own sums.
    float *sums;
    int parts, part_size;

    // Within a reach.
    CellLayout cells, next_cells;
    int chunk_cells;     // how many keys a chunk has
    float most_crowding; // above it the step does nothing, since one launch would take too long
    int ids_unset;       // there has been no sort yet
    int reads_by_id, writes_by_id; // in the buffer, as opposed to in the order of the last sort
    unsigned *counts, *starts;     // for each key
    ChunkTotal *chunk_totals;
    unsigned *tags;       // for each particle in the buffer: first its key, later its id
    unsigned *listed_ids; // by cell, but in any order within one

    // By cell, and within a cell by id. A particle's id is y * width + x.
    void *sorted;
    unsigned *ids, *rough_positions;
} NeighbourJob;

#ifdef __cplusplus
} // namespace swell
using swell::NeighbourJob;
#endif
