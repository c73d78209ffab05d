// Turns keys, the mouse and resizing into changes to the viewer.
#pragma once

#include "viewer.h"

// Sets the current freeglut window's callbacks.
void input_connect(Viewer *to);
