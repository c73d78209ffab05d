// What the window, render, check and bench share: the way from the options to a live Swell.
//
//     Stage stage;
//     if (stage_open(&stage, options, &error) && (make a GL context) &&
//         stage_apply(&stage, &stage.settings, &error))
//         swell_draw(stage.swell, time, &stage.view, &error);
//     stage_close(&stage); // before the context goes
#pragma once

#include <jansson.h>

#include "app/options.h"

typedef struct Stage {
    const Options *options;
    SwellScene first_scene; // as named, or as the kernel file implies
    SwellKernel *kernel;    // of --kernel, or NULL; stage_close destroys it
    SwellSettings settings; // of the first scene, then as last applied
    SwellView view;         // of the first scene; yours to change
    Swell *swell;           // NULL until a stage_apply has succeeded
    GThread *warm_up;
} Stage;

// Reads the kernel file and chooses the scene. It needs no GL context, and CUDA starts in the
// background while you make one. Call stage_close even if it fails.
bool stage_open(Stage *stage, const Options *options, SwellError *error);

// The options' settings for any scene, with the user's kernel if it belongs in that scene.
SwellSettings stage_settings(const Stage *stage, SwellScene scene);

// Creates the instance, with the picture of --texture, or reconfigures it. If it fails, nothing has
// changed. The first time that `auto` chooses a path, it says which and why. A kernel that is new
// to the path is first tried in a child process, which only the swell program can start.
bool stage_apply(Stage *stage, const SwellSettings *settings, SwellError *error);

// Destroys the instance alone; the next stage_apply creates another.
void stage_release(Stage *stage);

void stage_close(Stage *stage);

// A new object with scene, width, height, path, draw and renderer, and where they apply route,
// style and kernel.
json_t *stage_json(const Stage *stage);

// Says the message, and returns the exit status that the error calls for.
int report_error(const SwellError *error);
