#include "missing_names.h"

#include <glib.h>

#include "driver.h"

char *find_missing_name(const char *message)
{
    g_autoptr(GRegex) pattern = g_regex_new(
        "^(?|no (?:member|template|type) named '(?<name>\\w+)' in (?:namespace "
        ")?'(?<scope>[\\w:]+)|"
        "(?:use of undeclared identifier|unknown type name|no template named|identifier) "
        "['\"](?<name>\\w+)|'(?<name>[^']+)' file not found)",
        G_REGEX_RAW, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    if (!g_regex_match(pattern, message, 0, &match))
        return NULL;
    g_autofree char *scope = g_match_info_fetch_named(match, "scope");
    g_autofree char *name = g_match_info_fetch_named(match, "name");
    return scope && *scope ? g_strconcat(scope, "::", name, NULL) : g_steal_pointer(&name);
}

static const struct {
    const char *pattern, *instead;
} removed[] = {
    {"cudaThread(Synchronize|Exit|[GS]etLimit)",
     "cudaDeviceSynchronize and the other cudaDevice calls"},
    {"surface(Reference)?|cudaBindSurface\\w+", "a surface object, from cudaCreateSurfaceObject"},
    {"texture(Reference)?|cuda(Bind|Unbind)Texture\\w*",
     "a texture object, from cudaCreateTextureObject"},
    {"__(shfl|shfl_up|shfl_down|shfl_xor|ballot|any|all)", "the call whose name ends in _sync"},
};

// The families are narrow, so that a misspelt cudaGraphics call is still a mistake.
static const char lacking[] =
    "(thrust|cooperative_groups|cub)(::.+|/.+)|cub|cuda/.+|nvtx\\w+|nvtx3/"
    ".+|nvToolsExt\\.h|mma\\.h|"
    "cuda_(fp16|bf16|fp8|pipeline|occupancy)\\.h|cu(fft|blas|sparse|solver|Complex)\\w*\\.h|"
    "curand\\w*(MRG|Mtgp|Sobol|Generat|Seed|_poisson|_discrete)\\w*|curandStatus_t|"
    "cuda(Graph|Ipc|External|MemPool|LaunchCooperative|LaunchKernelEx|Library)(?!ics)\\w*|"
    "cudaStream(Begin|End)Capture|CU(device|context|module|function|result|deviceptr)|cuInit|"
    "__v[a-z]+[24]|__dp[24]a\\w*|__half2?|__builtin_nontemporal\\w+|cyl_bessel_i[01]f?|CUDART_\\w+";

static bool matches(const char *pattern, const char *name)
{
    g_autofree char *whole = g_strdup_printf("^(%s)$", pattern);
    return g_regex_match_simple(whole, name, G_REGEX_RAW, 0);
}

char *explain_missing_name(const char *name, bool *is_our_lack)
{
    *is_our_lack = matches(lacking, name);
    if (*is_our_lack)
        return g_strconcat(STANDIN_LACKS, name, NULL);
    for (size_t i = 0; i < G_N_ELEMENTS(removed); i++) {
        if (matches(removed[i].pattern, name))
            return g_strdup_printf("CUDA has removed %s: use %s", name, removed[i].instead);
    }
    return NULL;
}
