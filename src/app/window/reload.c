#include "reload.h"

#include "app/scene/kernel_file.h"
#include "app/scene/kernel_trial.h"
#include "desktop.h"
#include "file_watch.h"

static FileWatch *watch;
static GCancellable *newest_trial;

// One saved version of the file. Its trial waits on a thread, so that the window can go on.
typedef struct Candidate {
    const char *file;
    SwellKernel *kernel;
    SwellSettings settings;
    double time;
    SwellError error;
} Candidate;

static void free_candidate(gpointer data)
{
    swell_kernel_destroy(((Candidate *)data)->kernel);
    g_free(data);
}

static void try_candidate(GTask *task, gpointer object G_GNUC_UNUSED, gpointer data,
                          GCancellable *cancellable)
{
    Candidate *saved = data;
    g_cancellable_push_current(cancellable);
    bool passed = try_kernel(saved->file, &saved->settings, saved->time, &saved->error);
    g_cancellable_pop_current(cancellable);
    g_task_return_boolean(task, passed);
}

static void on_trial_ended(GObject *object G_GNUC_UNUSED, GAsyncResult *result, gpointer data)
{
    Viewer *viewer = data;
    GTask *task = G_TASK(result);
    Candidate *saved = g_task_get_task_data(task);
    if (g_task_had_error(task)) // it was cancelled
        return;
    bool had_pixels = swell_kernel_has_pixels(viewer->renderer.settings.kernel);
    if (g_task_propagate_boolean(task, NULL) &&
        viewer_set_kernel(viewer, saved->kernel, &saved->error)) {
        saved->kernel = NULL; // it is the viewer's now
        if (!had_pixels)
            show_kernels_picture(&viewer->renderer.view, &viewer->renderer.settings,
                                 viewer->renderer.options);
        viewer_set_problem(viewer, NULL);
        viewer_remark(viewer, "reloaded %s", saved->file);
    } else {
        viewer_set_problem(viewer, saved->error.message);
    }
}

static void cancel_trial(void)
{
    g_cancellable_cancel(newest_trial);
    g_clear_object(&newest_trial);
}

static void on_kernel_saved(void *data)
{
    Viewer *viewer = data;
    const char *file = viewer->renderer.options->kernel;
    cancel_trial();
    SwellError error;
    SwellKernel *kernel = read_kernel_file(file, &error);
    if (!kernel) {
        viewer_set_problem(viewer, error.message);
        return;
    }
    Candidate *saved = g_new(Candidate, 1);
    *saved = (Candidate){file, kernel, viewer_settings_for_kernel(viewer, kernel),
                         .time = viewer->clock.time};
    saved->settings.path = swell_info(viewer->renderer.swell).path;
    newest_trial = g_cancellable_new();
    g_autoptr(GTask) task = g_task_new(NULL, newest_trial, on_trial_ended, viewer);
    g_task_set_task_data(task, saved, free_candidate);
    g_task_run_in_thread(task, try_candidate);
}

static void on_source_saved(void *data)
{
    Viewer *viewer = data;
    const FrameSource *source = viewer->renderer.options->source;
    viewer->source_was_saved = true;
    SwellError error;
    if (!source->reload(&error)) {
        viewer_set_problem(viewer, error.message);
        return;
    }
    viewer_set_problem(viewer, NULL);
    viewer_remark(viewer, "reloaded %s", source->file);
    if (source->has_state)
        viewer_restart_clock(viewer);
}

void reload_start(Viewer *viewer, const Options *options)
{
    should_end_trials = desktop_is_ending;
    if (options->kernel)
        watch = file_watch_start(options->kernel, on_kernel_saved, viewer);
    else if (options->source)
        watch = file_watch_start(options->source->file, on_source_saved, viewer);
}

void reload_stop(void)
{
    g_clear_pointer(&watch, file_watch_stop);
    cancel_trial();
}
