// Drives a program in a real window, one program at a time. Each wait is for a condition, and
// fails the test, showing what the program printed, if that never comes.
#pragma once

#include "support.h"

// The tests' X display, such as ":1": an Xvfb of their own, or with SWELL_REQUIRE_GPU set the
// given $DISPLAY, which must have no window manager. Skips the test if Xvfb or xdotool is missing.
const char *test_display(void);

// Starts one more Xvfb, which lasts until the test program ends, and returns its name.
const char *start_xvfb(const char *options);

// Starts a command on the test display, as run() would but with SWELL_GL_DEBUG set, and waits for
// its window, which gets the keyboard. Ends the previous program if that is still running.
void launch(const char *format, ...) G_GNUC_PRINTF(1, 2);

GPid launched_pid(void);
const char *printed(void); // its stdout and stderr so far
const char *window_title(void);

const char *wait_for_title(const char *part); // returns the whole title
void wait_for_printed(const char *part, int times);

#define wait_until(condition)                                                                      \
    do {                                                                                           \
        gint64 wait_began = g_get_monotonic_time();                                                \
        while (!(condition))                                                                       \
            keep_waiting(wait_began, #condition);                                                  \
    } while (0)
void keep_waiting(gint64 began, const char *what);

void press(const char *keys); // by xdotool's names: "s plus space Escape"
void xdotool(const char *format, ...) G_GNUC_PRINTF(1, 2); // the window's corner is at 0, 0
void resize_window(int width, int height);
void click_close_button(void);

// Saves what the window shows as a PNG in the scratch folder.
void capture_window(const char *name);

// Waits for the program to end.
Run wait_for_exit(void);

// Presses q, and fails the test unless the program then ends with status 0.
void quit(void);
