#include "kernel_trial.h"

#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <unistd.h>

#include "common/files/crash_message.h"
#include "common/messages.h"
#include "warm_up.h"

enum { SECONDS_TO_COMPILE = 60, SECONDS_TO_RUN = 5 };

// The kernel's text follows it.
typedef struct Request {
    SwellSettings settings;
    double time;
} Request;

// The child replies with one byte once it has compiled the kernel, and at the end with a
// SwellError and the binary.
#define COMPILED "!"

static const int crashes[] = {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGTRAP};

// ---- The child ----------------------------------------------------------------------------------

static gpointer compile_for_cpu(gpointer kernel)
{
    swell_kernel_compile(kernel, SWELL_PATH_CPU, NULL);
    return kernel;
}

// A GPU's kernel is tried on the CPU first. A twin lets the two compilers work side by side.
static bool compile_for_both(const char *name, const SwellSettings *settings, SwellError *error)
{
    const char *text = swell_kernel_source(settings->kernel);
    SwellKernel *twin = swell_kernel_create(name, text, strlen(text), error);
    if (!twin)
        return false;
    GThread *thread = g_thread_new("g++", compile_for_cpu, twin);
    bool compiled = swell_kernel_compile(settings->kernel, settings->path, error);
    size_t size = 0;
    const void *binary = swell_kernel_binary(g_thread_join(thread), SWELL_PATH_CPU, &size);
    if (binary)
        swell_kernel_adopt(settings->kernel, binary, size, NULL);
    swell_kernel_destroy(twin);
    return compiled;
}

// Being ended waits until the compiler's temporary files are gone.
static bool compile(const char *name, const SwellSettings *settings, SwellError *error)
{
    sigset_t endings;
    sigemptyset(&endings);
    sigaddset(&endings, SIGINT);
    sigaddset(&endings, SIGTERM);
    sigaddset(&endings, SIGHUP);
    pthread_sigmask(SIG_BLOCK, &endings, NULL);
    bool compiled = settings->path == SWELL_PATH_CPU
                        ? swell_kernel_compile(settings->kernel, settings->path, error)
                        : compile_for_both(name, settings, error);
    pthread_sigmask(SIG_UNBLOCK, &endings, NULL);
    return compiled;
}

static bool compile_and_run(const char *name, Request *request, FILE *reply, SwellError *error)
{
    alarm(SECONDS_TO_COMPILE);
    if (!compile(name, &request->settings, error))
        return false;
    if (request->settings.path != SWELL_PATH_CPU)
        swell_warm_up(); // which is not the kernel's time
    fputs(COMPILED, reply);
    fflush(reply);
    alarm(SECONDS_TO_RUN);
    // A GPU may have no room for a second process. The kernel must then go without a trial.
    return swell_try_kernel(&request->settings, request->time, error) ||
           error->status == SWELL_ERROR_UNAVAILABLE || error->status == SWELL_ERROR_MEMORY;
}

int run_kernel_trial(int argc, char **argv)
{
    if (argc != 4)
        return EXIT_FAILURE;
    setrlimit(RLIMIT_CORE, &(struct rlimit){0});
    for (size_t i = 0; i < G_N_ELEMENTS(crashes); i++)
        signal(crashes[i], SIG_DFL);
    reserve_stdout();
    FILE *reply = result_stream();
    if (!g_str_equal(argv[3], swell_path_names[SWELL_PATH_CPU]))
        start_warm_up(); // never joined, since this process ends in _exit

    Request request;
    char *text = NULL;
    size_t size = 0;
    if (fread(&request, sizeof request, 1, stdin) != 1 || getdelim(&text, &size, '\0', stdin) < 0)
        _exit(EXIT_FAILURE);

    SwellError error = {0};
    request.settings.kernel = swell_kernel_create(argv[2], text, strlen(text), &error);
    bool passed = request.settings.kernel && compile_and_run(argv[2], &request, reply, &error);
    fwrite(passed ? &(SwellError){SWELL_OK} : &error, sizeof error, 1, reply);
    if (passed) {
        const void *binary =
            swell_kernel_binary(request.settings.kernel, request.settings.path, &size);
        fwrite(binary, size, 1, reply);
    }
    _exit(fflush(reply) == 0 ? EXIT_SUCCESS : EXIT_FAILURE);
}

