// Questions to ask of a launched swell window.
#pragma once

#include "display.h"

#define SMALL "320x200"

// Waits until the window shows what `swell render` makes from these arguments.
void wait_for_render(const char *arguments);

typedef struct Screenshot {
    const char *file, *command;
} Screenshot;

// Presses c. Once it returns, the window has handled all earlier input.
Screenshot take_screenshot(void);

// Fails unless the screenshot's command makes the same file, byte for byte.
void assert_reproducible(Screenshot screenshot);

double number_after(const char *text, const char *word);

// A field of the program's /proc/PID/status, such as VmRSS.
long process_status(const char *field);
