// Connects to the X server, for the window and for the doctor's trial of one.
#pragma once

#include <X11/Xlib.h>

// The one that DISPLAY names, or NULL.
Display *x_display_open(void);
