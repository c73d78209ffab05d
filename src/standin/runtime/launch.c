// Runs a kernel's threads one after another. Only a kernel with barriers needs more than a
// loop: its threads get a stack each, and take turns from one barrier to the next.
#include <limits.h>
#include <stdlib.h>
#include <ucontext.h>

#include "internal.h"

enum { MAX_THREADS = 1024, MAX_BLOCK_DEPTH = 64, MAX_GRID_SIDE = 65535, STACK_SIZE = 128 << 10 };

#pragma GCC visibility push(default)
StandinIndex threadIdx, blockIdx, blockDim, gridDim;
#pragma GCC visibility pop

typedef struct Thread {
    ucontext_t context;
    void *stack;
    bool finished;
} Thread;

static const StandinLaunch *running;
static Thread threads[MAX_THREADS], *current;
static ucontext_t scheduler;

static uint64_t volume(StandinIndex size)
{
    return (uint64_t)size.x * size.y * size.z;
}

static StandinIndex nth(uint64_t n, StandinIndex size)
{
    return (StandinIndex){(unsigned)(n % size.x), (unsigned)(n / size.x % size.y),
                          (unsigned)(n / size.x / size.y)};
}

void standin_barrier(void)
{
    if (current)
        swapcontext(&current->context, &scheduler);
}

static void thread_main(void)
{
    running->run_thread(running->closure);
    current->finished = true;
}

static void prepare(Thread *thread)
{
    if (!thread->stack && !(thread->stack = malloc(STACK_SIZE)))
        abort();
    thread->finished = false;
    getcontext(&thread->context);
    thread->context.uc_stack = (stack_t){.ss_sp = thread->stack, .ss_size = STACK_SIZE};
    thread->context.uc_link = &scheduler;
    makecontext(&thread->context, thread_main, 0);
}

static void run_block_in_turns(unsigned count)
{
    for (unsigned i = 0; i < count; i++)
        prepare(&threads[i]);
    for (unsigned unfinished = count; unfinished > 0;) {
        for (unsigned i = 0; i < count; i++) {
            if (threads[i].finished)
                continue;
            current = &threads[i];
            threadIdx = nth(i, blockDim);
            swapcontext(&scheduler, &current->context);
            unfinished -= current->finished;
        }
    }
    current = NULL;
}

static void run_block(void)
{
    for (threadIdx.z = 0; threadIdx.z < blockDim.z; threadIdx.z++)
        for (threadIdx.y = 0; threadIdx.y < blockDim.y; threadIdx.y++)
            for (threadIdx.x = 0; threadIdx.x < blockDim.x; threadIdx.x++)
                running->run_thread(running->closure);
}

static cudaError_t check_shape(StandinIndex grid, StandinIndex block)
{
    if (volume(block) == 0 || block.x > MAX_THREADS || block.y > MAX_THREADS ||
        block.z > MAX_BLOCK_DEPTH || volume(block) > MAX_THREADS)
        return standin_fault(RULE_BAD_LAUNCH, cudaErrorInvalidConfiguration,
                             "asks for blocks of %u x %u x %u threads", block.x, block.y, block.z);
    if (volume(grid) == 0 || grid.x > INT_MAX || grid.y > MAX_GRID_SIDE || grid.z > MAX_GRID_SIDE)
        return standin_fault(RULE_BAD_LAUNCH, cudaErrorInvalidConfiguration,
                             "asks for a grid of %u x %u x %u blocks", grid.x, grid.y, grid.z);
    return cudaSuccess;
}

static cudaError_t check_arguments(const StandinLaunch *launch)
{
    for (int i = 0; i < launch->argument_count; i++) {
        const Allocation *allocation = standin_allocation_at(launch->pointers[i]);
        if (launch->pointers[i] && !allocation)
            return standin_fault(RULE_HOST_MEMORY_IN_KERNEL, cudaErrorIllegalAddress,
                                 "passes a pointer that is not to device memory, as argument %d",
                                 i + 1);
        if (allocation && allocation->kind == MEMORY_PINNED)
            standin_count_host_copy("a kernel's use of pinned memory", allocation->size);
    }
    return cudaSuccess;
}

cudaError_t standin_launch(const StandinLaunch *launch)
{
    TRY(standin_enter("the launch"));
    TRY(standin_check_stream(launch->stream));
    TRY(check_shape(launch->grid, launch->block));
    TRY(check_arguments(launch));
    standin_tally.launches++;
    uint64_t thread_count = volume(launch->grid) * volume(launch->block);
    if (thread_count > standin_tally.most_threads)
        standin_tally.most_threads = thread_count;

    running = launch;
    gridDim = launch->grid;
    blockDim = launch->block;
    standin_begin_kernel();
    for (uint64_t block = 0; block < volume(gridDim); block++) {
        blockIdx = nth(block, gridDim);
        if (launch->has_barriers)
            run_block_in_turns((unsigned)volume(blockDim));
        else
            run_block();
    }
    standin_end_kernel();
    return cudaSuccess;
}
