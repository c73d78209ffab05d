// The memory that kernels may use. Each piece lies between guard pages.
#pragma once

#include <stdint.h>

#include "standin/faults.h"

typedef enum MemoryKind {
    MEMORY_DEVICE,
    MEMORY_MAPPED,  // a copy of an OpenGL object
    MEMORY_MANAGED, // the host may use this kind and the next
    MEMORY_PINNED,
} MemoryKind;

typedef struct Allocation {
    MemoryKind kind;
    char *start;
    size_t size;
    bool read_only, retired;
    char *pages; // which hold start to start + size, at their very end
    size_t page_bytes, guard_bytes;
    struct Allocation *older;
} Allocation;

Allocation *standin_allocation_new(MemoryKind kind, size_t size, uint32_t poison);
void standin_allocation_retire(Allocation *allocation);

// Includes guard pages and retired allocations.
Allocation *standin_allocation_at(const void *address);

// Makes the memory usable as the device would find it, or as the host does.
void standin_allocation_open(Allocation *allocation, bool open);

// The same for all memory, around a kernel. Closing reports writes just outside an allocation.
void standin_begin_kernel(void);
void standin_end_kernel(void);

// Kernels may not touch these whole pages: the variables of the code that launches them.
void standin_hide_from_kernels(void *pages, size_t size);
void standin_unhide(void);

// The rule, if any, that the device breaks by such an access, and the words for it.
Rule standin_judge_access(const Allocation *allocation, const void *address, size_t size,
                          bool writing, char *detail, size_t capacity);

void standin_watch_memory(void);
void standin_poison(void *memory, size_t size, uint32_t poison);
