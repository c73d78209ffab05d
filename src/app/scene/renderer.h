// What the window, render, check and bench share: the way from the options to a live Swell.
//
//     Renderer renderer;
//     if (renderer_open(&renderer, options, &error) && (make a GL context) &&
//         renderer_apply(&renderer, &renderer.settings, &error))
//         swell_draw(renderer.swell, time, &renderer.view, &error);
//     renderer_close(&renderer); // before the context goes
#pragma once

#include <jansson.h>

#include "app/options.h"

typedef struct Renderer {
    const Options *options;
    SwellScene first_scene; // as named, or as the kernel file implies
    SwellKernel *kernel;    // of --kernel, or NULL; renderer_close destroys it
    SwellSettings settings; // of the first scene, then as last applied
    SwellView view;         // of the first scene; yours to change
    Swell *swell;           // NULL until a renderer_apply has succeeded
    GThread *warm_up;
} Renderer;

// Reads the kernel file and chooses the scene. It needs no GL context, and CUDA starts in the
// background while you make one. Call renderer_close even if it fails.
bool renderer_open(Renderer *renderer, const Options *options, SwellError *error);

// The options' settings for any scene, with the user's kernel if it belongs in that scene.
SwellSettings renderer_settings(const Renderer *renderer, SwellScene scene);

// Creates the instance, with the picture of --texture, or reconfigures it. If it fails, nothing has
// changed. The first time that `auto` chooses a path, it says which and why. A kernel that is new
// to the path is first tried in a child process, which only the swell program can start.
bool renderer_apply(Renderer *renderer, const SwellSettings *settings, SwellError *error);

// Destroys the instance alone; the next renderer_apply creates another.
void renderer_release(Renderer *renderer);

void renderer_close(Renderer *renderer);

// A new object with scene, width, height, path, draw and renderer, and where they apply route,
// style and kernel.
json_t *renderer_json(const Renderer *renderer);

// Says the message, and returns the exit status that the error calls for.
int report_error(const SwellError *error);
