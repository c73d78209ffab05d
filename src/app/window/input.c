#include "input.h"

#include <GL/freeglut.h>
#include <math.h>

#include "app/keys.h"
#include "screenshot.h"

#define DEGREES_PER_KEY 5.0
#define DEGREES_PER_HEIGHT 200.0 // of a drag from the window's top to its bottom
#define ZOOM_PER_NOTCH 1.1
#define ZOOM_PER_HEIGHT 8.0

// freeglut's callbacks take no argument of ours.
static Viewer *viewer;
static struct {
    bool held[GLUT_RIGHT_BUTTON + 1];
    int x, y;
} mouse;

static void act(Action action)
{
    SwellView *view = &viewer->renderer.view;
    Clock *clock = &viewer->clock;
    switch (action) {
    case ACTION_NONE: return;
    case ACTION_GRID: viewer_set_scene(viewer, SWELL_SCENE_GRID); break;
    case ACTION_SPHERE: viewer_set_scene(viewer, SWELL_SCENE_SPHERE); break;
    case ACTION_PARTICLES: viewer_set_scene(viewer, SWELL_SCENE_PARTICLES); break;
    case ACTION_PATTERN: viewer_set_scene(viewer, SWELL_SCENE_PATTERN); break;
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
    }
    viewer->stale = true;
}

static void on_character(unsigned char character, int x G_GNUC_UNUSED, int y G_GNUC_UNUSED)
{
    act(action_of_key(g_ascii_tolower((char)character)));
}

static void on_special_key(int key, int x G_GNUC_UNUSED, int y G_GNUC_UNUSED)
{
    switch (key) {
    case GLUT_KEY_LEFT: act(action_of_key(KEY_LEFT)); break;
    case GLUT_KEY_RIGHT: act(action_of_key(KEY_RIGHT)); break;
    case GLUT_KEY_UP: act(action_of_key(KEY_UP)); break;
    case GLUT_KEY_DOWN: act(action_of_key(KEY_DOWN)); break;
    case GLUT_KEY_PAGE_UP: act(action_of_key(KEY_PAGE_UP)); break;
    case GLUT_KEY_PAGE_DOWN: act(action_of_key(KEY_PAGE_DOWN)); break;
    }
}

static void on_button(int button, int state, int x, int y)
{
    if (button <= GLUT_RIGHT_BUTTON)
        mouse.held[button] = state == GLUT_DOWN;
    mouse.x = x;
    mouse.y = y;
}

// The scene follows the pointer, so the camera goes the other way.
static void on_drag(int x, int y)
{
    double height = viewer->renderer.view.height;
    double right = (x - mouse.x) / height, down = (y - mouse.y) / height;
    if (mouse.held[GLUT_LEFT_BUTTON])
        viewer_orbit(viewer, -right * DEGREES_PER_HEIGHT, down * DEGREES_PER_HEIGHT);
    else if (mouse.held[GLUT_RIGHT_BUTTON])
        viewer_zoom(viewer, pow(ZOOM_PER_HEIGHT, down));
    mouse.x = x;
    mouse.y = y;
    viewer->stale = true;
}

static void on_wheel(int wheel, int direction, int x G_GNUC_UNUSED, int y G_GNUC_UNUSED)
{
    if (wheel == 0)
        act(direction > 0 ? ACTION_ZOOM_IN : ACTION_ZOOM_OUT);
}

static void on_resize(int width, int height)
{
    viewer->renderer.view.width = CLAMP(width, 1, MAX_PICTURE_SIDE);
    viewer->renderer.view.height = CLAMP(height, 1, MAX_PICTURE_SIDE);
    viewer_fit_pattern(viewer);
    viewer->stale = true;
}

static void on_uncovered(void)
{
    viewer->stale = true;
}

void input_connect(Viewer *to)
{
    viewer = to;
    glutKeyboardFunc(on_character);
    glutSpecialFunc(on_special_key);
    glutMouseFunc(on_button);
    glutMotionFunc(on_drag);
    glutMouseWheelFunc(on_wheel);
    glutReshapeFunc(on_resize);
    glutDisplayFunc(on_uncovered);
}
