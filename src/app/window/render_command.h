// Writes what the window shows as a `swell render` command.
#pragma once

#include "app/scene/renderer.h"

// With no -o. Particles started at `seeded_at`. `replay` is a file for --replay, or NULL.
char *render_command(const Renderer *renderer, double time, double seeded_at, const char *replay);

// The options for the knobs, the mouse, the centre and the zoom, where they are not the defaults.
// Each starts with a space. g_free it, like the command.
char *describe_inputs(const SwellSettings *settings);

// With the fewest digits that read back as the same number.
void append_number(GString *text, const char *before, double number);
