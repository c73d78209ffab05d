// Dense points. The wrapper calls this on each vertex as soon as it is computed, which saves
// reading a billion of them back.
#pragma once

#include "nearest.h"

namespace swell
{

static const int NO_PIXEL = -1;

struct Dot {
    int pixel;
    float depth;
    int paint;
};

// `value` is the height or the speed that gives vertex (x, y) its colour.
SHARED Dot project_dot(VIEW view, int x, int y, float4 position, float value)
{
    vec3 clip = to_clip(view, xyz(position));
    vec3 screen = to_screen(view, clip);
    unsigned pixel = unsigned(int(screen.y)) * view.width + int(screen.x);
    return {in_sight(view, clip, screen) ? int(pixel) : NO_PIXEL, clip.z,
            paint_of(view, x, y, value)};
}

SHARED void plot_bead(const Job &job, Dot dot)
{
    int diameter = job.view.point_diameter, width = job.view.width;
    int centre_x = dot.pixel % width, centre_y = dot.pixel / width;
    int left = centre_x - (diameter - 1) / 2, bottom = centre_y - (diameter - 1) / 2;
    for (int y = max(bottom, 0); y < min(bottom + diameter, job.view.height); y++) {
        for (int x = max(left, 0); x < min(left + diameter, width); x++) {
            int glow = bead_glow(diameter, x - centre_x, y - centre_y);
            if (glow > 0)
                keep_nearest_unseen(&job.nearest[y * width + x],
                                    make_sample(dot.depth, make_ink(dot.paint, glow)));
        }
    }
}

SHARED void plot_dot(const Job &job, Dot dot)
{
    if (dot.pixel == NO_PIXEL)
        return;
    if (job.view.point_diameter == 1)
        keep_nearest(&job.nearest[dot.pixel], make_sample(dot.depth, make_ink(dot.paint)));
    else
        plot_bead(job, dot);
}

#ifdef __CUDACC__

// A thread's next vertex often lands on the same pixel as its last. So it holds on to the nearer,
// and goes to memory only when it moves to another pixel.
struct Dots {
    Dot held = {NO_PIXEL, 0, 0};

    __device__ void add(const Job &job, Dot dot)
    {
        if (dot.pixel != held.pixel)
            plot(job);
        if (dot.pixel != held.pixel || dot.depth < held.depth)
            held = dot;
    }

    __device__ void plot(const Job &job) const
    {
        plot_dot(job, held);
    }
};

#else

// A row of dots: projected with vector instructions, then plotted one by one.
struct Dots {
    alignas(64) int pixel[TILE_WIDTH];
    alignas(64) float depth[TILE_WIDTH];
    alignas(64) int paint[TILE_WIDTH];

    void set(int i, Dot dot)
    {
        pixel[i] = dot.pixel;
        depth[i] = dot.depth;
        paint[i] = dot.paint;
    }

    void plot(const Job &job, int count) const
    {
        for (int i = 0; i < count; i++)
            plot_dot(job, {pixel[i], depth[i], paint[i]});
    }
};

#endif

} // namespace swell
