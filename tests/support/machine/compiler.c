// Takes the place of src/lib/compile/nvrtc.c: a user's kernel is compiled like the built-in ones
// here.
#include <gio/gio.h>
#include <glib/gstdio.h>

#include "lib/base/error.h"
#include "lib/compile/compilers.h"

int current_capability(void)
{
    return 90;
}

bool compile_for_gpu(const KernelSource *source, int capability, Bytes *image, SwellError *error)
{
    (void)capability;
    g_autofree char *output = NULL, *log = NULL;
    g_close(g_file_open_tmp(NULL, &output, NULL), NULL);
    g_autoptr(GSubprocess) compiler =
        g_subprocess_new(G_SUBPROCESS_FLAGS_STDIN_PIPE | G_SUBPROCESS_FLAGS_STDERR_PIPE, NULL, "sh",
                         "-c", "cd \"${ROOT:-.}\" && " STANDIN_NVCC " - -o \"$0\"", output, NULL);
    bool compiled =
        g_subprocess_communicate_utf8(compiler, source->program, NULL, NULL, &log, NULL) &&
        g_subprocess_get_successful(compiler) &&
        g_file_get_contents(output, &image->data, &image->size, NULL);
    g_remove(output);
    return compiled || FAIL(error, SWELL_ERROR_COMPILE, "%s", log);
}
