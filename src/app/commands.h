// The commands. Each returns the exit status.
#pragma once

#include "options.h"

int run_window(const Options *options);
int run_render(const Options *options);
int run_check(const Options *options);
int run_bench(const Options *options);
int run_doctor(const Options *options);

// `swell lab` has options of its own. argv[0] is "lab".
int run_lab(int argc, char **argv);
