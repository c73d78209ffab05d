// A user's kernel: its text, and what that has been compiled into.
#include <dlfcn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#include "compilers.h"
#include "lib/base/code.h"
#include "lib/base/error.h"

enum { FOR_CPU = 0 }; // any other target is a GPU's compute capability

// What swell_kernel_binary hands out.
typedef struct Binary {
    int target;
    _Alignas(16) char bytes[];
} Binary;

typedef struct Build {
    struct Build *next;
    Binary *binary;
    size_t size; // of binary->bytes

    // For the CPU, once it is loaded.
    int file;
    void *library;
    CpuEntry *entry;
} Build;

struct SwellKernel {
    KernelSource source;
    Build *builds;
};

#ifndef SWELL_HAVE_CUDA
int current_capability(void)
{
    return -1;
}

bool compile_for_gpu(const KernelSource *source, int capability, Bytes *image, SwellError *error)
{
    (void)source, (void)capability, (void)image;
    return FAIL(error, SWELL_ERROR_UNAVAILABLE, "this swell was built without CUDA");
}
#endif

SwellKernel *swell_kernel_create(const char *name, const char *source, size_t length,
                                 SwellError *error)
{
    if (!name || !source) {
        describe(error, SWELL_ERROR_ARGUMENT, "a kernel needs a name and a text");
        return NULL;
    }
    SwellKernel *kernel = calloc(1, sizeof *kernel);
    if (!kernel)
        describe(error, SWELL_ERROR_MEMORY, "out of memory");
    else if (source_read(&kernel->source, name, source, length, error))
        return kernel;
    swell_kernel_destroy(kernel);
    return NULL;
}

SwellKind swell_kernel_kind(const SwellKernel *kernel)
{
    return kernel->source.kind;
}

const char *swell_kernel_source(const SwellKernel *kernel)
{
    return kernel->source.text;
}

static void unload(Build *build)
{
    if (build->library)
        dlclose(build->library);
    if (build->file >= 0)
        close(build->file);
    build->library = NULL;
    build->file = -1;
}

void swell_kernel_destroy(SwellKernel *kernel)
{
    if (!kernel)
        return;
    while (kernel->builds) {
        Build *build = kernel->builds;
        kernel->builds = build->next;
        unload(build);
        free(build->binary);
        free(build);
    }
    source_free(&kernel->source);
    free(kernel);
}

static Build *add_build(SwellKernel *kernel, int target, const char *bytes, size_t size,
                        SwellError *error)
{
    Build *build = malloc(sizeof *build);
    Binary *binary = calloc(1, sizeof *binary + size);
    if (!build || !binary) {
        free(build);
        free(binary);
        describe(error, SWELL_ERROR_MEMORY, "out of memory");
        return NULL;
    }
    binary->target = target;
    memcpy(binary->bytes, bytes, size);
    *build = (Build){.next = kernel->builds, .binary = binary, .size = size, .file = -1};
    return kernel->builds = build;
}

static Build *build_for(SwellKernel *kernel, bool for_gpu, SwellError *error)
{
    int target = for_gpu ? current_capability() : FOR_CPU;
    for (Build *build = kernel->builds; build; build = build->next)
        if (build->binary->target == target)
            return build;

    Bytes bytes;
    if (for_gpu ? !compile_for_gpu(&kernel->source, target, &bytes, error)
                : !compile_for_cpu(&kernel->source, &bytes, error))
        return NULL;
    Build *build = add_build(kernel, target, bytes.data, bytes.size, error);
    free(bytes.data);
    return build;
}

// From memory, so that it works where /tmp may hold no programs. The file stays open: dlopen takes
// a name that it has seen before for the same library, and this keeps the name from being reused.
static bool load(Build *build, SwellError *error)
{
    build->file = memfd_create("swell kernel", MFD_CLOEXEC);
    char path[32];
    snprintf(path, sizeof path, "/proc/self/fd/%d", build->file);
    if (write(build->file, build->binary->bytes, build->size) == (ssize_t)build->size &&
        (build->library = dlopen(path, RTLD_NOW)) &&
        (*(void **)&build->entry = dlsym(build->library, "swell_main")))
        return true;
    const char *reason = dlerror();
    describe(error, SWELL_ERROR_COMPILE, "cannot load the compiled kernel: %s",
             reason ? reason : "there is no room for it");
    unload(build);
    return false;
}

bool kernel_code(SwellKernel *kernel, bool for_gpu, Code *code, SwellError *error)
{
    Build *build = build_for(kernel, for_gpu, error);
    if (!build || (!for_gpu && !build->entry && !load(build, error)))
        return false;
    *code = (Code){for_gpu ? build->binary->bytes : NULL, build->entry};
    return true;
}

bool swell_kernel_compile(SwellKernel *kernel, SwellPath path, SwellError *error)
{
    if (path == SWELL_PATH_AUTO)
        return FAIL(error, SWELL_ERROR_ARGUMENT, "name the path to compile for");
    return build_for(kernel, path != SWELL_PATH_CPU, error) != NULL;
}

const void *swell_kernel_binary(const SwellKernel *kernel, SwellPath path, size_t *size)
{
    for (const Build *build = kernel->builds; build; build = build->next) {
        if ((build->binary->target == FOR_CPU) == (path == SWELL_PATH_CPU)) {
            *size = sizeof(Binary) + build->size;
            return build->binary;
        }
    }
    return NULL;
}

bool swell_kernel_adopt(SwellKernel *kernel, const void *binary, size_t size, SwellError *error)
{
    if (size <= sizeof(Binary))
        return FAIL(error, SWELL_ERROR_ARGUMENT, "that is not what swell_kernel_binary gives");
    int target;
    memcpy(&target, binary, sizeof target);
    return add_build(kernel, target, (const char *)binary + sizeof(Binary), size - sizeof(Binary),
                     error) != NULL;
}
