#include "within_reach.h"

#include <math.h>
#include <sys/param.h>

#include "cell_layout.h"
#include "lib/base/error.h"

// Hands out the next part of the memory, aligned for the widest loads.
static void *take(char *memory, size_t *used, size_t count, size_t element_bytes)
{
    size_t start = *used;
    *used += roundup(count * element_bytes, 256);
    return memory ? memory + start : NULL;
}

// Returns the bytes needed: 48 for each particle and 8 for each key, so at most 64 a particle.
static size_t divide_memory(NeighbourJob *job, char *memory)
{
    size_t used = 0, count = job->count, keys = cell_table_size(job->count);
    size_t padded = count + SORTED_PADDING;
    job->sorted = take(memory, &used, padded, 8 * sizeof(float));
    job->rough_positions = take(memory, &used, padded, sizeof(unsigned));
    job->listed_ids = take(memory, &used, padded, sizeof(unsigned));
    job->ids = take(memory, &used, count, sizeof(unsigned));
    job->tags = take(memory, &used, count, sizeof(unsigned));
    job->counts = take(memory, &used, keys, sizeof(unsigned));
    job->starts = take(memory, &used, keys + 1, sizeof(unsigned));
    job->chunk_totals = take(memory, &used, MAX_CHUNKS, sizeof(ChunkTotal));
    job->chunk_cells = MAX((int)keys / MAX_CHUNKS, SCAN_CELLS);
    return used;
}

bool prepare_within_reach(Batch *batch)
{
    NeighbourJob *job = &batch->job.neighbours;
    if (!reserve_memory(batch, divide_memory(job, NULL)))
        return false;
    divide_memory(job, batch->simulation->memory);
    return true;
}

// Within a batch the buffer stays in the order of the last sort, since that makes the next one
// quick. The last step puts each particle back at its own index.
static void plan_step(Batch *batch, int step)
{
    NeighbourJob *job = &batch->job.neighbours;
    select_step(batch, step);
    job->reads_by_id = step == 0;
    job->writes_by_id = step == batch->steps - 1;
    job->cells = plan_cells(job->count, batch->report.reaches[step]);
    if (!job->writes_by_id)
        job->next_cells = plan_cells(job->count, batch->report.reaches[step + 1]);
    job->most_crowding =
        (float)(SLICE_SECONDS / seconds_for_pairs(batch, cells_in_reach(job->cells)));
}

static bool launch_step(Batch *batch, int step)
{
    plan_step(batch, step);
    const NeighbourJob *job = &batch->job.neighbours;
    int chunks = cell_table_size(job->count) / job->chunk_cells;
    return launch_blocks(batch, PASS_ADD_UP, chunks) && launch_blocks(batch, PASS_SCAN, chunks) &&
           launch_particles(batch, PASS_LIST, 0, job->count) &&
           launch_particles(batch, PASS_PLACE, 0, job->count) &&
           launch_particles(batch, PASS_STEP, 0, job->count);
}

// The sort found the cells so crowded that the last three passes did nothing. Nor did any later
// step, since it found the same counts.
static bool finish_crowded_step(Batch *batch, int step)
{
    plan_step(batch, step);
    NeighbourJob *job = &batch->job.neighbours;
    job->most_crowding = INFINITY;
    double fewest_pairs = batch->report.crowding;
    double most_pairs = fmin(fewest_pairs * cells_in_reach(job->cells), pow(job->count, 2));
    return check_step_time(batch, seconds_for_pairs(batch, fewest_pairs)) &&
           launch_particles(batch, PASS_LIST, 0, job->count) &&
           launch_in_slices(batch, PASS_PLACE, seconds_for_pairs(batch, fewest_pairs)) &&
           launch_in_slices(batch, PASS_STEP, seconds_for_pairs(batch, most_pairs));
}

static bool count_first_cells(Batch *batch)
{
    Simulation *simulation = batch->simulation;
    NeighbourJob *job = &batch->job.neighbours;
    job->ids_unset = simulation->sorted_count != job->count;
    simulation->sorted_count = 0; // until the batch has ended well
    if (job->ids_unset &&
        !simulation->processor->set(simulation->memory, 0, simulation->bytes, batch->error))
        return false;
    plan_step(batch, 0);
    return launch_particles(batch, PASS_COUNT, 0, job->count);
}

bool step_within_reach(Batch *batch)
{
    if (!count_first_cells(batch))
        return false;

    // A GPU gets all the steps at once, since a wait for it costs as much as a small step.
    int steps_ahead = batch->simulation->processor->is_gpu ? batch->steps : 1;
    for (int done = 0; done < batch->steps;) {
        int end = MIN(done + steps_ahead, batch->steps);
        for (int step = done; step < end; step++)
            if (!launch_step(batch, step))
                return false;
        if (!read_report(batch))
            return false;

        done = batch->report.steps_done;
        if (done < end) {
            if (!finish_crowded_step(batch, done++))
                return false;
            steps_ahead = 1;
        }
    }
    batch->simulation->sorted_count = batch->job.neighbours.count;
    return true;
}
