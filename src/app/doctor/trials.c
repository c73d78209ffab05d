#include "trials.h"

#include <fcntl.h>
#include <glib.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

// In memory that parent and child both see, at the same address.
static struct Shared {
    Facts facts;
    Trial *running;
    _Atomic gint64 since;
} * shared;

char *without_personal_details(const char *message)
{
    // The home folder goes first, since its name may have spaces in it.
    g_autoptr(GString) text = g_string_new(message);
    if (strlen(g_get_home_dir()) > 1)
        g_string_replace(text, g_get_home_dir(), "/home", 0);
    g_autofree char *valid = g_utf8_make_valid(g_strdelimit(g_strstrip(text->str), "\n", ' '), -1);
    g_autoptr(GRegex) path = g_regex_new("(?<![\\w)])/[^\\s:'\"]+", 0, 0, NULL);
    return g_regex_replace_literal(path, valid, -1, 0, "<path>", 0, NULL);
}

bool trial_begin(Trial *trial)
{
    if (trial->outcome != NOT_TRIED)
        return false;
    shared->running = trial;
    shared->since = g_get_monotonic_time();
    return true;
}

void trial_end(Trial *trial, bool works, const char *detail)
{
    g_autofree char *clean = without_personal_details(works ? "" : detail);
    g_strlcpy(trial->detail, clean, sizeof trial->detail);
    trial->outcome = works ? WORKS : FAILS;
    shared->running = NULL;
}

G_NORETURN static void be_the_child(void (*probe)(Facts *))
{
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    setrlimit(RLIMIT_CORE, &(struct rlimit){0});
    // Drivers print what they please, users' paths included.
    int nowhere = open("/dev/null", O_WRONLY);
    dup2(nowhere, STDOUT_FILENO);
    dup2(nowhere, STDERR_FILENO);
    probe(&shared->facts);
    _exit(0);
}

// False if the child had to be killed. One that is stuck inside a driver cannot be waited for.
static bool wait_for(pid_t child, double limit_seconds)
{
    while (waitpid(child, NULL, WNOHANG) == 0) {
        if ((double)(g_get_monotonic_time() - shared->since) > limit_seconds * G_USEC_PER_SEC) {
            kill(child, SIGKILL);
            return false;
        }
        g_usleep(2000);
    }
    return true;
}

void probe_in_child(void (*probe)(Facts *facts), Facts *facts, double limit_seconds)
{
    shared = mmap(NULL, sizeof *shared, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    if (shared == MAP_FAILED)
        return;
    shared->facts = *facts;
    do {
        shared->running = NULL;
        shared->since = g_get_monotonic_time();
        pid_t child = fork();
        if (child == 0)
            be_the_child(probe);
        bool ended = child < 0 || wait_for(child, limit_seconds);
        if (shared->running)
            shared->running->outcome = ended ? CRASHES : HANGS;
    } while (shared->running);
    *facts = shared->facts;
    munmap(shared, sizeof *shared);
}
