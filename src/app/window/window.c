// The window's loop. From a key press to a pixel:
//
//   1. desktop_handle_events wakes up, and freeglut calls input.c with the key.
//   2. input.c looks it up in keys.c, and changes the Viewer: its settings, its view or its clock.
//   3. draw_frame calls swell_draw, which maps the buffer, runs the kernel, unmaps and draws.
//   4. The overlay goes on top, and the swap puts the picture on the screen.
#include <GL/freeglut.h>
#include <math.h>
#include <signal.h>

#include "app/commands.h"
#include "common/crash_message.h"
#include "common/gl/desktop.h"
#include "input.h"
#include "reload.h"

#define DEGREES_PER_SECOND 15.0 // of turning by itself

static Viewer viewer;

static void advance(gint64 now)
{
    // Particles take a step for each 1/120 s. If a slow frame meant more steps in the next, that
    // would be slower still. So their clock slows down instead.
    bool stepped = swell_scene_kind(viewer.renderer.settings.scene) == SWELL_KIND_PARTICLES;
    double longest = stepped ? fmax(1.0 / 30, viewer_frame_seconds(&viewer)) : INFINITY;
    double seconds = clock_tick(&viewer.clock, now, longest);
    if (viewer.turning)
        viewer_orbit(&viewer, seconds * DEGREES_PER_SECOND, 0);
}

static void draw_overlay(double time)
{
    if (!viewer.overlay_shown && !viewer.help_shown && !viewer.remark && !viewer.problem)
        return;
    overlay_draw(viewer.overlay,
                 &(OverlayContent){.swell = viewer.renderer.swell,
                                   .settings = &viewer.renderer.settings,
                                   .view = &viewer.renderer.view,
                                   .time = time,
                                   .live = true,
                                   .frame_rate = viewer.clock.frame_rate,
                                   .speed = viewer.clock.paused ? 0 : viewer.clock.speed,
                                   .messages_only = !viewer.overlay_shown,
                                   .help = viewer.help_shown,
                                   .message = viewer.remark,
                                   .problem = viewer.problem});
}

static void update_title(void)
{
    const SwellSettings *settings = &viewer.renderer.settings;
    SwellInfo info = swell_info(viewer.renderer.swell);
    double rate = viewer.clock.frame_rate;
    g_autofree char *title = g_strdup_printf(
        "swell | %s %dx%d | %s | %s | %.*f fps%s", swell_scene_names[settings->scene],
        settings->width, settings->height, swell_path_names[info.path], swell_draw_names[info.draw],
        rate > 0 && rate < 9.95, rate, viewer.clock.paused ? " | paused" : "");
    desktop_set_title(title);
}

static bool draw_frame(SwellError *error)
{
    double time = viewer_time(&viewer);
    if (!swell_draw(viewer.renderer.swell, time, &viewer.renderer.view, error)) {
        if (error->status != SWELL_ERROR_MEMORY || !viewer_fall_back(&viewer))
            return false;
        viewer_remark(&viewer, "%s", error->message);
        return true;
    }
    viewer_note_drawn(&viewer);
    draw_overlay(time);
    glutSwapBuffers();
    update_title();
    viewer.stale = false;
    return true;
}

static bool is_moving(void)
{
    return !viewer.clock.paused || viewer.turning;
}

// Frames are due at a steady rate, and in between the program sleeps. With nothing new to show it
// sleeps until an event comes.
static bool run_frames(int frame_limit, SwellError *error)
{
    gint64 interval = llround(viewer_frame_seconds(&viewer) * G_USEC_PER_SEC), due = 0;
    for (gint64 frames = 0; frame_limit == 0 || frames < frame_limit;) {
        bool wanted = viewer.stale || (is_moving() && (frame_limit || !desktop_is_minimised()));
        if (!desktop_handle_events(wanted ? due : -1) || viewer.done)
            break;
        gint64 now = g_get_monotonic_time();
        if (!wanted || now < due)
            continue;
        due = now - due < interval ? due + interval : now + interval;

        if (is_moving())
            advance(now);
        else
            clock_rest(&viewer.clock);
        if (!draw_frame(error))
            return false;
        frames++;
    }
    return true;
}

static void on_close(void)
{
    viewer_stop(&viewer);
}

int run_window(const Options *options)
{
    set_last_words(SIGALRM, "ended without waiting for the frame. In a kernel of your own, look "
                            "for a loop that never ends");
    Reloader *reloader = options->kernel ? reloader_start(&viewer, options->kernel) : NULL;
    SwellError error;
    bool ran =
        renderer_open(&viewer.renderer, options, &error) &&
        desktop_open(viewer.renderer.view.width, viewer.renderer.view.height, on_close, &error);
    if (ran) {
        input_connect(&viewer);
        ran = viewer_start(&viewer, &error) && run_frames(options->frames, &error);
    }
    reloader_stop(reloader);
    desktop_close();
    renderer_close(&viewer.renderer);
    // Ctrl-C also ends a kernel's trial, which is no fault of the kernel's.
    return ran || desktop_is_ending() ? EXIT_SUCCESS : report_error(&error);
}
