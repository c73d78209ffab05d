// The window as the desktop knows it: freeglut, GLEW and the X server.
#pragma once

#include <glib.h>

#include "swell.h"

// Opens the window and makes its 3.3 core context current. However it comes to close, `on_close`
// is called once, while that context is still there.
bool desktop_open(int width, int height, void (*on_close)(void), SwellError *error);
void desktop_close(void);

// Sleeps until there is an event, or until the monotonic time `deadline` (-1 for none). Then it
// calls the callbacks, freeglut's and GLib's. False once the user wants the program to end.
bool desktop_handle_events(gint64 deadline);

// After Ctrl-C, SIGTERM or the loss of the window. SIGALRM follows either signal, unless the
// program ends soon.
bool desktop_is_ending(void);

bool desktop_is_minimised(void);
void desktop_set_title(const char *title);
