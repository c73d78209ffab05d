// Pinning host memory, which the copy path does and no lab does.
#include <glib.h>

#include "internal.h"

typedef struct Pinned {
    char *start;
    size_t size;
} Pinned;

static GSList *pinned;

bool unpin_all(void)
{
    bool any = pinned;
    g_clear_slist(&pinned, g_free);
    return any;
}

static Pinned *pinned_within(const char *start, size_t size)
{
    for (GSList *link = pinned; link; link = link->next) {
        Pinned *range = link->data;
        if (range->start < start + size && start < range->start + range->size)
            return range;
    }
    return NULL;
}

cudaError_t cudaHostRegister(void *memory, size_t size, unsigned flags)
{
    ENTER();
    if (!memory || size == 0 || flags != cudaHostRegisterDefault || pinned_within(memory, size))
        return standin_fault(RULE_BAD_ARGUMENT, cudaErrorInvalidValue,
                             "needs memory that is not pinned yet");
    pinned = g_slist_prepend(pinned, g_memdup2(&(Pinned){memory, size}, sizeof(Pinned)));
    return cudaSuccess;
}

cudaError_t cudaHostUnregister(void *memory)
{
    ENTER();
    Pinned *range = pinned_within(memory, 1);
    if (!range || range->start != memory)
        return standin_fault(RULE_BAD_HANDLE, cudaErrorInvalidValue,
                             "needs what cudaHostRegister was given");
    pinned = g_slist_remove(pinned, range);
    g_free(range);
    return released(cudaSuccess);
}
