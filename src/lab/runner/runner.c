// Makes an OpenGL context, gives up what a lab file has no need of, and does what its config says.
#include <errno.h>
#include <execinfo.h>
#include <fcntl.h>
#include <seccomp.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <sys/socket.h>

#include "common/gl/headless.h"
#include "common/messages.h"
#include "runner.h"

RunnerConfig config;

// The limits on time and memory are for one thread in one address space. These calls would get
// around them, or reach other processes where there is no sandbox to prevent that.
bool confine(void)
{
    const int denied[] = {
        SCMP_SYS(clone),    SCMP_SYS(clone3),     SCMP_SYS(fork),           SCMP_SYS(vfork),
        SCMP_SYS(execveat), SCMP_SYS(socketpair), SCMP_SYS(shmget),         SCMP_SYS(msgget),
        SCMP_SYS(ptrace),   SCMP_SYS(kill),       SCMP_SYS(io_uring_setup), SCMP_SYS(unshare),
        SCMP_SYS(setsid),   SCMP_SYS(setpgid),    SCMP_SYS(mkdir),          SCMP_SYS(mkdirat)};
    scmp_filter_ctx filter = seccomp_init(SCMP_ACT_ALLOW);
    int failed = !filter || seccomp_attr_set(filter, SCMP_FLTATR_CTL_TSYNC, 1); // every thread
    for (size_t i = 0; i < G_N_ELEMENTS(denied) && !failed; i++)
        failed = seccomp_rule_add(filter, SCMP_ACT_ERRNO(EPERM), denied[i], 0);

    // A whole program has yet to start, to open the files that it shares with us, to reach X, and
    // to start Mesa, which may need a file in memory.
    bool is_program = config.scene == LAB_SCENE_PROGRAM;
    const int writing[] = {O_WRONLY, O_CREAT, is_program ? O_TRUNC : O_RDWR};
    for (size_t i = 0; i < G_N_ELEMENTS(writing) && !failed; i++)
        failed = seccomp_rule_add(filter, SCMP_ACT_ERRNO(EROFS), SCMP_SYS(openat), 1,
                                  SCMP_A2(SCMP_CMP_MASKED_EQ, writing[i], writing[i]));
    if (is_program) {
        failed = failed || seccomp_rule_add(filter, SCMP_ACT_ERRNO(EPERM), SCMP_SYS(socket), 1,
                                            SCMP_A0(SCMP_CMP_NE, AF_UNIX));
    } else {
        failed = failed || seccomp_rule_add(filter, SCMP_ACT_ERRNO(EPERM), SCMP_SYS(socket), 0) ||
                 seccomp_rule_add(filter, SCMP_ACT_ERRNO(EPERM), SCMP_SYS(memfd_create), 0) ||
                 seccomp_rule_add(filter, SCMP_ACT_ERRNO(EPERM), SCMP_SYS(execve), 0);
        clearenv();
        backtrace((void *[1]){0}, 1); // its first call opens a library
    }
    failed = failed || seccomp_load(filter);
    seccomp_release(filter);
    return !failed || complain("this system does not allow a seccomp filter");
}

// A mark must not depend on which files a machine has, so a lab file can open none.
static void allow_opening_files(bool allowed)
{
    struct rlimit files;
    getrlimit(RLIMIT_NOFILE, &files);
    files.rlim_cur = allowed || !config.confined ? files.rlim_max : 0;
    setrlimit(RLIMIT_NOFILE, &files);
}

static void run_case(int number)
{
    const TestCase *test_case = &config.cases[number];
    allow_opening_files(true);
    program_load(number);
    allow_opening_files(false);
    srand(1); // as in a fresh process, whichever tests came before
    program_setup(test_case->steps[0].width, test_case->steps[0].height);
    for (int i = 0; i < test_case->step_count; i++) {
        program_frame(test_case->steps[i]);
        check_reads(test_case->limits, test_case->steps[i]);
        send_frame(test_case->steps[i]);
    }
    program_cleanup();
    check_nothing_left();
    send_record(RECORD_TEST_END, NULL, 0);
}

static void run_cases(void)
{
    for (int i = config.first_case; i < config.case_count; i++) {
        run_case(i);
        if (!config.on_gpu) // real CUDA may still hold what was leaked
            standin_release_all();
    }
}

int main(void)
{
    if (fread(&config, sizeof config, 1, stdin) != 1)
        return EXIT_FAILURE;
    if (config.scene == LAB_SCENE_PROGRAM)
        return run_program_cases();

    SwellError error;
    Headless *context =
        config.on_gpu ? headless_open(SWELL_PATH_AUTO, &error) : headless_open_software(&error);
    if (!context || !headless_resize(context, 16, 16, &error))
        return !complain("%s", error.message);
    if (config.confined && !confine())
        return EXIT_FAILURE;
    start_reporting();
    if (config.mode == MODE_CHECK)
        run_cases();
    else
        stream_frames();
    finish(EXIT_SUCCESS);
}
