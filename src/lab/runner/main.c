// Makes an OpenGL context, gives up what a lab file has no need of, and follows the orders.
#include <errno.h>
#include <seccomp.h>
#include <stdio.h>
#include <stdlib.h>

#include "common/gl/headless.h"
#include "common/messages.h"
#include "runner.h"

Orders orders;

// The limits on time and memory are for one thread in one address space. These calls would get
// around them, or reach other processes where there is no sandbox to prevent that.
static bool confine(void)
{
    const int denied[] = {SCMP_SYS(clone),  SCMP_SYS(clone3),         SCMP_SYS(fork),
                          SCMP_SYS(vfork),  SCMP_SYS(execve),         SCMP_SYS(execveat),
                          SCMP_SYS(socket), SCMP_SYS(socketpair),     SCMP_SYS(memfd_create),
                          SCMP_SYS(shmget), SCMP_SYS(msgget),         SCMP_SYS(ptrace),
                          SCMP_SYS(kill),   SCMP_SYS(io_uring_setup), SCMP_SYS(unshare),
                          SCMP_SYS(setsid), SCMP_SYS(setpgid)};
    scmp_filter_ctx filter = seccomp_init(SCMP_ACT_ALLOW);
    int failed = !filter;
    for (size_t i = 0; i < G_N_ELEMENTS(denied) && !failed; i++)
        failed = seccomp_rule_add(filter, SCMP_ACT_ERRNO(EPERM), denied[i], 0);
    failed = failed || seccomp_load(filter);
    seccomp_release(filter);
    return !failed || complain("this system does not allow a seccomp filter");
}

static void send_frame(Step step)
{
    size_t size = frame_bytes(orders.subject, step), offset = 0;
    g_autofree char *bytes = g_malloc(size);
    for (int i = 0; i < output_count(orders.subject); i++) {
        size_t part = output_bytes(orders.subject, i, step);
        standin_gl_read(program_output_kind(), program_output(i), bytes + offset, part);
        offset += part;
    }
    send_record(RECORD_FRAME, bytes, size);
}

static void run_trial(int number)
{
    const Trial *trial = &orders.trials[number];
    program_load(number);
    program_setup(trial->steps[0].width, trial->steps[0].height);
    for (int i = 0; i < trial->step_count; i++) {
        program_frame(trial->steps[i]);
        send_frame(trial->steps[i]);
    }
    program_cleanup();
    check_nothing_left();
    send_record(RECORD_TRIAL_END, NULL, 0);
}

static void run_trials(void)
{
    for (int i = orders.first_trial; i < orders.trial_count; i++) {
        run_trial(i);
        if (!orders.on_gpu) // real CUDA may still hold what was leaked
            standin_release_all();
    }
}

int main(void)
{
    if (fread(&orders, sizeof orders, 1, stdin) != 1)
        return EXIT_FAILURE;
    if (orders.mode == MODE_WINDOW) {
        show_in_window();
        finish(EXIT_SUCCESS);
    }

    SwellError error;
    Headless *context = headless_open(orders.on_gpu ? SWELL_PATH_AUTO : SWELL_PATH_CPU, &error);
    if (!context || !headless_resize(context, 16, 16, &error))
        return !complain("%s", error.message);
    if (orders.confined && !confine())
        return EXIT_FAILURE;
    start_reporting();
    if (orders.mode == MODE_TIME)
        time_frames();
    else
        run_trials();
    finish(EXIT_SUCCESS);
}
