// Turns keys and the mouse into changes to the viewer.
#pragma once

#include <X11/Xlib.h>

#include "viewer.h"

void input_handle(Viewer *viewer, XEvent *event);
