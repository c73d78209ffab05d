// Runs a lab file for people to look at, or to time.
#include <GL/glew.h>

#include <GL/freeglut.h>
#include <stdlib.h>

#include "common/gl/desktop.h"
#include "common/median.h"
#include "common/messages.h"
#include "preview.h"
#include "runner.h"

enum { FRAME_US = G_USEC_PER_SEC / 60, LEAST_SIDE = 4, MOST_SIDE = 4096, TIMED_FRAMES = 101 };

static Sketch sketch;
static bool paused;
static int drag_x, drag_y;

static void draw(Step step, int width, int height)
{
    sketch.step = step;
    for (int i = 0; i < output_count(config.scene); i++)
        sketch.outputs[i] = program_output(i);
    bool ignored = standin_ignore_gl(true);
    sketch_draw(&sketch, 0, width, height);
    standin_ignore_gl(ignored);
}

static Step *start_program(void)
{
    Step *step = &config.cases[0].steps[0];
    sketch = sketch_of(config.scene);
    program_load(0);
    program_setup(step->width, step->height);
    return step;
}

static void end_program(void)
{
    program_cleanup();
    send_record(RECORD_TEST_END, NULL, 0);
}

// ---- The window ---------------------------------------------------------------------------------

static void on_key(unsigned char key, int x G_GNUC_UNUSED, int y G_GNUC_UNUSED)
{
    Step *step = &config.cases[0].steps[0];
    if (key == 'q' || key == '\033')
        glutDestroyWindow(glutGetWindow());
    paused ^= key == ' ';
    if ((key == '+' || key == '=') && MAX(step->width, step->height) <= MOST_SIDE / 2)
        *step = (Step){step->width * 2, step->height * 2, step->time};
    if (key == '-' && MIN(step->width, step->height) >= LEAST_SIDE * 2)
        *step = (Step){step->width / 2, step->height / 2, step->time};
}

static void on_button(int button G_GNUC_UNUSED, int state G_GNUC_UNUSED, int x, int y)
{
    drag_x = x;
    drag_y = y;
}

static void on_drag(int x, int y)
{
    const float radians_per_pixel = 0.006F;
    sketch.yaw -= (float)(x - drag_x) * radians_per_pixel;
    sketch.pitch = CLAMP(sketch.pitch + (float)(y - drag_y) * radians_per_pixel, -1.57F, 1.57F);
    on_button(0, 0, x, y);
}

static void on_display(void)
{
    // Frames come from the loop below, but freeglut insists on this callback.
}

static void show_frame(Step *step, double seconds)
{
    static Step shown;
    if (!paused || step->width != shown.width) {
        program_frame(shown = *step);
        step->time += paused ? 0 : (float)seconds;
    }
    draw(shown, glutGet(GLUT_WINDOW_WIDTH), glutGet(GLUT_WINDOW_HEIGHT));
    glutSwapBuffers();
    g_autofree char *title =
        g_strdup_printf("swell lab %s, %dx%d, %s%s", config.title, step->width, step->height,
                        config.on_gpu ? "real CUDA" : "stand-in", paused ? ", paused" : "");
    desktop_set_title(title);
}

void show_in_window(void)
{
    SwellError error;
    if (!desktop_open(960, 720, end_program, &error))
        finish(!complain("%s", error.message));
    glutDisplayFunc(on_display);
    glutKeyboardFunc(on_key);
    glutMouseFunc(on_button);
    glutMotionFunc(on_drag);
    start_reporting();

    Step *step = start_program();
    gint64 last = g_get_monotonic_time();
    for (int frames = 0; !config.frames || frames < config.frames;) {
        if (!desktop_handle_events(last + FRAME_US))
            break;
        gint64 now = g_get_monotonic_time();
        if (now - last < FRAME_US)
            continue;
        show_frame(step, (double)(now - last) / G_USEC_PER_SEC);
        last = now;
        frames++;
    }
    desktop_close();
}

// ---- Timing -------------------------------------------------------------------------------------

void time_frames(void)
{
    Step *step = start_program();
    double ms[TIMED_FRAMES];
    int count = config.on_gpu ? TIMED_FRAMES : 2; // the stand-in's times would mean nothing
    for (int i = 0; i < count; i++) {
        gint64 began = g_get_monotonic_time();
        program_frame((Step){step->width, step->height, (float)i / 60});
        draw((Step){2, 2, 0}, 16, 16); // a corner is enough to make OpenGL fetch the data
        glFinish();
        ms[i] = (double)(g_get_monotonic_time() - began) / 1000;
    }
    TimingRecord timing = {median(ms, count), (double)standin_tally.host_bytes};
    send_record(RECORD_TIMING, &timing, sizeof timing);
    end_program();
}
