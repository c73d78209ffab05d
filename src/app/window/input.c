#include "input.h"

#include <GL/freeglut.h>
#include <X11/keysym.h>
#include <math.h>

#include "screenshot.h"
#include "x_input.h"

#define DEGREES_PER_KEY 5.0
#define DEGREES_PER_HEIGHT 200.0 // of a drag from the window's top to its bottom
#define ZOOM_PER_NOTCH 1.1
#define ZOOM_PER_HEIGHT 8.0
#define SLOWEST (1.0 / 64)
#define FASTEST 16.0

// These choose how swell's own kernels run, so they mean nothing in `lab run`.
static void press_kernel_key(Viewer *viewer, KeySym key)
{
    SwellView *view = &viewer->renderer.view;
    SwellScene scene = viewer->renderer.settings.scene;
    switch (key) {
    case 'g': viewer_set_scene(viewer, SWELL_SCENE_GRID); break;
    case 's': viewer_set_scene(viewer, SWELL_SCENE_SPHERE); break;
    case 'p': viewer_set_scene(viewer, SWELL_SCENE_PARTICLES); break;
    case 't': viewer_set_scene(viewer, SWELL_SCENE_PATTERN); break;
    case XK_Tab: viewer_set_scene(viewer, (scene + 1) % SWELL_SCENE_COUNT); break;
    case 'b': view->colouring = (view->colouring + 1) % SWELL_COLOURING_COUNT; break;
    case 'i': viewer_next_path(viewer); break;
    case 'd': viewer_next_draw(viewer); break;
    default:
        if (key >= '1' && key < '1' + SWELL_SCENE_COUNT)
            viewer_set_scene(viewer, (SwellScene)(key - '1'));
    }
}

// These act once, however long the key is held.
static void press_key(Viewer *viewer, KeySym key)
{
    SwellView *view = &viewer->renderer.view;
    switch (key) {
    case '+':
    case '=': viewer_scale_grid(viewer, 2); break;
    case '-': viewer_scale_grid(viewer, 0.5); break;
    case 'm': view->style = (view->style + 1) % SWELL_STYLE_COUNT; break;
    case ' ': viewer->clock.paused = !viewer->clock.paused; break;
    case '[': viewer->clock.speed = fmax(viewer->clock.speed / 2, SLOWEST); break;
    case ']': viewer->clock.speed = fmin(viewer->clock.speed * 2, FASTEST); break;
    case 'o': viewer->turning = !viewer->turning; break;
    case 'r': viewer_reset(viewer); break;
    case 'f': glutFullScreenToggle(); break;
    case 'c': save_screenshot(viewer); break;
    case 'v': viewer_show_overlay(viewer, !viewer->overlay_shown); break;
    case 'h':
    case '?': viewer->help_shown = !viewer->help_shown; break;
    case 'q':
    case XK_Escape: viewer->done = true; break;
    default:
        if (!viewer->renderer.options->source)
            press_kernel_key(viewer, key);
        else if (key >= 'a' && key <= 'z')
            viewer_remark(viewer, "%c does nothing in a lab; h lists the keys", (char)key);
    }
}

// These act again and again while the key is held.
static void press_or_repeat_key(Viewer *viewer, KeySym key)
{
    switch (key) {
    case XK_Left: viewer_orbit(viewer, DEGREES_PER_KEY, 0); break;
    case XK_Right: viewer_orbit(viewer, -DEGREES_PER_KEY, 0); break;
    case XK_Up: viewer_orbit(viewer, 0, -DEGREES_PER_KEY); break;
    case XK_Down: viewer_orbit(viewer, 0, DEGREES_PER_KEY); break;
    case XK_Page_Up: viewer_zoom(viewer, 1 / ZOOM_PER_NOTCH); break;
    case XK_Page_Down: viewer_zoom(viewer, ZOOM_PER_NOTCH); break;
    case '.': viewer->clock.paused = true; viewer->clock.time += viewer_frame_seconds(viewer);
    }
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
    viewer->stale |= (event->state & (Button1Mask | Button3Mask)) != 0;
}

void input_handle(Viewer *viewer, XEvent *event)
{
    viewer->stale |= event->type == KeyPress || event->type == ButtonPress;
    if (event->type == KeyPress || event->type == KeyRelease) {
        bool held = x_input_is_repeat(&event->xkey);
        KeySym key = event->type == KeyPress ? x_input_key(&event->xkey) : NoSymbol;
        press_or_repeat_key(viewer, key);
        if (!held)
            press_key(viewer, key);
        return;
    }
    if (event->type == MotionNotify)
        drag(viewer, &event->xmotion);
    else if (event->type == ButtonPress && event->xbutton.button == Button4) // the wheel
        viewer_zoom(viewer, 1 / ZOOM_PER_NOTCH);
    else if (event->type == ButtonPress && event->xbutton.button == Button5)
        viewer_zoom(viewer, ZOOM_PER_NOTCH);
    viewer->mouse_x = event->xbutton.x;
    viewer->mouse_y = event->xbutton.y;
}
