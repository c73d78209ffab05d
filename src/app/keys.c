#include "keys.h"

#include <glib.h>

const Control controls[] = {
    {"g s p t",
     "grid, sphere, particles, pattern",
     {{'g', ACTION_SCENE + SWELL_SCENE_GRID},
      {'s', ACTION_SCENE + SWELL_SCENE_SPHERE},
      {'p', ACTION_SCENE + SWELL_SCENE_PARTICLES},
      {'t', ACTION_SCENE + SWELL_SCENE_PATTERN}}},
    {"Tab", "next scene", {{'\t', ACTION_NEXT_SCENE}}},
    {"+ -",
     "double or halve each side",
     {{'+', ACTION_DOUBLE}, {'=', ACTION_DOUBLE}, {'-', ACTION_HALVE}}},
    {"m", "points, wire, solid", {{'m', ACTION_NEXT_STYLE}}},
    {"b", "colour by height, block, warp", {{'b', ACTION_NEXT_COLOURING}}},
    {"i", "next path: interop, copy, cpu", {{'i', ACTION_NEXT_PATH}}},
    {"d", "next way of drawing: gl, dense, auto", {{'d', ACTION_NEXT_DRAW}}},
    {"Space .", "pause; one step", {{' ', ACTION_PAUSE}, {'.', ACTION_STEP}}},
    {"[ ]", "slower, faster", {{'[', ACTION_SLOWER}, {']', ACTION_FASTER}}},
    {"drag, arrows",
     "orbit",
     {{KEY_LEFT, ACTION_ORBIT_LEFT},
      {KEY_RIGHT, ACTION_ORBIT_RIGHT},
      {KEY_UP, ACTION_ORBIT_UP},
      {KEY_DOWN, ACTION_ORBIT_DOWN}}},
    {"wheel, right drag",
     "zoom (Page Up and Page Down too)",
     {{KEY_PAGE_UP, ACTION_ZOOM_IN}, {KEY_PAGE_DOWN, ACTION_ZOOM_OUT}}},
    {"o", "turn by itself", {{'o', ACTION_TURN}}},
    {"r", "reset the camera, clock and speed", {{'r', ACTION_RESET}}},
    {"f", "full screen", {{'f', ACTION_FULL_SCREEN}}},
    {"c", "save a screenshot", {{'c', ACTION_SCREENSHOT}}},
    {"v", "overlay on or off", {{'v', ACTION_OVERLAY}}},
    {"h ?", "help", {{'h', ACTION_HELP}, {'?', ACTION_HELP}}},
    {"Esc q", "quit", {{KEY_ESCAPE, ACTION_QUIT}, {'q', ACTION_QUIT}}},
};

const size_t control_count = G_N_ELEMENTS(controls);

Action action_of_key(int key)
{
    for (size_t i = 0; i < control_count; i++)
        for (size_t j = 0; j < G_N_ELEMENTS(controls[i].bindings); j++)
            if (controls[i].bindings[j].key == key)
                return controls[i].bindings[j].action;
    return ACTION_NONE;
}
