#include "x_display.h"

// A bare server such as Xvfb resets when its last client leaves, and drops any that is arriving.
Display *x_display_open(void)
{
    Display *display = NULL;
    for (int tries = 0; !display && tries < 3; tries++)
        display = XOpenDisplay(NULL);
    return display;
}
