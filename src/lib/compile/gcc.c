// Compiles a kernel for the cpu path: g++ runs in a temporary folder, with the very flags that the
// built-in kernels were compiled with.
#include <errno.h>
#include <ftw.h>
#include <limits.h>
#include <spawn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#include "compilers.h"
#include "lib/base/error.h"

// $1 is the temporary folder, $2 the kernel's, and $3 may be UNROLL. -fwrapv and -fno-finite-loops
// make overflow and endless loops do as they would on a GPU. Nothing of the C++ runtime is read or
// linked.
#define COMMAND                                                                                    \
    "exec g++ " SWELL_CPU_KERNEL_FLAGS " -march=native -mtune=generic -fwrapv -fno-finite-loops "  \
    "-fno-delete-null-pointer-checks "                                                             \
    "-fno-strict-aliasing -fno-threadsafe-statics -fno-gnu-unique -fno-semantic-interposition "    \
    "$3 -Werror=return-type -Wno-narrowing -fmax-errors=5 -pipe -nostdinc++ -I\"$1\" -iquote "     \
    "\"$2\" "                                                                                      \
    "\"$1/kernel.cpp\" -shared -Wl,-Bsymbolic,-z,defs -nodefaultlibs -lm -lc -lgcc "               \
    "-o \"$1/kernel.so\" </dev/null >\"$1/log\" 2>&1"

// g++ ignores CUDA's #pragma unroll, and cannot vectorise around a loop that is left. For a file
// that has one, it unrolls longer loops than usual, at some cost in compile time.
#define UNROLL                                                                                     \
    "--param=max-completely-peel-times=64 --param=max-completely-peeled-insns=2000 "               \
    "--param=max-peel-branches=256"

enum { COMMAND_NOT_FOUND = 127 };

static FILE *open_in(const char *folder, const char *name, const char *mode)
{
    char path[PATH_MAX];
    return snprintf(path, sizeof path, "%s/%s", folder, name) < PATH_MAX ? fopen(path, mode) : NULL;
}

static bool write_text(const char *folder, const char *name, const char *text)
{
    FILE *file = open_in(folder, name, "we");
    bool written = file && fputs(text, file) >= 0;
    return file && fclose(file) == 0 && written;
}

// With a NUL after it. The data is NULL if it cannot be read.
static Bytes read_file(const char *folder, const char *name)
{
    Bytes bytes = {0};
    struct stat about;
    FILE *file = open_in(folder, name, "re");
    if (!file)
        return bytes;
    if (fstat(fileno(file), &about) == 0 && (bytes.data = calloc(about.st_size + 1, 1)))
        bytes.size = fread(bytes.data, 1, about.st_size, file);
    fclose(file);
    return bytes;
}

static bool write_sources(const char *folder, const Source *source)
{
    Headers headers = kernel_headers();
    for (int i = 0; i < headers.count; i++)
        if (!write_text(folder, headers.names[i], headers.texts[i]))
            return false;
    return write_text(folder, "kernel.cpp", source->program);
}

// Returns its exit status, or -1.
static int run_compiler(char *folder, const Source *source)
{
    char shell[] = "/bin/sh", flag[] = "-c", command[] = COMMAND, unroll[] = UNROLL;
    if (!strstr(source->text, "#pragma unroll"))
        *unroll = '\0';
    char *words[] = {shell, flag, command, shell, folder, source->folder, unroll, NULL};
    pid_t child;
    if (posix_spawn(&child, shell, NULL, NULL, words, environ) != 0)
        return -1;
    int status = -1;
    TEMP_FAILURE_RETRY(waitpid(child, &status, 0));
    return WIFEXITED(status) ? WEXITSTATUS(status) : -1;
}

static bool compile_in(char *folder, const Source *source, Bytes *library, SwellError *error)
{
    if (!write_sources(folder, source))
        return FAIL(error, SWELL_ERROR_UNAVAILABLE, "cannot write in %s: %s", folder,
                    strerror(errno));
    if (run_compiler(folder, source) == COMMAND_NOT_FOUND)
        return FAIL(error, SWELL_ERROR_UNAVAILABLE,
                    "on the cpu path your own kernel needs the compiler g++; install that package");
    *library = read_file(folder, "kernel.so");
    if (library->data)
        return true;
    Bytes log = read_file(folder, "log");
    fail_with_log(source, log.size ? log.data : "g++ failed, and did not say why", error);
    free(log.data);
    return false;
}

static int remove_entry(const char *path, const struct stat *about, int type, struct FTW *walk)
{
    (void)about, (void)type, (void)walk;
    return remove(path);
}

bool compile_for_cpu(const Source *source, Bytes *library, SwellError *error)
{
    const char *temporary = getenv("TMPDIR");
    if (!temporary || !*temporary)
        temporary = P_tmpdir;
    char folder[PATH_MAX];
    snprintf(folder, sizeof folder, "%s/swell-XXXXXX", temporary);
    if (!mkdtemp(folder))
        return FAIL(error, SWELL_ERROR_UNAVAILABLE,
                    "cannot make a folder in %s to compile in (%s); set TMPDIR to another",
                    temporary, strerror(errno));
    bool compiled = compile_in(folder, source, library, error);
    nftw(folder, remove_entry, 1, FTW_DEPTH | FTW_PHYS);
    return compiled;
}
