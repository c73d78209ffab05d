// Device memory, imitated with page protection so that a wrong access stops at its instruction.
#include "allocation.h"

#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

enum {
    ALIGNMENT = 16, // a float4's; more would leave a gap before the guard page
    LEAST_GUARD = 1 << 20,
    RETIRED_KEPT = 64, // their addresses stay reserved, so that a stale pointer is recognised
    CANARY = 0xc3,     // fills the parts of an allocation's pages that are not the allocation's
};

static Allocation *allocations; // newest first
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

Allocation *standin_allocation_new(MemoryKind kind, size_t size, uint32_t poison)
{
    size_t page_bytes = round_up(size, sysconf(_SC_PAGESIZE));
    size_t guard_bytes = page_bytes + LEAST_GUARD;
    char *reserved = mmap(NULL, page_bytes + 2 * guard_bytes, PROT_NONE,
                          MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    if (reserved == MAP_FAILED)
        return NULL;
    char *pages = reserved + guard_bytes, *start = pages + page_bytes - round_up(size, ALIGNMENT);
    Allocation *allocation = malloc(sizeof *allocation);
    if (!allocation || mprotect(pages, page_bytes, PROT_READ | PROT_WRITE) != 0) {
        munmap(reserved, page_bytes + 2 * guard_bytes);
        free(allocation);
        return NULL;
    }
    *allocation =
        (Allocation){kind, start, size, false, false, pages, page_bytes, guard_bytes, allocations};
    memset(pages, CANARY, start - pages);
    standin_poison(start, size, poison);
    memset(start + size, CANARY, round_up(size, ALIGNMENT) - size);
    standin_allocation_open(allocation, false);
    return allocations = allocation;
}

void standin_allocation_retire(Allocation *allocation)
{
    allocation->retired = true;
    madvise(allocation->pages, allocation->page_bytes, MADV_DONTNEED);
    standin_allocation_open(allocation, false);

    int retired = 0;
    for (Allocation **link = &allocations; *link;) {
        Allocation *old = *link;
        if (old != allocation && old->retired && ++retired > RETIRED_KEPT) {
            *link = old->older;
            munmap(old->pages - old->guard_bytes, old->page_bytes + 2 * old->guard_bytes);
            free(old);
        } else {
            link = &old->older;
        }
    }
}

Allocation *standin_allocation_at(const void *address)
{
    for (Allocation *allocation = allocations; allocation; allocation = allocation->older) {
        uintptr_t offset =
            (uintptr_t)address - (uintptr_t)(allocation->pages - allocation->guard_bytes);
        if (offset < allocation->page_bytes + 2 * allocation->guard_bytes)
            return allocation;
    }
    return NULL;
}

static bool host_may_use(const Allocation *allocation)
{
    return allocation->kind == MEMORY_PINNED || allocation->kind == MEMORY_MANAGED;
}

void standin_allocation_open(Allocation *allocation, bool open)
{
    bool usable = !allocation->retired && (open || host_may_use(allocation));
    int access = allocation->read_only ? PROT_READ : PROT_READ | PROT_WRITE;
    mprotect(allocation->pages, allocation->page_bytes, usable ? access : PROT_NONE);
}

Rule standin_judge_access(const Allocation *allocation, const void *address, size_t size,
                          bool writing, char *detail, size_t capacity)
{
    bool mapped = allocation->kind == MEMORY_MAPPED;
    ptrdiff_t offset = (const char *)address - allocation->start;
    if (allocation->retired) {
        snprintf(detail, capacity, "used %s",
                 mapped ? "a pointer from a map that has ended" : "memory that has been freed");
        return RULE_STALE_POINTER;
    }
    if (offset < 0 || (size_t)offset > allocation->size || size > allocation->size - offset) {
        snprintf(detail, capacity, "went %s of %s of %zu bytes, to byte %td",
                 offset < 0 ? "before the start" : "past the end",
                 mapped ? "a mapped buffer" : "an allocation", allocation->size,
                 offset < 0 ? offset : offset + (ptrdiff_t)size - 1);
        return RULE_OVERRUN;
    }
    snprintf(detail, capacity, "wrote to a resource that is registered as read-only");
    return writing && allocation->read_only ? RULE_READ_ONLY_WRITTEN : RULE_NONE;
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
    for (Allocation *allocation = allocations; allocation; allocation = allocation->older) {
        if (!allocation->retired)
            standin_allocation_open(allocation, true);
    }
    if (hidden_size)
        mprotect(hidden_pages, hidden_size, PROT_NONE);
    in_kernel = true;
}

static void check_canaries(const Allocation *allocation, const char *from, const char *to)
{
    while (from < to && *from == (char)CANARY)
        from++;
    char detail[128];
    if (from < to && standin_judge_access(allocation, from, 1, true, detail, sizeof detail))
        standin_report(RULE_OVERRUN, NULL, "the kernel launched here %s", detail);
}

void standin_end_kernel(void)
{
    in_kernel = false;
    standin_unhide();
    for (Allocation *allocation = allocations; allocation; allocation = allocation->older) {
        if (allocation->retired)
            continue;
        check_canaries(allocation, allocation->pages, allocation->start);
        check_canaries(allocation, allocation->start + allocation->size,
                       allocation->pages + allocation->page_bytes);
        standin_allocation_open(allocation, false);
    }
}

// ---- Explaining a segmentation fault ------------------------------------------------------------

static Rule explain(const char *address, char *detail, size_t capacity)
{
    const Allocation *allocation = standin_allocation_at(address);
    if (allocation && !in_kernel && !host_may_use(allocation)) {
        snprintf(detail, capacity, "followed a device pointer");
        return RULE_HOST_DEREFERENCE;
    }
    Rule rule = allocation ? standin_judge_access(allocation, address, 1, true, detail, capacity)
                           : RULE_NONE;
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
