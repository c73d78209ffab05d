#include "child.h"

#include <errno.h>
#include <glib-unix.h>
#include <poll.h>
#include <signal.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/wait.h>

#include "lab/runner/protocol.h"
#include "sandbox.h"

enum {
    MAX_RESULT = 64 << 20,
    MAX_PRINTED = 64 << 10,
    SECONDS_TO_START = 60,
    TICK_MS = 20, // between looks at the clock and for an interruption
};

typedef struct Child {
    const WorkDir *dir;
    const SandboxCommand *command;
    GPid pid;
    struct pollfd pipes[2]; // the result, and what it prints
    gint64 began;           // 0 while a runner is starting
} Child;

static void prepare_child(void *data)
{
    const Child *child = data;
    setsid(); // one kill then ends all that it starts, and it has no terminal to type into
    sandbox_limit(child->dir, child->command);
    prctl(PR_SET_PDEATHSIG, SIGKILL);
}

static bool start(Child *child, GError **error)
{
    const SandboxCommand *command = child->command;
    int input = memfd_create("input", MFD_CLOEXEC), result[2] = {-1, -1}, printed[2] = {-1, -1};
    bool ready =
        pwrite(input, command->input, command->input_size, 0) == (ssize_t)command->input_size;
    if (!ready)
        g_set_error(error, G_FILE_ERROR, g_file_error_from_errno(errno), "%s", g_strerror(errno));
    ready = ready && g_unix_open_pipe(result, FD_CLOEXEC, error) &&
            g_unix_open_pipe(printed, FD_CLOEXEC, error);

    g_auto(GStrv) words = sandbox_arguments(child->dir, command);
    g_auto(GStrv) environment = sandbox_environment(child->dir, command);
    if (ready && command->live) // to the user's stderr, since stdout is for results
        dup3(STDERR_FILENO, printed[1], O_CLOEXEC);
    ready = ready &&
            g_spawn_async_with_pipes_and_fds(
                child->dir->folder, (const char *const *)words, (const char *const *)environment,
                G_SPAWN_SEARCH_PATH | G_SPAWN_DO_NOT_REAP_CHILD, prepare_child, child, input,
                command->is_runner ? printed[1] : result[1], printed[1], &result[1],
                &(int){CHANNEL}, command->is_runner, &child->pid, NULL, NULL, NULL, error);
    close(input);
    close(result[1]);
    close(printed[1]);
    child->pipes[0] = (struct pollfd){result[0], POLLIN, 0};
    child->pipes[1] = (struct pollfd){printed[0], POLLIN, 0};
    return ready;
}

// What is beyond the limit is read and dropped.
static void drain(struct pollfd *pipe, GString *kept, size_t limit)
{
    char bytes[1 << 16];
    ssize_t count = pipe->revents ? read(pipe->fd, bytes, sizeof bytes) : -1;
    if (count > 0)
        g_string_append_len(kept, bytes, (gssize)MIN((size_t)count, limit - kept->len));
    if (count == 0) {
        close(pipe->fd);
        pipe->fd = -1;
    }
}

static bool has_exited(GPid pid)
{
    siginfo_t info = {0};
    return waitid(P_PID, pid, &info, WEXITED | WNOHANG | WNOWAIT) != 0 || info.si_pid != 0;
}

static void follow(Child *child, SandboxResult *outcome)
{
    gint64 spawned = g_get_monotonic_time();
    child->began = child->command->is_runner ? 0 : spawned;
    while (!outcome->timed_out && !sandbox_interrupted()) {
        bool silent = child->pipes[0].fd < 0 && child->pipes[1].fd < 0;
        if (silent && has_exited(child->pid))
            return;
        if (poll(child->pipes, 2, silent ? 1 : TICK_MS) > 0) {
            drain(&child->pipes[0], outcome->result, MAX_RESULT);
            drain(&child->pipes[1], outcome->printed, MAX_PRINTED);
        }
        gint64 now = g_get_monotonic_time();
        if (!child->began && outcome->result->len > 0)
            child->began = now;
        outcome->seconds = (double)(now - (child->began ? child->began : spawned)) / G_USEC_PER_SEC;
        outcome->timed_out =
            !child->command->live &&
            outcome->seconds > (child->began ? child->command->seconds : SECONDS_TO_START);
    }
}

bool sandbox_run(const WorkDir *dir, const SandboxCommand *command, SandboxResult *outcome,
                 GError **error)
{
    *outcome = (SandboxResult){.result = g_string_new(NULL), .printed = g_string_new(NULL)};
    Child child = {.dir = dir, .command = command};
    bool started = start(&child, error);
    if (started) {
        follow(&child, outcome);
        int status = 0;
        kill(-child.pid, SIGKILL); // not yet reaped, so the number is still its own
        waitpid(child.pid, &status, 0);
        outcome->status = WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status);
    }
    close(child.pipes[0].fd);
    close(child.pipes[1].fd);
    if (started && sandbox_interrupted())
        g_set_error(error, G_FILE_ERROR, G_FILE_ERROR_INTR, "interrupted");
    return started && !sandbox_interrupted();
}

void sandbox_result_clear(SandboxResult *outcome)
{
    if (outcome->result) {
        g_string_free(outcome->result, TRUE);
        g_string_free(outcome->printed, TRUE);
    }
    *outcome = (SandboxResult){0};
}
