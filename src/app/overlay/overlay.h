// The text and charts over the picture. It needs a GL context and no window.
#pragma once

#include "swell.h"

typedef struct Overlay Overlay;

// What to show. All after `time` is for the window: left at zero, no timing appears, so that the
// same frame always gives the same pixels.
typedef struct OverlayContent {
    Swell *swell; // has just drawn `view` at `time`, with `settings`
    const SwellSettings *settings;
    const SwellView *view;
    double time;

    bool live;           // adds the frame rate, the chart of stage times and the key for help
    double frame_rate;   // 0 while it is not known
    double speed;        // of the clock; 0 when paused
    bool messages_only;  // leaves out everything but the three below
    bool help;           // the table of keys
    const char *message; // a passing remark, or NULL
    const char *problem; // an error, which may have many lines, or NULL
} OverlayContent;

Overlay *overlay_create(SwellError *error);

// Draws over the bound framebuffer. To label a tiny grid's points it calls swell_fill.
void overlay_draw(Overlay *overlay, const OverlayContent *content);

// Needs the context that it was created in. NULL is fine.
void overlay_destroy(Overlay *overlay);
