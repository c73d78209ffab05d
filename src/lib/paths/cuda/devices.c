// Finds out which GPUs there are, which to use, and if none will do, why.
#include <stdio.h>

#include "gpu.h"
#include "lib/base/scenes.h"
#include "lib/gl/gl_context.h"
#include "lib/paths/processor.h"

// CUDA blames an old driver even when there is none at all.
static bool count_gpus(int *count, SwellError *error)
{
    int driver = 0;
    *count = 0;
    QUIETLY(cudaDriverGetVersion, &driver);
    if (driver == 0)
        return FAIL(error, SWELL_ERROR_UNAVAILABLE, "there is no NVIDIA driver");

    cudaError_t status = cudaGetDeviceCount(count);
    if (cuda_succeeded(status, "cudaGetDeviceCount", error) && *count > 0)
        return true;
    *count = 0;
    if (status == cudaErrorInsufficientDriver)
        describe(
            error, SWELL_ERROR_UNAVAILABLE,
            "the NVIDIA driver runs CUDA %d.%d at most, and this swell needs %d; update the driver",
            driver / 1000, driver % 1000 / 10, CUDART_VERSION / 1000);
    else if (status == cudaSuccess || status == cudaErrorNoDevice)
        describe(error, SWELL_ERROR_UNAVAILABLE, "CUDA finds no NVIDIA GPU");
    return false;
}

static bool describe_gpu(int device, SwellCudaDevice *description, SwellError *error)
{
    struct cudaDeviceProp properties;
    if (!CHECKED(error, cudaGetDeviceProperties, &properties, device))
        return false;
    snprintf(description->name, sizeof description->name, "%s", properties.name);
    description->capability = 10 * properties.major + properties.minor;
    description->memory = properties.totalGlobalMem;
    return true;
}

// OpenGL and CUDA number their GPUs separately, so only CUDA can say which one a context is on.
static int gpu_behind_gl(void)
{
    unsigned count = 0;
    int device = -1;
    bool found =
        current_gl_context() && QUIETLY(cudaGLGetDevices, &count, &device, 1, cudaGLDeviceListAll);
    return found && count > 0 ? device : -1;
}

bool select_gpu(int *device, SwellCudaDevice *description, SwellError *error)
{
    int count = 0;
    if (!count_gpus(&count, error))
        return false;
    *device = gpu_behind_gl();
    if ((*device < 0 && !CHECKED(error, cudaGetDevice, device)) ||
        !describe_gpu(*device, description, error))
        return false;
    if (description->capability < SWELL_OLDEST_CAPABILITY)
        return FAIL(
            error, SWELL_ERROR_UNAVAILABLE,
            "%s (sm_%d) is too old for CUDA %d; build swell with an older toolkit, such as 12.9",
            description->name, description->capability, CUDART_VERSION / 1000);

    Module trial = {.code = scenes[SWELL_SCENE_GRID].code};
    bool runs = gpu_processor.enter(*device, error) && gpu_processor.load(&trial, error);
    gpu_processor.unload(&trial);
    return runs;
}

void swell_cuda_info(SwellCudaInfo *info)
{
    *info = (SwellCudaInfo){.toolkit_version = CUDART_VERSION,
                            .oldest_capability = SWELL_OLDEST_CAPABILITY,
                            .gl_device = -1};
    QUIETLY(cudaDriverGetVersion, &info->driver_version);

    SwellError error;
    int count = 0;
    bool usable = count_gpus(&count, &error);
    while (usable && info->device_count < count && info->device_count < SWELL_MAX_DEVICES) {
        usable = describe_gpu(info->device_count, &info->devices[info->device_count], &error);
        info->device_count += usable;
    }
    if (usable)
        info->gl_device = gpu_behind_gl();
    else
        snprintf(info->problem, sizeof info->problem, "%.500s", error.message);
}

void swell_warm_up(void)
{
    // With several GPUs we cannot know yet which one will be wanted.
    int count = 0;
    if (count_gpus(&count, NULL) && count == 1)
        gpu_processor.enter(0, NULL);
}
