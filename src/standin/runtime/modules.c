#include "modules.h"

#include <stdlib.h>
#include <string.h>

#include "calls.h"
#include "launch.h"
#include "standin/memory/protection.h"

// A kernel or a variable.
typedef struct Symbol {
    const char *mangled_name;
    StandinKernel kernel;
    const void *stub;
    Allocation *variable;
    bool has_own_pages; // the variable's host symbol
    struct Symbol *older;
} Symbol;

// Files may have static kernels of the same name, so each has its own list.
typedef struct Module {
    Symbol *symbols;
    struct Module *older;
} Module;

static Module *modules; // the first is the one that is being added
static bool has_unchecked_kernel;

bool standin_kernels_are_checked(void)
{
    return !has_unchecked_kernel;
}

static Symbol *add_symbol(const char *mangled_name)
{
    Symbol *symbol = malloc(sizeof *symbol);
    if (!symbol)
        abort();
    *symbol = (Symbol){mangled_name, .older = modules->symbols};
    return modules->symbols = symbol;
}

static Symbol *find_symbol(const Module *module, const char *mangled_name)
{
    Symbol *symbol = module->symbols;
    while (symbol && strcmp(symbol->mangled_name, mangled_name) != 0)
        symbol = symbol->older;
    return symbol;
}

StandinKernel *standin_find_kernel(const void *stub)
{
    for (const Module *module = modules; module && stub; module = module->older) {
        for (Symbol *symbol = module->symbols; symbol; symbol = symbol->older) {
            if (symbol->stub == stub)
                return &symbol->kernel;
        }
    }
    return NULL;
}

// NOLINTBEGIN(bugprone-reserved-identifier): the names are CUDA's.
#define EXPORTED(result, name, ...)                                                                \
    __attribute__((visibility("default"))) result name(__VA_ARGS__);                               \
    result name(__VA_ARGS__)

// ---- From the device half -----------------------------------------------------------------------

EXPORTED(Module *, standin_add_module, void (*list_shared)(void))
{
    Module *module = malloc(sizeof *module);
    if (!module)
        abort();
    *module = (Module){NULL, modules};
    standin_add_shared_list(list_shared);
    standin_watch_memory();
    return modules = module;
}

EXPORTED(void, standin_add_kernel, const char *mangled_name, const char *name, StandinEntry *entry,
         int checked, int waits, int most_threads)
{
    has_unchecked_kernel |= !checked;
    add_symbol(mangled_name)->kernel =
        (StandinKernel){name, entry, checked, waits, .most_threads = most_threads};
}

EXPORTED(void, standin_add_variable, const char *mangled_name, const char *name, char *start,
         const char *end, MemoryKind kind, int has_own_pages)
{
    Symbol *symbol = add_symbol(mangled_name);
    symbol->variable = standin_variable_new(kind, *name ? name : NULL, start, end - start);
    symbol->has_own_pages = has_own_pages;
}

// ---- From the host half, which passes more arguments than these need ----------------------------

EXPORTED(int, __cudaRegisterFunction, const Module *module, const void *stub,
         const char *mangled_name)
{
    Symbol *symbol = find_symbol(module, mangled_name);
    if (symbol)
        symbol->stub = stub;
    return 0;
}

EXPORTED(void, __cudaRegisterVar, const Module *module, const void *host_symbol,
         const char *mangled_name)
{
    const Symbol *symbol = find_symbol(module, mangled_name);
    if (!symbol)
        return;
    symbol->variable->host_symbol = host_symbol;
    if (symbol->has_own_pages)
        standin_lock_symbol(symbol->variable);
}

EXPORTED(void, __cudaRegisterFatBinaryEnd, void)
{
}

EXPORTED(void, __cudaUnregisterFatBinary, void)
{
}

// ---- Launches -----------------------------------------------------------------------------------

// What stood between <<< and >>>, until the kernel's stub asks for it. There are several if a
// kernel's argument is worked out by launching another.
typedef struct Configuration {
    dim3 grid, block;
    size_t shared_bytes;
    cudaStream_t stream;
} Configuration;

enum { MOST_NESTED = 16 };
static _Thread_local Configuration configurations[MOST_NESTED];
static _Thread_local unsigned nesting;

EXPORTED(unsigned, __cudaPushCallConfiguration, dim3 grid, dim3 block, size_t shared_bytes,
         cudaStream_t stream)
{
    configurations[nesting++ % MOST_NESTED] = (Configuration){grid, block, shared_bytes, stream};
    return 0;
}

EXPORTED(cudaError_t, __cudaPopCallConfiguration, dim3 *grid, dim3 *block, size_t *shared_bytes,
         cudaStream_t *stream)
{
    const Configuration *last = &configurations[--nesting % MOST_NESTED];
    *grid = last->grid;
    *block = last->block;
    *shared_bytes = last->shared_bytes;
    *stream = last->stream;
    return cudaSuccess;
}
// NOLINTEND(bugprone-reserved-identifier)

cudaError_t cudaLaunchKernel(const void *kernel, dim3 grid, dim3 block, void **arguments,
                             size_t shared_bytes, cudaStream_t stream)
{
    return standin_launch((StandinLaunch){standin_find_kernel(kernel),
                                          {grid.x, grid.y, grid.z},
                                          {block.x, block.y, block.z},
                                          shared_bytes,
                                          arguments,
                                          .stream = stream});
}
