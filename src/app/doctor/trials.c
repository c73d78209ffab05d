#include "trials.h"

#include <sys/mman.h>

#include "lib/base/child.h"

// In memory that parent and child both see, at the same address.
static struct Shared {
    void (*probe)(Facts *facts);
    Facts facts;
    Trial *running;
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
    return true;
}

void trial_end(Trial *trial, bool works, const char *detail)
{
    g_autofree char *clean = without_personal_details(works ? "" : detail);
    g_strlcpy(trial->detail, clean, sizeof trial->detail);
    trial->outcome = works ? WORKS : FAILS;
    shared->running = NULL;
}

static void run_probe(void *unused G_GNUC_UNUSED)
{
    shared->probe(&shared->facts);
}

void probe_in_child(void (*probe)(Facts *facts), Facts *facts, double limit_seconds)
{
    shared = mmap(NULL, sizeof *shared, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    if (shared == MAP_FAILED)
        return;
    shared->probe = probe;
    shared->facts = *facts;
    do {
        shared->running = NULL;
        // What it prints is dropped: drivers print what they please, users' paths included.
        g_auto(ChildResult) run = {0};
        child_run(&(ChildSpec){.in_child = run_probe, .seconds = limit_seconds}, NULL, 0, &run,
                  NULL);
        if (shared->running)
            shared->running->outcome = run.timed_out ? HANGS : CRASHES;
    } while (shared->running);
    *facts = shared->facts;
    munmap(shared, sizeof *shared);
}
