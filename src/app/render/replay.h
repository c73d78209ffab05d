// --replay FILE: what the knobs and the mouse were earlier in a simulation's run. Each line of the
// file is `--time T` and then options such as --set and --mouse, which held until that time. After
// the last line, the command's own options hold.
#pragma once

#include "app/scene/renderer.h"

typedef struct Replay Replay;

// Reads the file, and checks it against the open renderer's kernel.
Replay *replay_open(const char *path, const Renderer *renderer, SwellError *error);

// Takes the steps of the lines that end by `time`, and sets what holds then. NULL does nothing.
bool replay_until(Replay *replay, Renderer *renderer, double time, SwellError *error);

void replay_close(Replay *replay); // NULL is fine
