#include "caveats.h"

#define NAMES(...) ((const char *const[]){__VA_ARGS__, NULL})

static const struct {
    const char *const *names;
    bool spoils;
    const char *text;
} caveats[] = {
    {NAMES("__shared__", "__syncthreads*"), true,
     "The stand-in cannot imitate shared memory and barriers faithfully: it runs a block's threads "
     "in turns, so a missing barrier may not show."},
    {NAMES("__shfl*", "__ballot*", "__any_sync", "__all_sync", "__match_*", "__reduce_*",
           "__syncwarp", "__activemask", "__threadfence*", "cooperative_groups"),
     true, "The stand-in cannot imitate warps, fences or groups of threads."},
    {NAMES("thrust", "cub", "curand*", "cuda_fp16", "__half*", "asm", "__asm*", "__CUDA_ARCH__",
           "cudaTextureObject_t", "cudaGraph_t", "cudaLaunch*", "cudaGetSymbolAddress",
           "cudaMallocArray", "cudaArrayGetInfo", "cudaGetChannelDesc", "cudaMemcpy3D*",
           "cudaMemset2D*", "cudaHostRegister", "cudaHostGetDevicePointer", "cudaFunc*",
           "cudaMemPrefetchAsync", "cudaOccupancyMaxActive*", "cudaSetDeviceFlags", "atomicCAS",
           "atomicInc", "atomicDec", "atomicAnd", "atomicXor"),
     true, "The stand-in cannot imitate this part of CUDA."},
    {NAMES("atomic*"), false,
     "Threads run one at a time on the stand-in, so it cannot imitate races or their order."},
    {NAMES("cudaStreamCreate*"), false,
     "All streams run in order on the stand-in, so it cannot imitate a race between them."},
};

bool find_caveats(const Source *source, GPtrArray *notes)
{
    bool spoils = false;
    for (size_t i = 0; i < G_N_ELEMENTS(caveats); i++) {
        int line = 0;
        g_autofree char *name = source_uses(source, caveats[i].names, &line);
        if (!name)
            continue;
        g_ptr_array_add(notes, g_strdup_printf("Line %d uses %s. %s Try --gpu as well.", line, name,
                                               caveats[i].text));
        spoils |= caveats[i].spoils;
    }
    return spoils;
}

bool may_be_caveat(Rule rule)
{
    const Rule possible[] = {RULE_COMPILE_ERROR, RULE_WRONG_VALUE, RULE_UNWRITTEN,
                             RULE_OPEN_SEAM,     RULE_SPLIT_POLE,  RULE_UNINITIALISED_READ,
                             RULE_CRASH,         RULE_TIME_LIMIT,  RULE_HOST_MEMORY_IN_KERNEL};
    for (size_t i = 0; i < G_N_ELEMENTS(possible); i++) {
        if (rule == possible[i])
            return true;
    }
    return false;
}
