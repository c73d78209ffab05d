#include "nvidia_egl.h"

#include <EGL/egl.h>
#include <dlfcn.h>
#include <glib.h>
#include <glob.h>
#include <stdbool.h>
#include <stdio.h>
#include <sys/mman.h>
#include <unistd.h>

#define LIBRARY "libEGL_nvidia.so.0"
#define CHOSEN_FILES "__EGL_VENDOR_LIBRARY_FILENAMES"

// A libEGL in a folder of its own, as from conda, also reads that folder's etc.
static void list_registered(glob_t *files)
{
    Dl_info egl = {.dli_fname = ""};
    dladdr(dlsym(RTLD_DEFAULT, "eglQueryString"), &egl);
    g_autofree char *folder = g_path_get_dirname(egl.dli_fname);
    g_autofree char *pattern =
        g_strdup_printf("{%s/../etc,/etc,/usr/share}/glvnd/egl_vendor.d/*.json", folder);
    glob(pattern, GLOB_BRACE, NULL, files);
}

static bool has_nvidia(const glob_t *files)
{
    for (size_t i = 0; i < files->gl_pathc; i++) {
        g_autofree char *text = NULL;
        if (g_file_get_contents(files->gl_pathv[i], &text, NULL, NULL) && strstr(text, LIBRARY))
            return true;
    }
    return false;
}

static const char *installed_library(void)
{
    // On the loader's path, or where Colab and Kubernetes put it.
    static const char *const places[] = {LIBRARY, "/usr/lib64-nvidia/" LIBRARY,
                                         "/usr/local/nvidia/lib64/" LIBRARY};
    for (size_t i = 0; i < G_N_ELEMENTS(places); i++) {
        if (dlopen(places[i], RTLD_LAZY))
            return places[i];
    }
    return NULL;
}

// The missing file is made in memory. The other drivers stay, in case NVIDIA's finds no GPU.
static void load_drivers(const char *library, const glob_t *others)
{
    int file = memfd_create("10_nvidia.json", MFD_CLOEXEC);
    if (file < 0)
        return;
    dprintf(file, "{\"file_format_version\": \"1.0.0\", \"ICD\": {\"library_path\": \"%s\"}}",
            library);
    g_autoptr(GString) names = g_string_new(NULL);
    g_string_printf(names, "/proc/self/fd/%d", file);
    for (size_t i = 0; i < others->gl_pathc; i++)
        g_string_append_printf(names, ":%s", others->gl_pathv[i]);

    g_setenv(CHOSEN_FILES, names->str, TRUE);
    eglQueryString(EGL_NO_DISPLAY, EGL_EXTENSIONS); // the first question loads the drivers
    g_unsetenv(CHOSEN_FILES);
    close(file);
}

void find_nvidia_egl(void)
{
    static bool has_looked;
    if (has_looked || g_getenv(CHOSEN_FILES) || g_getenv("__EGL_VENDOR_LIBRARY_DIRS"))
        return;
    has_looked = true;
    glob_t registered = {0};
    list_registered(&registered);
    const char *library = has_nvidia(&registered) ? NULL : installed_library();
    if (library)
        load_drivers(library, &registered);
    globfree(&registered);
}
