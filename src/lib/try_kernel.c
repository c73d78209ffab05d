// Runs a user's kernel where nothing depends on it, to see whether it crashes or hangs.
#include <sys/param.h>

#include "lib/base/error.h"
#include "lib/instance/jobs.h"
#include "lib/instance/settings.h"

enum { MOST_ELEMENTS = 1 << 20, MOST_FRAMES = 32, BYTES_PER_ELEMENT = 32 /* of a particle */ };

#define SECONDS_BETWEEN_FRAMES 0.41 // no divisor of 2 pi, so that the frames see many phases

static bool run_frames(const Processor *processor, const Module *module,
                       const SwellSettings *settings, double time, SwellError *error)
{
    bool paints_mesh = swell_kernel_kind(settings->kernel) != swell_scene_kind(settings->scene);
    int width = paints_mesh ? LIVE_SIDE : MIN(settings->width, MOST_ELEMENTS);
    int height = MIN(paints_mesh ? LIVE_SIDE : settings->height, MOST_ELEMENTS / width);
    void *memory = NULL;
    if (!processor->allocate(&memory, (size_t)width * height * BYTES_PER_ELEMENT, error))
        return false;

    bool ran = true;
    for (int i = 0; ran && i < MIN(MOST_ELEMENTS / (width * height), MOST_FRAMES); i++) {
        Job job = make_job(&(Swell){.settings = *settings}, width, height,
                           time + i * SECONDS_BETWEEN_FRAMES, NULL);
        job.vertices = job.texels = memory;
        job.seeding = i == 0;
        job.steps = 1;
        job.moments[0] = (Moment){job.params.time, job.params.phase};
        ran = processor->launch(module, &job, error);
    }
    char first_byte; // reading it waits for the kernels, and brings their faults to light
    ran = ran && processor->copy(&first_byte, memory, 1, error);
    processor->release(memory);
    return ran;
}

static bool try_on(const Processor *processor, const SwellSettings *settings, double time,
                   SwellError *error)
{
    Module module = {0};
    if (!kernel_code(settings->kernel, processor->is_gpu, &module.code, error))
        return false;
    SwellError why;
    bool ran = processor->load(&module, &why)
                   ? run_frames(processor, &module, settings, time, error)
                   : FAIL(error, SWELL_ERROR_UNAVAILABLE, "cannot try the kernel: %s", why.message);
    processor->unload(&module);
    return ran;
}

#ifdef SWELL_HAVE_CUDA
// Just the corners, the middle and what is between them: a GPU's kernel may be slow on a CPU.
static bool launch_samples(const Module *module, const Job *job, SwellError *error)
{
    (void)error;
    int width = MIN(job->params.width, 32);
    for (int down = 0; down <= 2; down++) {
        for (int across = 0; across <= 2; across++) {
            Tile tile = {(job->params.width - width) * across / 2,
                         (job->params.height - 1) * down / 2, width, 1};
            module->code.cpu_entry(job, tile);
        }
    }
    return true;
}

// A fault or an endless loop on a GPU can stall all that shares it, the desktop included. On the
// CPU it costs one process, so the plain mistakes are met there.
static bool try_on_gpu(const SwellSettings *settings, double time, SwellError *error)
{
    Processor sampler = cpu_processor;
    sampler.launch = launch_samples;
    try_on(&sampler, settings, time, NULL); // a kernel that only CUDA can compile goes without
    return try_on(&gpu_processor, settings, time, error);
}
#endif

bool swell_try_kernel(const SwellSettings *settings, double time, SwellError *error)
{
    if (!check_settings(settings, error))
        return false;
    if (!settings->kernel)
        return FAIL(error, SWELL_ERROR_ARGUMENT, "the settings have no kernel to try");
    if (!swell_kernel_compile(settings->kernel, settings->path, error))
        return false;
#ifdef SWELL_HAVE_CUDA
    if (settings->path != SWELL_PATH_CPU)
        return try_on_gpu(settings, time, error);
#endif
    return try_on(&cpu_processor, settings, time, error);
}