// ---- The parent ---------------------------------------------------------------------------------

GSubprocess *kernel_trial_start(const char *name, SwellPath path, SwellError *error)
{
    g_autoptr(GError) failure = NULL;
    GSubprocess *child = g_subprocess_new(
        G_SUBPROCESS_FLAGS_STDIN_PIPE | G_SUBPROCESS_FLAGS_STDOUT_PIPE |
            G_SUBPROCESS_FLAGS_STDERR_SILENCE,
        &failure, "/proc/self/exe", TRIAL_COMMAND, name, swell_path_names[path], NULL);
    if (!child)
        fail_with(error, SWELL_ERROR_UNAVAILABLE, "cannot try %s: %s", name, failure->message);
    return child;
}

GBytes *kernel_trial_request(const SwellSettings *settings, double time)
{
    GString *request = g_string_new_len((const char *)&(Request){*settings, time}, sizeof(Request));
    return g_string_free_to_bytes(g_string_append(request, swell_kernel_source(settings->kernel)));
}

#define USUAL_CAUSES                                                                               \
    "Look for an index out of range, a bad pointer, an integer divided by 0, or a failed assert"

static bool explain_signal(int number, bool compiled, const char *name, SwellError *error)
{
    if (number == SIGALRM && compiled)
        return fail_with(error, SWELL_ERROR_COMPILE,
                         "%s did not finish a frame in %d seconds. Look for a loop that never "
                         "ends, or try a smaller --grid",
                         name, SECONDS_TO_RUN);
    if (number == SIGALRM)
        return fail_with(error, SWELL_ERROR_COMPILE, "%s did not compile in %d seconds", name,
                         SECONDS_TO_COMPILE);
    return fail_with(error, SWELL_ERROR_COMPILE, "%s crashed (%s). " USUAL_CAUSES, name,
                     g_strsignal(number));
}

// No trial sees every size and time, so a kernel that passed can still crash on the cpu path.
static void blame_crashes_on(const char *name)
{
    g_autofree char *message = g_strdup_printf("crashed, most likely in %s. " USUAL_CAUSES, name);
    for (size_t i = 0; i < G_N_ELEMENTS(crashes); i++)
        set_crash_message(crashes[i], message);
}

bool kernel_trial_judge(GSubprocess *child, GBytes *reply, const char *name, SwellKernel *kernel,
                        SwellError *error)
{
    size_t size = 0;
    const char *bytes = reply ? g_bytes_get_data(reply, &size) : NULL;
    bool compiled = size > 0 && *bytes == *COMPILED;
    if (reply && g_subprocess_get_if_signaled(child))
        return explain_signal(g_subprocess_get_term_sig(child), compiled, name, error);
    SwellError verdict;
    size_t header = compiled + sizeof verdict;
    if (size < header)
        return fail_with(error, SWELL_ERROR_COMPILE, "the trial of %s ended early", name);

    memcpy(&verdict, bytes + compiled, sizeof verdict);
    if (verdict.status == SWELL_ERROR_CUDA)
        return fail_with(error, SWELL_ERROR_COMPILE, "%s crashed on the GPU (%s). " USUAL_CAUSES,
                         name, verdict.message);
    if (verdict.status != SWELL_OK)
        return fail_with(error, verdict.status, "%s", verdict.message);
    if (!swell_kernel_adopt(kernel, bytes + header, size - header, error))
        return false;
    if (swell_kernel_binary(kernel, SWELL_PATH_CPU, &size))
        blame_crashes_on(name);
    return true;
}

bool try_kernel(const char *name, const SwellSettings *settings, double time, SwellError *error)
{
    g_autoptr(GSubprocess) child = kernel_trial_start(name, settings->path, error);
    if (!child)
        return false;
    g_autoptr(GBytes) request = kernel_trial_request(settings, time), reply = NULL;
    g_subprocess_communicate(child, request, NULL, &reply, NULL, NULL);
    return kernel_trial_judge(child, reply, name, settings->kernel, error);
}
