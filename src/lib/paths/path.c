// The one place that chooses a path.
#include "path.h"

#include "lib/base/error.h"

static const Path *const paths[SWELL_PATH_COUNT] = {
#ifdef SWELL_HAVE_CUDA
    [SWELL_PATH_INTEROP] = &interop_path,
    [SWELL_PATH_COPY] = &copy_path,
#endif
    [SWELL_PATH_CPU] = &cpu_path,
};

#define NO_CUDA "this swell was built without CUDA; install the CUDA Toolkit and run make again"

#ifndef SWELL_HAVE_CUDA
void swell_cuda_info(SwellCudaInfo *info)
{
    *info = (SwellCudaInfo){.gl_device = -1, .problem = NO_CUDA};
}

void swell_warm_up(void)
{
}
#endif

static bool works(PathProbes *probes, SwellPath id)
{
    if (!probes->of[id].tried) {
        SwellError *note = &probes->of[id].note;
        probes->of[id].tried = true;
        probes->of[id].works = paths[id] ? paths[id]->probe(&probes->of[id].device, note)
                                         : FAIL(note, SWELL_ERROR_UNAVAILABLE, NO_CUDA);
    }
    return probes->of[id].works;
}

bool choose_path(PathProbes *probes, SwellPath wanted, PathChoice *choice, SwellError *error)
{
    // A path that is named gets another try: whatever stood in its way may have passed.
    if (!probes->of[wanted].works)
        probes->of[wanted].tried = false;

    SwellPath id = wanted;
    if (wanted == SWELL_PATH_AUTO) {
        for (id = SWELL_PATH_INTEROP; !works(probes, id) && id < SWELL_PATH_CPU; id++) {
        }
    } else if (!works(probes, id)) {
        return FAIL(error, SWELL_ERROR_UNAVAILABLE, "the %s path is unavailable: %s",
                    swell_path_names[id], probes->of[id].note.message);
    }

    // The reason for a fallback is what was wrong with the path before it.
    bool fell_back = wanted == SWELL_PATH_AUTO && id != SWELL_PATH_INTEROP;
    *choice = (PathChoice){paths[id], probes->of[id].device,
                           probes->of[fell_back ? id - 1 : id].note.message};
    return true;
}
