#include "caveats.h"

#include "common/text.h"

static const struct {
    const char *const *names;
    bool spoils;
    const char *text;
} caveats[] = {
    {WORDS("__shared__", "__syncthreads*"), true,
     "The stand-in cannot imitate shared memory and barriers faithfully: it runs a block's threads "
     "in turns, so a missing barrier may not show."},
    {WORDS("__shfl*", "__ballot*", "__any_sync", "__all_sync", "__match_*", "__reduce_*",
           "__syncwarp", "__activemask", "__threadfence*", "cooperative_groups"),
     true, "The stand-in cannot imitate warps, fences or groups of threads."},
    {WORDS("thrust", "cub", "curand*", "cuda_fp16", "__half*", "asm", "__asm*", "__CUDA_ARCH__",
           "cudaTextureObject_t", "cudaGraph_t", "cudaLaunch*", "cudaGetSymbolAddress",
           "cudaMallocArray", "cudaArrayGetInfo", "cudaGetChannelDesc", "cudaMemcpy3D*",
           "cudaMemset2D*", "cudaHostRegister", "cudaHostGetDevicePointer", "cudaFunc*",
           "cudaMemPrefetchAsync", "cudaOccupancyMaxActive*", "cudaSetDeviceFlags", "atomicCAS",
           "atomicInc", "atomicDec", "atomicAnd", "atomicXor", "cuda_profiler_api", "nvtx*",
           "nvToolsExt"),
     true, "The stand-in cannot imitate this part of CUDA."},
    {WORDS("atomic*"), false,
     "Threads run one at a time on the stand-in, so it cannot imitate races or their order."},
    {WORDS("cudaStreamCreate*"), false,
     "All streams run in order on the stand-in, so it cannot imitate a race between them."},
};

static void add_note(GPtrArray *notes, int line, const char *name, const char *text)
{
    g_ptr_array_add(notes,
                    g_strdup_printf("Line %d uses %s. %s Try --gpu as well.", line, name, text));
}

// Families of CUDA's names of which the stand-in has only the common ones. They are narrow, so that
// a misspelt cudaGraphics call is still a mistake.
#define PARTLY_IMITATED                                                                            \
    "(?:make_)?u?(?:char|short|int|long|longlong|float|double)[1-4]|"                              \
    "__\\w+_r[nzud]|__ldc.|__st(?:c.|w.)|__noinline__|__grid_constant__|__trap|clock(?:64)?|"      \
    "(?:u|ll|ull)(?:min|max)|r?norm[34]df?|normcdf\\w*|erfc?invf?|sincospi|atomic\\w+_\\w+|"       \
    "CUDART_\\w+|cuda(?:Error|DevAttr|Limit|ChannelFormat|Pointer)[A-Z]\\w+|cudaDeviceProp|"       \
    "cudaDevice[GS]etLimit|cuda\\w+Priority\\w*|cudaCreateChannelDesc|(?:make_)?cudaExtent"

// Whether the compiler's first error is that it does not know one of those.
static bool find_missing_name(const Finding *mistake, GPtrArray *notes)
{
    g_autoptr(GRegex) unknown = g_regex_new("^.*\\nline \\d+: '(?:struct )?(" PARTLY_IMITATED
                                            ")' (?:was not declared|does not name|has no member)",
                                            0, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    if (!g_regex_match(unknown, mistake->detail, 0, &match))
        return false;
    g_autofree char *name = g_match_info_fetch(match, 1);
    add_note(notes, mistake->line, name, "The stand-in has only the common parts of CUDA.");
    return true;
}

bool find_caveats(const LabFile *source, const Finding *mistake, GPtrArray *notes)
{
    bool spoils = find_missing_name(mistake, notes);
    for (size_t i = 0; i < G_N_ELEMENTS(caveats); i++) {
        int line = 0;
        g_autofree char *name = lab_file_uses(source, caveats[i].names, &line);
        if (!name)
            continue;
        add_note(notes, line, name, caveats[i].text);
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
