// The command line, parsed and checked. Every command but `lab` works from one of these.
#pragma once

#include <glib.h>

#include "swell.h"

enum { EXIT_USAGE = 2 }; // beside EXIT_SUCCESS and EXIT_FAILURE

typedef struct Size {
    int width, height;
} Size;

enum { MAX_GRIDS = 32, NOT_GIVEN = -1 };

// What the user named, and no more: defaults depend on the scene, which can change in the window,
// and `bench` sweeps whatever was left open. options_settings and options_view fill them in.
typedef struct Options {
    int scene, path, draw, style, route, colouring; // a Swell enum's value, or NOT_GIVEN
    Size grids[MAX_GRIDS];
    int grid_count; // 0 if not given; more than 1 for `bench` alone
    Size size;      // 0x0 if not given
    double time;
    int frames;       // 0 if not given
    double fps;       // 0 if not given
    double freq, amp; // NAN if not given
    bool has_camera;
    SwellCamera camera;
    char *texture; // a file, "pattern", or NULL
    char *kernel;  // a file, or NULL
    char *output;  // -o
    char *plot;
    bool json, csv, overlay;
} Options;

SwellSettings options_settings(const Options *options, SwellScene scene);
SwellView options_view(const Options *options, SwellScene scene);
