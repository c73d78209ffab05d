// The one table of the window's controls. Input, the help panel and --help all read it.
#pragma once

#include <stddef.h>

typedef enum Action {
    ACTION_NONE,
    ACTION_GRID,
    ACTION_SPHERE,
    ACTION_PARTICLES,
    ACTION_PATTERN,
    ACTION_NEXT_SCENE,
    ACTION_DOUBLE,
    ACTION_HALVE,
    ACTION_NEXT_STYLE,
    ACTION_NEXT_COLOURING,
    ACTION_NEXT_PATH,
    ACTION_NEXT_DRAW,
    ACTION_PAUSE,
    ACTION_STEP,
    ACTION_SLOWER,
    ACTION_FASTER,
    ACTION_ORBIT_LEFT,
    ACTION_ORBIT_RIGHT,
    ACTION_ORBIT_UP,
    ACTION_ORBIT_DOWN,
    ACTION_ZOOM_IN,
    ACTION_ZOOM_OUT,
    ACTION_TURN,
    ACTION_RESET,
    ACTION_FULL_SCREEN,
    ACTION_SCREENSHOT,
    ACTION_OVERLAY,
    ACTION_HELP,
    ACTION_QUIT,
} Action;

// A key is its lower-case character, or one of these.
enum { KEY_ESCAPE = 27, KEY_LEFT = 256, KEY_RIGHT, KEY_UP, KEY_DOWN, KEY_PAGE_UP, KEY_PAGE_DOWN };

typedef struct Binding {
    int key;
    Action action;
} Binding;

// One line of help, and the keys that it is about.
typedef struct Control {
    const char *label; // what to press
    const char *help;  // what it does
    Binding bindings[4];
} Control;

extern const Control controls[];
extern const size_t control_count;

Action action_of_key(int key);
