// The one imaginary device, with its streams and events. Work is done by the time that its call
// returns, so there is never anything to wait for.
#include <limits.h>
#include <time.h>

#include "internal.h"

static const struct cudaDeviceProp device_properties = {
    .name = "CUDA stand-in",
    .totalGlobalMem = STANDIN_MEMORY,
    .sharedMemPerBlock = 48 << 10,
    .regsPerBlock = 64 << 10,
    .warpSize = 32,
    .memPitch = INT_MAX,
    .maxThreadsPerBlock = 1024,
    .maxThreadsDim = {1024, 1024, 64},
    .maxGridSize = {INT_MAX, 65535, 65535},
    .totalConstMem = 64 << 10,
    .major = 9,
    .multiProcessorCount = 4,
    .maxThreadsPerMultiProcessor = 2048,
};

static cudaError_t answer(int *result, int value)
{
    TRY(standin_need(result));
    *result = value;
    return cudaSuccess;
}

static cudaError_t check_device(int device)
{
    return device == 0 ? cudaSuccess : standin_refuse(cudaErrorInvalidDevice);
}

cudaError_t cudaDriverGetVersion(int *version)
{
    ENTER();
    return answer(version, CUDART_VERSION);
}

cudaError_t cudaRuntimeGetVersion(int *version)
{
    ENTER();
    return answer(version, CUDART_VERSION);
}

cudaError_t cudaGetDeviceCount(int *count)
{
    ENTER();
    return answer(count, 1);
}

cudaError_t cudaGetDevice(int *device)
{
    ENTER();
    return answer(device, 0);
}

cudaError_t cudaSetDevice(int device)
{
    ENTER();
    return check_device(device);
}

cudaError_t cudaGLGetDevices(unsigned *count, int *devices, unsigned capacity,
                             enum cudaGLDeviceList list)
{
    (void)list;
    ENTER();
    TRY(standin_need(count));
    if (!glGetString(GL_VERSION))
        return standin_refuse(cudaErrorInvalidGraphicsContext);
    *count = 1;
    return capacity ? answer(devices, 0) : cudaSuccess;
}

cudaError_t cudaGetDeviceProperties(struct cudaDeviceProp *properties, int device)
{
    ENTER();
    TRY(standin_need(properties));
    TRY(check_device(device));
    *properties = device_properties;
    return cudaSuccess;
}

cudaError_t cudaDeviceGetAttribute(int *value, enum cudaDeviceAttr attribute, int device)
{
    ENTER();
    TRY(check_device(device));
    const struct cudaDeviceProp *known = &device_properties;
    switch (attribute) {
    case cudaDevAttrMaxThreadsPerBlock: return answer(value, known->maxThreadsPerBlock);
    case cudaDevAttrMaxGridDimX: return answer(value, known->maxGridSize[0]);
    case cudaDevAttrMaxGridDimY: return answer(value, known->maxGridSize[1]);
    case cudaDevAttrWarpSize: return answer(value, known->warpSize);
    case cudaDevAttrMultiProcessorCount: return answer(value, known->multiProcessorCount);
    case cudaDevAttrMaxThreadsPerMultiProcessor:
        return answer(value, known->maxThreadsPerMultiProcessor);
    case cudaDevAttrComputeCapabilityMajor: return answer(value, known->major);
    case cudaDevAttrComputeCapabilityMinor: return answer(value, known->minor);
    }
    return standin_refuse(cudaErrorNotSupported);
}

cudaError_t cudaDeviceSynchronize(void)
{
    return standin_enter(__func__);
}

cudaError_t cudaDeviceReset(void)
{
    ENTER();
    standin_release_cuda();
    return cudaSuccess;
}

// ---- Streams ------------------------------------------------------------------------------------

cudaError_t standin_check_stream(cudaStream_t stream)
{
    Object *object;
    const uintptr_t last_built_in = 2; // cudaStreamPerThread
    return (uintptr_t)stream <= last_built_in
               ? cudaSuccess
               : standin_get(KIND_STREAM, (uintptr_t)stream, &object);
}

static cudaError_t create_stream(cudaStream_t *stream)
{
    TRY(standin_need(stream));
    *stream = standin_as_pointer(standin_add(KIND_STREAM, standin_new_handle())->handle);
    return cudaSuccess;
}

cudaError_t cudaStreamCreate(cudaStream_t *stream)
{
    ENTER();
    return create_stream(stream);
}

cudaError_t cudaStreamCreateWithFlags(cudaStream_t *stream, unsigned flags)
{
    (void)flags;
    ENTER();
    return create_stream(stream);
}

cudaError_t cudaStreamDestroy(cudaStream_t stream)
{
    ENTER();
    return standin_destroy(KIND_STREAM, (uintptr_t)stream);
}

cudaError_t cudaStreamSynchronize(cudaStream_t stream)
{
    ENTER();
    return standin_check_stream(stream);
}

cudaError_t cudaStreamQuery(cudaStream_t stream)
{
    ENTER();
    return standin_check_stream(stream);
}

// ---- Events -------------------------------------------------------------------------------------

static cudaError_t create_event(cudaEvent_t *event)
{
    TRY(standin_need(event));
    *event = standin_as_pointer(standin_add(KIND_EVENT, standin_new_handle())->handle);
    return cudaSuccess;
}

static cudaError_t check_event(cudaEvent_t event)
{
    Object *object;
    return standin_get(KIND_EVENT, (uintptr_t)event, &object);
}

cudaError_t cudaEventCreate(cudaEvent_t *event)
{
    ENTER();
    return create_event(event);
}

cudaError_t cudaEventCreateWithFlags(cudaEvent_t *event, unsigned flags)
{
    (void)flags;
    ENTER();
    return create_event(event);
}

cudaError_t cudaEventDestroy(cudaEvent_t event)
{
    ENTER();
    return standin_destroy(KIND_EVENT, (uintptr_t)event);
}

cudaError_t cudaEventRecord(cudaEvent_t event, cudaStream_t stream)
{
    ENTER_IN(stream);
    Object *object;
    TRY(standin_get(KIND_EVENT, (uintptr_t)event, &object));
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    object->seconds = (double)now.tv_sec + (double)now.tv_nsec * 1e-9;
    return cudaSuccess;
}

cudaError_t cudaEventSynchronize(cudaEvent_t event)
{
    ENTER();
    return check_event(event);
}

cudaError_t cudaEventQuery(cudaEvent_t event)
{
    ENTER();
    return check_event(event);
}

cudaError_t cudaStreamWaitEvent(cudaStream_t stream, cudaEvent_t event, unsigned flags)
{
    (void)flags;
    ENTER_IN(stream);
    return check_event(event);
}

cudaError_t cudaEventElapsedTime(float *ms, cudaEvent_t start, cudaEvent_t end)
{
    ENTER();
    TRY(standin_need(ms));
    Object *first, *second;
    TRY(standin_get(KIND_EVENT, (uintptr_t)start, &first));
    TRY(standin_get(KIND_EVENT, (uintptr_t)end, &second));
    if (first->seconds == 0 || second->seconds == 0)
        return standin_fault(RULE_BAD_HANDLE, cudaErrorInvalidResourceHandle,
                             "was given an event that has not been recorded");
    *ms = (float)((second->seconds - first->seconds) * 1e3);
    return cudaSuccess;
}
