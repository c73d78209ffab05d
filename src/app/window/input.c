#include "input.h"

#include <GL/freeglut.h>
#include <math.h>

#include "app/keys.h"
#include "screenshot.h"
#include "x_input.h"

#define DEGREES_PER_KEY 5.0
#define DEGREES_PER_HEIGHT 200.0 // of a drag from the window's top to its bottom
#define ZOOM_PER_NOTCH 1.1
#define ZOOM_PER_HEIGHT 8.0

static void act(Viewer *viewer, Action action)
{
    SwellView *view = &viewer->renderer.view;
    Clock *clock = &viewer->clock;
    switch (action) {
    case ACTION_NEXT_SCENE:
        viewer_set_scene(viewer, (viewer->renderer.settings.scene + 1) % SWELL_SCENE_COUNT);
        break;
    case ACTION_DOUBLE: viewer_scale_grid(viewer, 2); break;
    case ACTION_HALVE: viewer_scale_grid(viewer, 0.5); break;
    case ACTION_NEXT_STYLE: view->style = (view->style + 1) % SWELL_STYLE_COUNT; break;
    case ACTION_NEXT_COLOURING:
        view->colouring = (view->colouring + 1) % SWELL_COLOURING_COUNT;
        break;
    case ACTION_NEXT_PATH: viewer_next_path(viewer); break;
    case ACTION_NEXT_DRAW: viewer_next_draw(viewer); break;
    case ACTION_PAUSE: clock->paused = !clock->paused; break;
    case ACTION_STEP:
        clock->paused = true;
        clock->time += viewer_frame_seconds(viewer);
        break;
    case ACTION_SLOWER: clock_scale_speed(clock, 0.5); break;
    case ACTION_FASTER: clock_scale_speed(clock, 2); break;
    case ACTION_ORBIT_LEFT: viewer_orbit(viewer, DEGREES_PER_KEY, 0); break;
    case ACTION_ORBIT_RIGHT: viewer_orbit(viewer, -DEGREES_PER_KEY, 0); break;
    case ACTION_ORBIT_UP: viewer_orbit(viewer, 0, -DEGREES_PER_KEY); break;
    case ACTION_ORBIT_DOWN: viewer_orbit(viewer, 0, DEGREES_PER_KEY); break;
    case ACTION_ZOOM_IN: viewer_zoom(viewer, 1 / ZOOM_PER_NOTCH); break;
    case ACTION_ZOOM_OUT: viewer_zoom(viewer, ZOOM_PER_NOTCH); break;
    case ACTION_TURN: viewer->turning = !viewer->turning; break;
    case ACTION_RESET: viewer_reset(viewer); break;
    case ACTION_FULL_SCREEN: glutFullScreenToggle(); break;
    case ACTION_SCREENSHOT: save_screenshot(viewer); break;
    case ACTION_OVERLAY: viewer_show_overlay(viewer, !viewer->overlay_shown); break;
    case ACTION_HELP: viewer->help_shown = !viewer->help_shown; break;
    case ACTION_QUIT: viewer->done = true; break;
    default: viewer_set_scene(viewer, (SwellScene)(action - ACTION_SCENE));
    }
    viewer->stale = true;
}

static void handle_key(Viewer *viewer, XKeyEvent *event)
{
    bool held = x_input_is_repeat(event);
    Action action = event->type == KeyPress ? action_of_key(x_input_key(event)) : ACTION_NONE;
    if (action == ACTION_NONE || (held && action < FIRST_REPEATING_ACTION))
        return;
    if (viewer->renderer.options->source && action < FIRST_LAB_ACTION)
        viewer_remark(viewer, "that key does nothing in a lab; h lists the keys");
    else
        act(viewer, action);
}

// The scene follows the pointer, so the camera goes the other way.
static void drag(Viewer *viewer, const XMotionEvent *event)
{
    double height = viewer->renderer.view.height;
    double right = (event->x - viewer->mouse_x) / height;
    double down = (event->y - viewer->mouse_y) / height;
    if (event->state & Button1Mask)
        viewer_orbit(viewer, -right * DEGREES_PER_HEIGHT, down * DEGREES_PER_HEIGHT);
    else if (event->state & Button3Mask)
        viewer_zoom(viewer, pow(ZOOM_PER_HEIGHT, down));
    viewer->stale = true;
}

void input_handle(Viewer *viewer, XEvent *event)
{
    if (event->type == KeyPress || event->type == KeyRelease) {
        handle_key(viewer, &event->xkey);
        return;
    }
    if (event->type == MotionNotify)
        drag(viewer, &event->xmotion);
    else if (event->type == ButtonPress && event->xbutton.button == Button4) // the wheel
        act(viewer, ACTION_ZOOM_IN);
    else if (event->type == ButtonPress && event->xbutton.button == Button5)
        act(viewer, ACTION_ZOOM_OUT);
    viewer->mouse_x = event->xbutton.x;
    viewer->mouse_y = event->xbutton.y;
}
