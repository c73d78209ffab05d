#include "kernel.h"

#include <dlfcn.h>
#include <glib.h>
#include <link.h>
#include <sys/mman.h>

#include "compilers.h"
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
    GBytes *variables, *first_values; // the library's own .data section, and a copy of it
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
    SwellKernel *kernel = g_new0(SwellKernel, 1);
    if (!source_read(&kernel->source, name, source, length, error))
        g_clear_pointer(&kernel, swell_kernel_destroy);
    return kernel;
}

SwellKind swell_kernel_kind(const SwellKernel *kernel)
{
    return kernel->source.kind;
}

bool swell_kernel_has_pixels(const SwellKernel *kernel)
{
    return kernel && kernel->source.has_pixels;
}

SwellScene swell_kernel_scene(const SwellKernel *kernel)
{
    return kernel ? kernel->source.scene : SWELL_SCENE_GRID;
}

const char *swell_kernel_source(const SwellKernel *kernel)
{
    return kernel->source.text;
}

bool kernel_replaces(const SwellKernel *kernel, SwellScene scene)
{
    SwellKind kind = swell_scene_kind(scene);
    if (kind == SWELL_KIND_PIXELS)
        return swell_kernel_has_pixels(kernel);
    return kernel && kernel->source.kind == kind;
}

const KernelFeatures *features_of(const SwellKernel *kernel, SwellScene scene)
{
    return kernel_replaces(kernel, scene) ? &kernel->source.features : built_in_features(scene);
}

void swell_kernel_destroy(SwellKernel *kernel)
{
    if (!kernel)
        return;
    while (kernel->builds) {
        Build *build = kernel->builds;
        kernel->builds = build->next;
        if (build->library)
            dlclose(build->library);
        if (build->file >= 0)
            close(build->file);
        g_bytes_unref(build->variables);
        g_bytes_unref(build->first_values);
        g_free(build->binary);
        g_free(build);
    }
    source_free(&kernel->source);
    g_free(kernel);
}

static Build *add_build(SwellKernel *kernel, int target, const char *bytes, size_t size)
{
    Build *build = g_new(Build, 1);
    *build = (Build){kernel->builds, g_malloc0(sizeof(Binary) + size), size, .file = -1};
    build->binary->target = target;
    memcpy(build->binary->bytes, bytes, size);
    kernel->builds = build;
    return build;
}

static Build *find_build(const SwellKernel *kernel, int target)
{
    Build *build = kernel->builds;
    while (build && build->binary->target != target)
        build = build->next;
    return build;
}

// ---- Variables ----
// A kernel that keeps values in global or static variables would depend on how many frames were
// drawn, and in what order its threads ran. g++ makes constants of the variables that it can see
// are never written. Of the rest, those in .bss start as zeros, so they are there to be written.
// Those in .data may be tables, and only running the kernel can tell.

static bool refuse_variables(const SwellKernel *kernel, SwellError *error)
{
    return FAIL(
        error, SWELL_ERROR_COMPILE,
        "%s changes a global or static variable, or gives one its value by calling a function.\n"
        "To keep state from frame to frame, define seed() and step(), as 'swell kernel particles' "
        "does. For a constant, write a number or a #define.",
        kernel->source.name);
}

// All zeros if the library has no such section.
static ElfW(Shdr) find_section(const char *library, const char *name)
{
    const ElfW(Ehdr) *header = (const void *)library;
    const ElfW(Shdr) *sections = (const void *)(library + header->e_shoff);
    const char *names = library + sections[header->e_shstrndx].sh_offset;
    for (int i = 0; i < header->e_shnum; i++)
        if (g_str_equal(names + sections[i].sh_name, name))
            return sections[i];
    return (ElfW(Shdr)){0};
}

bool check_variables_unchanged(const SwellKernel *kernel, SwellError *error)
{
    const Build *build = find_build(kernel, FOR_CPU);
    return g_bytes_equal(build->variables, build->first_values) || refuse_variables(kernel, error);
}

// ---- Compiling and loading ----

static Build *build_for_cpu(SwellKernel *kernel, SwellError *error)
{
    Build *build = find_build(kernel, FOR_CPU);
    Bytes library;
    if (build || !compile_for_cpu(&kernel->source, &library, error))
        return build;
    if (find_section(library.data, ".bss").sh_size > 0)
        refuse_variables(kernel, error);
    else
        build = add_build(kernel, FOR_CPU, library.data, library.size);
    g_free(library.data);
    return build;
}

static gpointer find_cpu_error(gpointer kernel)
{
    SwellError *error = g_new0(SwellError, 1);
    build_for_cpu(kernel, error);
    return error;
}

// A file must work on every path or on none, so g++, if it is installed, compiles it meanwhile.
static Build *build_for_gpu(SwellKernel *kernel, SwellError *error)
{
    int capability = current_capability();
    Build *build = find_build(kernel, capability);
    if (build)
        return build;
    GThread *thread = g_thread_new("g++", find_cpu_error, kernel);
    Bytes image;
    bool compiled = compile_for_gpu(&kernel->source, capability, &image, error);
    g_autofree SwellError *cpu_error = g_thread_join(thread);
    if (!compiled)
        return NULL;
    if (cpu_error->status == SWELL_ERROR_COMPILE)
        describe(error, SWELL_ERROR_COMPILE, "%s", cpu_error->message);
    else
        build = add_build(kernel, capability, image.data, image.size);
    g_free(image.data);
    return build;
}

// From memory, so that it works where /tmp may hold no programs. The file stays open: dlopen takes
// a name that it has seen before for the same library, and this keeps the name from being reused.
static bool load(Build *build, SwellError *error)
{
    if (build->file < 0)
        build->file = memfd_create("swell kernel", MFD_CLOEXEC);
    if (pwrite(build->file, build->binary->bytes, build->size, 0) != (ssize_t)build->size)
        return FAIL(error, SWELL_ERROR_COMPILE, "there is no room to load the compiled kernel");
    g_autofree char *path = g_strdup_printf("/proc/self/fd/%d", build->file);
    build->library = dlopen(path, RTLD_NOW);
    *(void **)&build->entry = build->library ? dlsym(build->library, "swell_main") : NULL;
    Dl_info loaded;
    if (!build->entry || !dladdr(*(void **)&build->entry, &loaded))
        return FAIL(error, SWELL_ERROR_COMPILE, "cannot load the compiled kernel: %s", dlerror());

    ElfW(Shdr) data = find_section(build->binary->bytes, ".data");
    const char *variables = (const char *)loaded.dli_fbase + data.sh_addr;
    build->variables = g_bytes_new_static(variables, data.sh_size);
    build->first_values = g_bytes_new(variables, data.sh_size);
    return true;
}

bool kernel_code(SwellKernel *kernel, bool for_gpu, Code *code, SwellError *error)
{
    Build *build = for_gpu ? build_for_gpu(kernel, error) : build_for_cpu(kernel, error);
    if (!build)
        return false;
    if (!for_gpu && !build->entry && !load(build, error))
        return false;
    *code = (Code){for_gpu ? build->binary->bytes : NULL, build->entry, kernel->source.form};
    return true;
}

bool swell_kernel_compile(SwellKernel *kernel, SwellPath path, SwellError *error)
{
    if (path == SWELL_PATH_AUTO)
        return FAIL(error, SWELL_ERROR_ARGUMENT, "name the path to compile for");
    return kernel_code(kernel, path != SWELL_PATH_CPU, &(Code){0}, error);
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
    add_build(kernel, target, (const char *)binary + sizeof(Binary), size - sizeof(Binary));
    return true;
}
