#include "offscreen.h"

bool offscreen_start(Offscreen *offscreen, SwellError *error)
{
    offscreen->headless = headless_open(offscreen->stage.settings.path, error);
    return offscreen->headless != NULL;
}

bool offscreen_draw(Offscreen *offscreen, double time, SwellError *error)
{
    const SwellView *view = &offscreen->stage.view;
    if (!offscreen->has_framebuffer)
        offscreen->has_framebuffer =
            headless_resize(offscreen->headless, view->width, view->height, error);
    return offscreen->has_framebuffer && swell_draw(offscreen->stage.swell, time, view, error);
}

bool offscreen_fill(Offscreen *offscreen, double time, SwellError *error)
{
    Stage *stage = &offscreen->stage;
    if (stage->view.draw != SWELL_DRAW_AUTO) {
        if (!offscreen_draw(offscreen, time, error))
            return false;
        SwellInfo info = swell_info(stage->swell);
        if (info.draw == SWELL_DRAW_GL || info.path == SWELL_PATH_INTEROP)
            return true;
    }
    return swell_fill(stage->swell, time, error);
}

void offscreen_close(Offscreen *offscreen)
{
    stage_close(&offscreen->stage);
    headless_close(offscreen->headless);
}
