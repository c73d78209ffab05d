#include "workspace.h"

#include <errno.h>
#include <gio/gio.h>
#include <glib/gstdio.h>
#include <signal.h>
#include <stdint.h>
#include <utime.h>

#include "common/files/files.h"
#include "common/messages.h"
#include "lib/base/embed.h"

EMBED(standin_files, "standin.gresource");

enum { DAYS_KEPT = 30, SECONDS_IN_A_DAY = 24 * 60 * 60 };

static volatile sig_atomic_t stop_signal;

int interruption(void)
{
    return stop_signal;
}

bool is_interrupted(void *unused)
{
    (void)unused;
    return interruption();
}

static void note_signal(int number)
{
    stop_signal = number;
}

static void catch_signals(void)
{
    const int numbers[] = {SIGINT, SIGTERM, SIGHUP, SIGQUIT, SIGPIPE};
    for (size_t i = 0; i < G_N_ELEMENTS(numbers); i++) {
        if (signal(numbers[i], note_signal) == SIG_IGN)
            signal(numbers[i], SIG_IGN);
    }
}

// Whatever is used gets a new time, so this removes only what is not.
static void remove_old_entries(const char *cache)
{
    g_autoptr(GDir) folder = g_dir_open(cache, 0, NULL);
    time_t oldest = time(NULL) - (time_t)DAYS_KEPT * SECONDS_IN_A_DAY;
    for (const char *name; folder && (name = g_dir_read_name(folder));) {
        g_autofree char *path = g_build_filename(cache, name, NULL);
        GStatBuf status;
        if (g_lstat(path, &status) == 0 && status.st_mtime < oldest)
            remove_tree(path);
    }
}

// ---- The stand-in's files -----------------------------------------------------------------------

// NOLINTNEXTLINE(misc-no-recursion): as deep as the headers' folders
static bool unpack(GResource *files, const char *within, const char *into, GError **error)
{
    g_autofree char *path = g_build_filename(into, within, NULL);
    if (!g_str_has_suffix(within, "/")) {
        g_autoptr(GBytes) bytes = g_resource_lookup_data(files, within, 0, error);
        return bytes && g_file_set_contents_full(path, g_bytes_get_data(bytes, NULL),
                                                 (gssize)g_bytes_get_size(bytes),
                                                 G_FILE_SET_CONTENTS_NONE, 0644, error);
    }
    g_mkdir(path, 0755);
    g_auto(GStrv) names = g_resource_enumerate_children(files, within, 0, error);
    for (char **name = names; name && *name; name++) {
        g_autofree char *child = g_strconcat(within, *name, NULL);
        if (!unpack(files, child, into, error))
            return false;
    }
    return names != NULL;
}

// It gets its name only when it is whole, so commands that run side by side can share it.
static bool provide_standin(Workspace *workspace)
{
    g_autoptr(GBytes) packed =
        g_bytes_new_static(standin_files, (uintptr_t)standin_files_end - (uintptr_t)standin_files);
    g_autofree char *sum = g_compute_checksum_for_bytes(G_CHECKSUM_SHA1, packed);
    workspace->standin = g_strdup_printf("%s/stand-in-%.12s", workspace->cache, sum);
    workspace->headers = g_build_filename(workspace->standin, "include", NULL);
    if (g_utime(workspace->standin, NULL) == 0)
        return true;

    g_autoptr(GError) error = NULL;
    g_autoptr(GResource) files = g_resource_new_from_data(packed, &error);
    g_autofree char *draft = g_build_filename(workspace->scratch, "stand-in", NULL);
    if (!files || !unpack(files, "/", draft, &error))
        return complain("cannot unpack the stand-in: %s", error->message);
    g_rename(draft, workspace->standin);
    return true;
}

// ---- The folders --------------------------------------------------------------------------------

static bool make_scratch(Workspace *workspace)
{
    char *path = g_build_filename(workspace->cache, "scratch-XXXXXX", NULL);
    if (g_mkdir_with_parents(workspace->cache, 0700) == 0 && g_mkdtemp(path))
        workspace->scratch = path;
    else
        g_free(path);
    return workspace->scratch != NULL;
}

bool workspace_open(Workspace *workspace)
{
    catch_signals();
    g_autofree char *cache = g_build_filename(g_get_user_cache_dir(), "swell", "builds", NULL);
    *workspace = (Workspace){.cache = g_canonicalize_filename(cache, NULL)};
    if (!make_scratch(workspace)) {
        g_free(workspace->cache);
        workspace->cache = g_dir_make_tmp("swell-XXXXXX", NULL);
        workspace->is_temporary = workspace->cache != NULL;
        if (!workspace->cache || !make_scratch(workspace))
            return complain("cannot make a folder to build in, in %s or in %s: %s", cache,
                            g_get_tmp_dir(), g_strerror(errno));
    }
    if (!provide_standin(workspace))
        return false;
    remove_old_entries(workspace->cache);
    return true;
}

void workspace_close(Workspace *workspace)
{
    if (workspace->scratch)
        remove_tree(workspace->scratch);
    if (workspace->is_temporary)
        remove_tree(workspace->cache);
    g_free(workspace->cache);
    g_free(workspace->standin);
    g_free(workspace->headers);
    g_free(workspace->scratch);
    if (stop_signal) {
        if (stop_signal != SIGPIPE)
            say("interrupted");
        signal(stop_signal, SIG_DFL);
        raise(stop_signal);
    }
}
