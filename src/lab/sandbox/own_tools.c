#include "own_tools.h"

#include <dlfcn.h>
#include <stdlib.h>

#include "common/text.h"

// The file's folder, if that is called `name` and is none of the system's.
static char *own_folder_of(const char *file, const char *name)
{
    if (!file || g_regex_match_simple("^(/usr)?/(bin|lib|lib64)/", file, G_REGEX_RAW, 0))
        return NULL;
    g_autofree char *folder = g_path_get_dirname(file), *last = g_path_get_basename(folder);
    return g_str_equal(last, name) ? g_steal_pointer(&folder) : NULL;
}

char *own_compiler_folder(void)
{
    g_autofree char *found = g_find_program_in_path("clang++");
    g_autofree char *real = found ? realpath(found, NULL) : NULL;
    return own_folder_of(real, "bin");
}

// Never the whole parent, which may be someone's home. The last is conda's own C library.
static void show_siblings(GStrvBuilder *bwrap, const char *folder)
{
    const char *const *names = WORDS("bin", "lib", "lib64", "libexec", "include", "etc/glvnd",
                                     "x86_64-conda-linux-gnu", "aarch64-conda-linux-gnu");
    for (; folder && *names; names++) {
        g_autofree char *relative = g_strconcat("../", *names, NULL);
        g_autofree char *path = g_canonicalize_filename(relative, folder);
        g_strv_builder_add_many(bwrap, "--ro-bind-try", path, path, NULL);
    }
}

void show_own_tools(GStrvBuilder *bwrap)
{
    Dl_info glib = {0};
    dladdr(dlsym(RTLD_DEFAULT, "g_free"), &glib);
    g_autofree char *compiler = own_compiler_folder();
    g_autofree char *libraries = own_folder_of(glib.dli_fname, "lib");
    if (libraries) // conda's Mesa does not start without a place for one small file
        g_strv_builder_add_many(bwrap, "--size", "65536", "--tmpfs", "/tmp", NULL);
    show_siblings(bwrap, compiler);
    show_siblings(bwrap, libraries);
}
