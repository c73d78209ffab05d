// Each function passes its call on to the driver's function of the same name. We do not link with
// the driver's library, because swell must start on machines that have none.
#include "driver_api.h"

#include <dlfcn.h>
#include <pthread.h>

static struct {
    __typeof__(cuModuleLoadData) *load;
    __typeof__(cuModuleUnload) *unload;
    __typeof__(cuModuleGetFunction) *get_function;
    __typeof__(cuLaunchKernel) *launch;
} driver;

static void open_driver(void)
{
    void *library = dlopen("libcuda.so.1", RTLD_NOW);
    if (!library)
        return;
    *(void **)&driver.load = dlsym(library, "cuModuleLoadData");
    *(void **)&driver.unload = dlsym(library, "cuModuleUnload");
    *(void **)&driver.get_function = dlsym(library, "cuModuleGetFunction");
    *(void **)&driver.launch = dlsym(library, "cuLaunchKernel");
}

// The other three need a module, so this one always comes first.
cudaError_t cuModuleLoadData(struct CUmod_st **module, const void *image)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, open_driver);
    return driver.load ? driver.load(module, image) : cudaErrorInsufficientDriver;
}

cudaError_t cuModuleUnload(struct CUmod_st *module)
{
    return driver.unload(module);
}

cudaError_t cuModuleGetFunction(struct CUfunc_st **kernel, struct CUmod_st *module,
                                const char *name)
{
    return driver.get_function(kernel, module, name);
}

cudaError_t cuLaunchKernel(struct CUfunc_st *kernel, unsigned grid_x, unsigned grid_y,
                           unsigned grid_z, unsigned block_x, unsigned block_y, unsigned block_z,
                           unsigned shared_bytes, cudaStream_t stream, void **arguments,
                           void **extra)
{
    return driver.launch(kernel, grid_x, grid_y, grid_z, block_x, block_y, block_z, shared_bytes,
                         stream, arguments, extra);
}
