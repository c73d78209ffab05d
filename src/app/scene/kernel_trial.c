// The child gets the file's name and the settings as arguments, and the text on its stdin. It
// writes one byte once it has compiled, and then the binary or else a message. Its exit status is a
// SwellStatus.
#include "kernel_trial.h"

#include <signal.h>

#include "common/files/crash_message.h"
#include "common/messages.h"
#include "lib/base/child.h"
#include "warm_up.h"

enum { SECONDS_TO_COMPILE = 60, SECONDS_TO_RUN = 5, RESULT_FD = 3 };

#define USUAL_CAUSES                                                                               \
    "Look for an index out of range, a bad pointer, an integer divided by 0, or a failed assert"

// The child is this very program, so the bytes of this mean the same there.
typedef struct TrialRequest {
    SwellSettings settings;
    double time;
} TrialRequest;

static const int crashes[] = {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGTRAP};

// ---- The child ----------------------------------------------------------------------------------

// SIGTERM waits until the compiler's temporary files are gone.
static bool compile(const char *name, SwellSettings *settings, SwellError *error)
{
    sigset_t ending;
    sigemptyset(&ending);
    sigaddset(&ending, SIGTERM);
    pthread_sigmask(SIG_BLOCK, &ending, NULL);
    GThread *warm_up = settings->path == SWELL_PATH_CPU ? NULL : start_warm_up();
    g_autofree char *text = NULL;
    ssize_t length = getdelim(&text, &(size_t){0}, '\0', stdin);
    settings->kernel = swell_kernel_create(name, text, MAX(length, 0), error);
    bool compiled =
        settings->kernel && swell_kernel_compile(settings->kernel, settings->path, error);
    g_clear_pointer(&warm_up, g_thread_join); // starting CUDA is not the kernel's time
    pthread_sigmask(SIG_UNBLOCK, &ending, NULL);
    return compiled;
}

int run_kernel_trial(int argc, char **argv)
{
    FILE *result = argc == 4 ? fdopen(RESULT_FD, "w") : NULL;
    gsize request_bytes = 0;
    const TrialRequest *request = result ? (void *)g_base64_decode(argv[3], &request_bytes) : NULL;
    if (request_bytes != sizeof *request)
        return EXIT_FAILURE;
    SwellSettings settings = request->settings;
    for (size_t i = 0; i < G_N_ELEMENTS(crashes); i++)
        signal(crashes[i], SIG_DFL);

    SwellError error = {SWELL_OK};
    bool compiled = compile(argv[2], &settings, &error);
    fputc('!', result);
    fflush(result);
    // A GPU may have no room for a second process. The kernel must then go without a trial there.
    if (compiled && !swell_try_kernel(&settings, request->time, &error) &&
        (error.status == SWELL_ERROR_UNAVAILABLE || error.status == SWELL_ERROR_MEMORY))
        error.status = SWELL_OK;
    size_t size = strlen(error.message);
    const void *bytes = error.message;
    if (error.status == SWELL_OK)
        bytes = swell_kernel_binary(settings.kernel, settings.path, &size);
    fwrite(bytes, 1, size, result);
    fflush(result);
    _exit(error.status);
}

// ---- The parent ---------------------------------------------------------------------------------

// False, with the reason, unless the kernel passed.
static bool check_result(const ChildResult *run, const char *name, SwellError *error)
{
    if (run->timed_out && run->result->len == 0)
        return fail_with(error, SWELL_ERROR_COMPILE, "%s did not compile in %d seconds", name,
                         SECONDS_TO_COMPILE);
    if (run->timed_out)
        return fail_with(error, SWELL_ERROR_COMPILE,
                         "%s did not return in %d seconds. Look for a loop that never ends", name,
                         SECONDS_TO_RUN);
    if (run->status > 128)
        return fail_with(error, SWELL_ERROR_COMPILE, "%s crashed (%s). " USUAL_CAUSES, name,
                         g_strsignal(run->status - 128));
    if (run->result->len <= 1)
        return fail_with(error, SWELL_ERROR_COMPILE, "the trial of %s ended early", name);
    if (run->status == SWELL_ERROR_CUDA)
        return fail_with(error, SWELL_ERROR_COMPILE, "%s crashed on the GPU (%s). " USUAL_CAUSES,
                         name, run->result->str + 1);
    return run->status == SWELL_OK || fail_with(error, run->status, "%s", run->result->str + 1);
}

bool (*should_end_trials)(void);

static bool is_cancelled(void *data G_GNUC_UNUSED)
{
    if (should_end_trials && should_end_trials())
        return true;
    return g_cancellable_is_cancelled(g_cancellable_get_current());
}

bool try_kernel(const char *name, const SwellSettings *settings, double time, SwellError *error)
{
    TrialRequest request = {*settings, time};
    request.settings.longest_step = swell_defaults(settings->scene).longest_step;
    request.settings.classic = false;
    g_autofree char *argument = g_base64_encode((const guchar *)&request, sizeof request);
    ChildSpec spec = {.words =
                          (const char *[]){"/proc/self/exe", TRIAL_COMMAND, name, argument, NULL},
                      .is_cancelled = is_cancelled,
                      .result_fd = RESULT_FD,
                      .stop_signal = SIGTERM,
                      .seconds = SECONDS_TO_RUN,
                      .seconds_to_start = SECONDS_TO_COMPILE};
    const char *text = swell_kernel_source(settings->kernel);
    g_auto(ChildResult) run = {0};
    g_autoptr(GError) failure = NULL;
    if (!child_run(&spec, text, strlen(text), &run, &failure))
        return fail_with(error, SWELL_ERROR_UNAVAILABLE, "cannot try %s: %s", name,
                         failure->message);
    if (!check_result(&run, name, error))
        return false;

    // No trial sees every size and time, so a kernel that passed can still crash on the cpu path.
    g_autofree char *message = g_strdup_printf("crashed, most likely in %s. " USUAL_CAUSES, name);
    for (size_t i = 0; settings->path == SWELL_PATH_CPU && i < G_N_ELEMENTS(crashes); i++)
        set_crash_message(crashes[i], message);
    return swell_kernel_adopt(settings->kernel, run.result->str + 1, run.result->len - 1, error);
}
