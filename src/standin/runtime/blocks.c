// Device memory, imitated with page protection so that a wrong access stops at its instruction.
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#include "internal.h"

enum {
    ALIGNMENT = 16, // a float4's; more would leave a gap before the guard page
    LEAST_GUARD = 1 << 20,
    RETIRED_KEPT = 64, // their addresses stay reserved, so that a stale pointer is recognised
    CANARY = 0xc3,     // fills the parts of a block's pages that are not the block's
};

static Block *blocks; // newest first
static bool in_kernel;
static void *hidden_pages;
static size_t hidden_size;

static size_t round_up(size_t size, size_t unit)
{
    return (size + unit - 1) / unit * unit;
}

void standin_poison(void *memory, size_t size, uint32_t poison)
{
    for (size_t i = 0; i + sizeof poison <= size; i += sizeof poison)
        memcpy((char *)memory + i, &poison, sizeof poison);
}

Block *standin_block_new(Kind kind, size_t size, uint32_t poison)
{
    size_t page_bytes = round_up(size, sysconf(_SC_PAGESIZE));
    size_t guard_bytes = page_bytes + LEAST_GUARD;
    char *reserved = mmap(NULL, page_bytes + 2 * guard_bytes, PROT_NONE,
                          MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    if (reserved == MAP_FAILED)
        return NULL;
    char *pages = reserved + guard_bytes, *start = pages + page_bytes - round_up(size, ALIGNMENT);
    Block *block = malloc(sizeof *block);
    if (!block || mprotect(pages, page_bytes, PROT_READ | PROT_WRITE) != 0) {
        munmap(reserved, page_bytes + 2 * guard_bytes);
        free(block);
        return NULL;
    }
    *block = (Block){kind, start, size, false, false, pages, page_bytes, guard_bytes, blocks};
    memset(pages, CANARY, start - pages);
    standin_poison(start, size, poison);
    memset(start + size, CANARY, round_up(size, ALIGNMENT) - size);
    standin_block_open(block, false);
    return blocks = block;
}

void standin_block_retire(Block *block)
{
    block->retired = true;
    madvise(block->pages, block->page_bytes, MADV_DONTNEED);
    standin_block_open(block, false);

    int retired = 0;
    for (Block **link = &blocks; *link;) {
        Block *old = *link;
        if (old != block && old->retired && ++retired > RETIRED_KEPT) {
            *link = old->older;
            munmap(old->pages - old->guard_bytes, old->page_bytes + 2 * old->guard_bytes);
            free(old);
        } else {
            link = &old->older;
        }
    }
}

Block *standin_block_at(const void *address)
{
    for (Block *block = blocks; block; block = block->older) {
        uintptr_t offset = (uintptr_t)address - (uintptr_t)(block->pages - block->guard_bytes);
        if (offset < block->page_bytes + 2 * block->guard_bytes)
            return block;
    }
    return NULL;
}

static bool host_may_use(const Block *block)
{
    return block->kind == KIND_PINNED_MEMORY || block->kind == KIND_MANAGED_MEMORY;
}

void standin_block_open(Block *block, bool open)
{
    bool usable = !block->retired && (open || host_may_use(block));
    int access = block->read_only ? PROT_READ : PROT_READ | PROT_WRITE;
    mprotect(block->pages, block->page_bytes, usable ? access : PROT_NONE);
}

Rule standin_judge_access(const Block *block, const void *address, size_t size, bool writing,
                          char *detail, size_t capacity)
{
    bool mapped = block->kind == KIND_RESOURCE;
    ptrdiff_t offset = (const char *)address - block->start;
    if (block->retired) {
        snprintf(detail, capacity, "used %s",
                 mapped ? "a pointer from a map that has ended" : "memory that has been freed");
        return RULE_STALE_POINTER;
    }
    if (offset < 0 || (size_t)offset > block->size || size > block->size - offset) {
        snprintf(detail, capacity, "went %s of %s of %zu bytes, to byte %td",
                 offset < 0 ? "before the start" : "past the end",
                 mapped ? "a mapped buffer" : "an allocation", block->size,
                 offset < 0 ? offset : offset + (ptrdiff_t)size - 1);
        return RULE_OVERRUN;
    }
    snprintf(detail, capacity, "wrote to a resource that is registered as read-only");
    return writing && block->read_only ? RULE_READ_ONLY_WRITTEN : RULE_NONE;
}

// ---- Around a kernel ----------------------------------------------------------------------------

void standin_hide_from_kernels(void *pages, size_t size)
{
    hidden_pages = pages;
    hidden_size = size;
}

void standin_unhide(void)
{
    if (hidden_size)
        mprotect(hidden_pages, hidden_size, PROT_READ | PROT_WRITE);
}

void standin_begin_kernel(void)
{
    for (Block *block = blocks; block; block = block->older) {
        if (!block->retired)
            standin_block_open(block, true);
    }
    if (hidden_size)
        mprotect(hidden_pages, hidden_size, PROT_NONE);
    in_kernel = true;
}

static void check_canaries(const Block *block, const char *from, const char *to)
{
    while (from < to && *from == (char)CANARY)
        from++;
    char detail[128];
    if (from < to && standin_judge_access(block, from, 1, true, detail, sizeof detail))
        standin_report(RULE_OVERRUN, NULL, "the kernel launched here %s", detail);
}

void standin_end_kernel(void)
{
    in_kernel = false;
    standin_unhide();
    for (Block *block = blocks; block; block = block->older) {
        if (block->retired)
            continue;
        check_canaries(block, block->pages, block->start);
        check_canaries(block, block->start + block->size, block->pages + block->page_bytes);
        standin_block_open(block, false);
    }
}

// ---- Explaining a segmentation fault ------------------------------------------------------------

static Rule explain(const char *address, char *detail, size_t capacity)
{
    const Block *block = standin_block_at(address);
    if (block && !in_kernel && !host_may_use(block)) {
        snprintf(detail, capacity, "followed a device pointer");
        return RULE_HOST_DEREFERENCE;
    }
    Rule rule = block ? standin_judge_access(block, address, 1, true, detail, capacity) : RULE_NONE;
    if (rule)
        return rule;
    if ((uintptr_t)address - (uintptr_t)hidden_pages < hidden_size) {
        snprintf(detail, capacity, "used one of the host's global variables");
        return RULE_HOST_MEMORY_IN_KERNEL;
    }
    bool null = (uintptr_t)address < LEAST_GUARD;
    snprintf(detail, capacity, null ? "followed a null pointer" : "made a segmentation fault");
    return null ? RULE_NULL_POINTER : RULE_CRASH;
}

static void on_segmentation_fault(int number, siginfo_t *info, void *context)
{
    (void)context;
    char detail[160];
    int length = snprintf(detail, sizeof detail, in_kernel ? "a kernel " : "host code ");
    // An address that no pointer could hold is reported as 0, with another code.
    const char *address = info->si_code == SI_KERNEL ? MAP_FAILED : info->si_addr;
    standin_report_signal(explain(address, detail + length, sizeof detail - length), detail);
    signal(number, SIG_DFL); // the instruction runs again, and ends the process
}

void standin_watch_memory(void)
{
    static char stack[1 << 17]; // the program's own may be what has run out
    static bool watching;
    if (watching)
        return;
    watching = true;
    standin_trace(); // the first one loads a library, which a signal handler must not do
    sigaltstack(&(stack_t){.ss_sp = stack, .ss_size = sizeof stack}, NULL);
    struct sigaction action = {.sa_sigaction = on_segmentation_fault,
                               .sa_flags = SA_SIGINFO | SA_ONSTACK};
    sigaction(SIGSEGV, &action, NULL);
}
