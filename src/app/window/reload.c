#include "reload.h"

#include <signal.h>
#include <string.h>
#include <sys/stat.h>

#include "app/scene/kernel_file.h"
#include "app/scene/kernel_trial.h"

// Looking twenty times a second works where inotify hears nothing: on a Windows drive under WSL2,
// on a network drive, and through a link. It is the same whether editors rewrite or rename.
enum { LOOK_MILLISECONDS = 50 };

typedef struct Version {
    gint64 inode, size, seconds, nanoseconds; // all 0 while the file is missing, and for a pipe
} Version;

struct Reloader {
    Viewer *viewer;
    const char *file;
    guint timer;
    Version loaded, last_seen;

    GSubprocess *spare; // started ahead, since CUDA takes longer to start than NVRTC to compile
    GSubprocess *child; // at work on the candidate
    SwellKernel *candidate;
};

static Version version_of(const char *file)
{
    struct stat about;
    if (stat(file, &about) != 0 || !S_ISREG(about.st_mode))
        return (Version){0};
    return (Version){(gint64)about.st_ino, about.st_size, about.st_ctim.tv_sec,
                     about.st_ctim.tv_nsec};
}

static bool same(Version a, Version b)
{
    return memcmp(&a, &b, sizeof a) == 0;
}

static void dismiss(GSubprocess **child)
{
    if (*child)
        g_subprocess_send_signal(*child, SIGTERM);
    g_clear_object(child);
}

static void drop_candidate(Reloader *reloader)
{
    dismiss(&reloader->child);
    g_clear_pointer(&reloader->candidate, swell_kernel_destroy);
}

static void on_trial_ended(GObject *object, GAsyncResult *result, gpointer data)
{
    Reloader *reloader = data;
    g_autoptr(GBytes) reply = NULL;
    g_subprocess_communicate_finish(G_SUBPROCESS(object), result, &reply, NULL, NULL);
    if (G_SUBPROCESS(object) != reloader->child) // the file has been saved again since
        return;

    SwellError error;
    if (kernel_trial_judge(reloader->child, reply, reloader->file, reloader->candidate, &error) &&
        viewer_set_kernel(reloader->viewer, reloader->candidate, &error)) {
        reloader->candidate = NULL;
        viewer_set_problem(reloader->viewer, NULL);
        viewer_remark(reloader->viewer, "reloaded %s", reloader->file);
    } else {
        viewer_set_problem(reloader->viewer, error.message);
    }
    drop_candidate(reloader);
}

static bool have_spare(Reloader *reloader, SwellError *error)
{
    if (reloader->spare && !g_subprocess_get_identifier(reloader->spare)) // it has ended
        g_clear_object(&reloader->spare);
    if (!reloader->spare)
        reloader->spare = kernel_trial_start(
            reloader->file, swell_info(reloader->viewer->renderer.swell).path, error);
    return reloader->spare;
}

static bool begin_trial(Reloader *reloader, SwellError *error)
{
    Viewer *viewer = reloader->viewer;
    drop_candidate(reloader);
    reloader->candidate = read_kernel_file(reloader->file, error);
    if (!reloader->candidate || !have_spare(reloader, error))
        return false;

    SwellSettings settings = viewer_settings_for_kernel(viewer, reloader->candidate);
    settings.path = swell_info(viewer->renderer.swell).path;
    g_autoptr(GBytes) request = kernel_trial_request(&settings, viewer->clock.time);
    reloader->child = g_steal_pointer(&reloader->spare);
    g_subprocess_communicate_async(reloader->child, request, NULL, on_trial_ended, reloader);
    return true;
}

static gboolean look(gpointer data)
{
    Reloader *reloader = data;
    Version version = version_of(reloader->file);
    bool settled = same(version, reloader->last_seen); // the editor has finished writing
    reloader->last_seen = version;

    SwellError error;
    if (settled && !same(version, reloader->loaded)) {
        reloader->loaded = version;
        if (!begin_trial(reloader, &error))
            viewer_set_problem(reloader->viewer, error.message);
    } else if (!reloader->child && !reloader->spare) {
        have_spare(reloader, &error);
    }
    return G_SOURCE_CONTINUE;
}

Reloader *reloader_start(Viewer *viewer, const char *file)
{
    Reloader *reloader = g_new(Reloader, 1);
    *reloader = (Reloader){.viewer = viewer,
                           .file = file,
                           .timer = g_timeout_add(LOOK_MILLISECONDS, look, reloader),
                           .loaded = version_of(file)};
    return reloader;
}

void reloader_stop(Reloader *reloader)
{
    if (!reloader)
        return;
    g_source_remove(reloader->timer);
    dismiss(&reloader->spare);
    drop_candidate(reloader);
    g_free(reloader);
}
