// Judges how a result was reached, from the stand-in's tally of one frame.
#include "runner.h"

enum {
    PARAMETER_BYTES = 255, // may always be copied in a frame; sixteen points are 256
    FRAMES_OF_GROWTH = 4,  // fewer could be things that are made when first needed
};

static const StandinTrace nowhere;

static const char *missing_from_route(void)
{
    switch (config.route) {
    case ROUTE_BUFFER: return standin_tally.buffer_maps ? NULL : "mapped no buffer";
    case ROUTE_PBO:
        if (!standin_tally.buffer_maps)
            return "mapped no buffer";
        return standin_tally.unpacks
                   ? NULL
                   : "did not call glTexSubImage2D with a buffer bound to GL_PIXEL_UNPACK_BUFFER";
    case ROUTE_ARRAY: return standin_tally.array_copies ? NULL : "copied nothing into an array";
    case ROUTE_SURFACE: return standin_tally.surface_writes ? NULL : "wrote to no surface";
    default: return NULL;
    }
}

static void check_route(Step step)
{
    const StandinTally *did = &standin_tally;
    if (did->host_bytes > PARAMETER_BYTES &&
        did->host_bytes > output_bytes(config.scene, 0, step) / 4)
        standin_report(RULE_HOST_COPY, &did->largest_copy_trace,
                       "one frame moved %zu bytes through the host, %zu of them by %s",
                       did->host_bytes, did->largest_copy, did->largest_copy_call);
    else if (config.on_gpu) // real CUDA keeps no tally
        return;
    else if (did->launches == 0)
        standin_report(RULE_NO_KERNEL, &nowhere, "frame() launched no kernel");
    else if (did->most_threads == 1)
        standin_report(RULE_ONE_THREAD, &nowhere, "no launch in frame() had more than one thread");
    else if (missing_from_route())
        standin_report(RULE_WRONG_ROUTE, &nowhere, "frame() %s", missing_from_route());
}

static void check_growth(bool after_resize)
{
    static int last_count, frames_grown;
    StandinLive live = standin_live();
    frames_grown = !after_resize && live.count > last_count ? frames_grown + 1 : 0;
    last_count = live.count;
    if (frames_grown == FRAMES_OF_GROWTH)
        standin_report(RULE_LEAK, &live.newest_trace, "every frame leaves behind %s", live.newest);
}

void check_frame_practice(Step step, bool after_resize)
{
    check_route(step);
    check_growth(after_resize);
    if (standin_tally.registrations && !after_resize)
        standin_report(RULE_REGISTERED_EVERY_FRAME, &standin_tally.registration_trace,
                       "frame() registers, though no size has changed");
}

void check_nothing_left(void)
{
    StandinLive live = standin_live();
    if (live.count == 1)
        standin_report(RULE_LEAK, &live.newest_trace, "%s is still there after cleanup()",
                       live.newest);
    else if (live.count > 1)
        standin_report(RULE_LEAK, &live.newest_trace,
                       "%s is still there after cleanup(), and %d more things besides", live.newest,
                       live.count - 1);
}
