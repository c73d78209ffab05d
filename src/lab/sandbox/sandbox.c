#include "sandbox.h"

#include <grp.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <unistd.h>

#include "common/text.h"

#define MIB ((rlim_t)1 << 20)

// Enough for a compiler and for Mesa. People keep things in /usr/local, /usr/src and /usr/share.
static const char *const visible[] = {
    "/usr/bin", "/usr/lib",          "/usr/lib64",       "/usr/libexec",     "/usr/include", "/bin",
    "/lib",     "/etc/alternatives", "/usr/share/glvnd", "/etc/ld.so.cache", "/lib64"};

static void add_words(GStrvBuilder *command, const char *const *words)
{
    while (*words)
        g_strv_builder_add(command, *words++);
}
#define ADD(command, ...) add_words(command, WORDS(__VA_ARGS__))

GStrv sandbox_arguments(const WorkDir *dir, const SandboxCommand *confined_command)
{
    g_autoptr(GStrvBuilder) command = g_strv_builder_new();
    if (dir->sandbox->confinement == CONFINE_SANDBOX) {
        g_autofree char *tools = g_build_filename(dir->sandbox->folder, "tools", NULL);
        ADD(command, "bwrap", "--unshare-all", "--die-with-parent", "--cap-drop", "ALL");
        for (size_t i = 0; i < G_N_ELEMENTS(visible); i++)
            ADD(command, "--ro-bind-try", visible[i], visible[i]);
        ADD(command, "--ro-bind", tools, "/tools");
        ADD(command, confined_command->is_runner ? "--ro-bind" : "--bind", dir->folder, "/job");
        ADD(command, "--dev-bind", "/dev/null", "/dev/null", "--remount-ro", "/");
        ADD(command, "--chdir", "/job", "--");
    }
    add_words(command, confined_command->words);
    return g_strv_builder_end(command);
}

static void set(GStrv *environment, const char *name, const char *value)
{
    *environment = g_environ_setenv(*environment, name, value, TRUE);
}

GStrv sandbox_environment(const WorkDir *dir, const SandboxCommand *confined_command)
{
    Confinement confinement = dir->sandbox->confinement;
    GStrv environment = confinement == CONFINE_NOT ? g_get_environ() : NULL;
    if (confinement != CONFINE_NOT)
        set(&environment, "PATH", "/usr/bin:/bin");
    if (confinement == CONFINE_LIMITS) { // where the libraries are; nothing that may be secret
        const char *const kept[] = {"LD_LIBRARY_PATH", "__EGL_VENDOR_LIBRARY_FILENAMES"};
        for (size_t i = 0; i < G_N_ELEMENTS(kept); i++) {
            if (getenv(kept[i]))
                set(&environment, kept[i], getenv(kept[i]));
        }
    }
    set(&environment, "TMPDIR", ".");
    set(&environment, "LC_ALL", "C"); // the compiler's messages are read
    set(&environment, "SWELL_GL_DEBUG", "0");
    if (!confined_command->live) { // a check draws nothing, so Mesa needs no threads and no shaders
        set(&environment, "LP_NUM_THREADS", "0");
        set(&environment, "MESA_SHADER_CACHE_DISABLE", "true");
    }
    return environment;
}

static void limit(int resource, rlim_t value)
{
    struct rlimit old;
    getrlimit(resource, &old);
    value = MIN(value, old.rlim_max);
    setrlimit(resource, &(struct rlimit){value, value});
}

void sandbox_limit(const WorkDir *dir, const SandboxCommand *confined_command)
{
    limit(RLIMIT_CORE, 0);
    // Graphics drivers and nvcc reserve more addresses than these limits allow.
    if (dir->sandbox->confinement == CONFINE_NOT &&
        (confined_command->is_runner || dir->sandbox->on_gpu))
        return;
    limit(RLIMIT_AS, (confined_command->is_runner ? 2048 : 1024) * MIB);
    limit(RLIMIT_FSIZE, 64 * MIB);
    limit(RLIMIT_CPU, 10); // seconds; the runner's own timer is shorter, but is in reach
    limit(RLIMIT_NOFILE, 256);
    if (sandbox_uses_nobody(dir->sandbox) &&
        (setgroups(0, NULL) != 0 || setgid(NOBODY) != 0 || setuid(NOBODY) != 0))
        _exit(EXIT_FAILURE);
}
