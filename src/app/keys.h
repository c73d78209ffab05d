// The one table of the window's controls. Input, the help panel and --help all read it.
#pragma once

#include "swell.h"

typedef enum Action {
    ACTION_NONE,
    ACTION_SCENE, // add a SwellScene to it
    ACTION_NEXT_SCENE = ACTION_SCENE + SWELL_SCENE_COUNT,
    ACTION_NEXT_COLOURING,
    ACTION_NEXT_PATH,
    ACTION_NEXT_DRAW,

    FIRST_LAB_ACTION, // those above need one of swell's kernels, so `lab run` does not have them
    ACTION_DOUBLE = FIRST_LAB_ACTION,
    ACTION_HALVE,
    ACTION_NEXT_STYLE,
    ACTION_PAUSE,
    ACTION_SLOWER,
    ACTION_FASTER,
    ACTION_TURN,
    ACTION_RESET,
    ACTION_FULL_SCREEN,
    ACTION_SCREENSHOT,
    ACTION_OVERLAY,
    ACTION_HELP,
    ACTION_QUIT,

    FIRST_REPEATING_ACTION, // only those below go on while their key is held
    ACTION_STEP = FIRST_REPEATING_ACTION,
    ACTION_ORBIT_LEFT,
    ACTION_ORBIT_RIGHT,
    ACTION_ORBIT_UP,
    ACTION_ORBIT_DOWN,
    ACTION_ZOOM_IN,
    ACTION_ZOOM_OUT,
} Action;

// A key is its lower-case character, or one of these, which are in X's order.
enum { KEY_ESCAPE = 27, KEY_LEFT = 256, KEY_UP, KEY_RIGHT, KEY_DOWN, KEY_PAGE_UP, KEY_PAGE_DOWN };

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
