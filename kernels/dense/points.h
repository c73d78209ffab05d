// Dense points. The wrapper calls this on each vertex as soon as it is computed, which saves
// reading a billion of them back.
#pragma once

#include "launch.h"
#include "nearest.h"

namespace swell
{

// One that is out of sight has NO_SAMPLE, and pixel 0.
struct Dot {
    int pixel;
    PointSample sample;
};

// `value` is the height or the speed that gives vertex (x, y) its colour.
SHARED Dot project_dot(VIEW view, int x, int y, float4 position, float value)
{
    vec3 clip = to_clip(view, xyz(position));
    vec3 screen = to_screen(view, clip);
    unsigned pixel = unsigned(int(screen.y)) * view.width + int(screen.x);
    unsigned hidden = in_sight(view, clip, screen) ? 0 : ~0U;
    return {int(pixel & ~hidden),
            make_sample(view, clip.z, colour_index_of(view, x, y, value)) | hidden};
}

SHARED void plot_disc(const Job &job, Dot dot)
{
    int diameter = job.view.point_diameter, width = job.view.width;
    int centre_x = dot.pixel % width, centre_y = dot.pixel / width;
    int left = centre_x - (diameter - 1) / 2, bottom = centre_y - (diameter - 1) / 2;
    for (int y = max(bottom, 0); y < min(bottom + diameter, job.view.height); y++) {
        for (int x = max(left, 0); x < min(left + diameter, width); x++) {
            int brightness = disc_brightness(diameter, x - centre_x, y - centre_y);
            if (brightness > 0)
                keep_nearest(job, y * width + x, dot.sample | (255 - brightness));
        }
    }
}

// A disc that is hidden at its centre may still show at its rim.
SHARED bool worth_plotting(const Job &job, Dot dot)
{
    return job.view.point_diameter == 1 ? would_show(job, dot.pixel, dot.sample)
                                        : dot.sample != NO_SAMPLE;
}

SHARED void plot_dot(const Job &job, Dot dot)
{
    if (job.view.point_diameter == 1)
        keep_nearest(job, dot.pixel, dot.sample);
    else
        plot_disc(job, dot);
}

#ifdef __CUDACC__

// A thread's next vertex often lands on the same pixel as its last. So it holds on to the nearer,
// and goes to memory only when it moves to another pixel.
struct Dots {
    Dot held = {0, NO_SAMPLE};

    __device__ void add(const Job &job, Dot dot)
    {
        if (dot.pixel != held.pixel)
            plot(job);
        held = {dot.pixel, dot.pixel == held.pixel ? min(dot.sample, held.sample) : dot.sample};
    }

    __device__ void plot(const Job &job) const
    {
        if (held.sample != NO_SAMPLE && worth_plotting(job, held))
            plot_dot(job, held);
    }
};

#else

// A row of dots, laid out for vector instructions.
struct Dots {
    alignas(64) int pixel[TILE_WIDTH];
    alignas(64) PointSample sample[TILE_WIDTH];

    void set(int i, Dot dot)
    {
        pixel[i] = dot.pixel;
        sample[i] = dot.sample;
    }

    void plot(const Job &job, int count) const
    {
        for_each_chosen(
            count,
            [&](int i) {
                return worth_plotting(job, {pixel[i], sample[i]});
            },
            [&](int i) {
                plot_dot(job, {pixel[i], sample[i]});
            });
    }
};

#endif

} // namespace swell
