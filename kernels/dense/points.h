// Dense points. The wrapper calls this on each vertex as soon as it is computed, which saves
// reading a billion of them back.
#pragma once

#include "launch.h"
#include "light.h"

namespace swell
{

// One that is out of sight has NO_SAMPLE, and pixel 0.
struct Dot {
    int pixel;
    PointSample sample;
    unsigned colour; // the scene's own, or 0
};

// Without a colour of its own, vertex (x, y) gets one from `value`, its height or its speed.
SHARED Dot project_dot(VIEW view, int x, int y, float4 position, float value, unsigned colour)
{
    vec3 clip = to_clip(view, xyz(position));
    vec3 screen = to_screen(view, clip);
    unsigned pixel = unsigned(int(screen.y)) * view.width + int(screen.x);
    unsigned hidden = in_sight(view, clip, screen) ? 0 : ~0U;
    int colour_index = colour ? grey_of(int(colour)) : colour_index_of(view, x, y, value);
    return {int(pixel & ~hidden), make_sample(view, clip.z, colour_index) | hidden, colour};
}

SHARED unsigned palette_colour(const Job &job, PointSample sample)
{
    return job.palettes[job.view.palette_start + (sample >> 8 & 255)];
}

SHARED Light light_of(const Job &job, Dot dot, int weight)
{
    return light_of(dot.colour ? dot.colour : palette_colour(job, dot.sample), weight);
}

// ---- Points of more than one pixel ----

// Calls work(pixel, dx, dy) for the square around the dot.
template <class Work> SHARED void for_each_pixel_of(VIEW view, Dot dot, Work work)
{
    int diameter = view.point_diameter;
    int centre_x = dot.pixel % view.width, centre_y = dot.pixel / view.width;
    int left = centre_x - (diameter - 1) / 2, bottom = centre_y - (diameter - 1) / 2;
    for (int y = max(bottom, 0); y < min(bottom + diameter, view.height); y++)
#ifdef __CUDACC__
#pragma unroll 1 // unrolled, it would take registers from every kernel that may call it
#endif
        for (int x = max(left, 0); x < min(left + diameter, view.width); x++)
            work(y * view.width + x, x - centre_x, y - centre_y);
}

SHARED void plot_disc(const Job &job, Dot dot)
{
    for_each_pixel_of(job.view, dot, [&](int pixel, int dx, int dy) {
        int brightness = disc_brightness(job.view.point_diameter, dx, dy);
        if (brightness > 0)
            keep_nearest(job, pixel, dot.sample | (255 - brightness), dot.colour);
    });
}

SHARED void plot_halo(const Job &job, Dot dot)
{
    unsigned colour = dot.colour ? dot.colour : palette_colour(job, dot.sample);
    for_each_pixel_of(job.view, dot, [&](int pixel, int dx, int dy) {
        int weight = glow_weight(job.view, dx, dy);
        if (weight > 0)
            add_light(job, pixel, light_of(colour, weight));
    });
}

// ---- Any point ----

SHARED void plot_nearest(const Job &job, Dot dot)
{
    if (dot.sample == NO_SAMPLE)
        return;
    if (job.view.point_diameter > 1) // hidden at its centre, it may still show at its rim
        plot_disc(job, dot);
    else if (would_show(job, dot.pixel, dot.sample, dot.colour))
        keep_nearest(job, dot.pixel, dot.sample, dot.colour);
}

SHARED void plot_glow(const Job &job, Dot dot, bool watches = true)
{
    if (dot.sample == NO_SAMPLE)
        return;
    if (job.view.point_diameter > 1)
        plot_halo(job, dot);
    else
        add_light(job, dot.pixel, light_of(job, dot, job.view.glow_gain), watches);
}

SHARED void plot_dot(const Job &job, Dot dot, bool watches = true)
{
    if (job.view.glow_gain > 0)
        plot_glow(job, dot, watches);
    else
        plot_nearest(job, dot);
}

// ---- Many points ----

#ifdef __CUDACC__

// A thread's next vertex often lands on the same pixel as its last, so it keeps the nearer. It
// holds two pixels, which is usually all that it meets. Then its warp waits for memory only at the
// end.
struct NearestDots {
    Dot earlier = {0, NO_SAMPLE, 0}, held = {0, NO_SAMPLE, 0};

    __device__ void add(const Job &job, Dot dot)
    {
        bool moved = dot.pixel != held.pixel;
        if (moved & (earlier.sample != NO_SAMPLE))
            plot_nearest(job, earlier);
        earlier = moved ? held : earlier;
        bool nearer = with_colour(dot.sample, dot.colour) < with_colour(held.sample, held.colour);
        held = moved | nearer ? dot : held;
    }

    __device__ void finish(const Job &job) const
    {
        plot_nearest(job, earlier);
        plot_nearest(job, held);
    }
};

// Likewise it adds up the light for one pixel, and goes to memory when it moves to another.
struct GlowingDots {
    int pixel = 0;
    Light light = 0;

    __device__ void add(const Job &job, Dot dot)
    {
        if (job.view.point_diameter > 1) {
            plot_glow(job, dot);
            return;
        }
        if (dot.pixel != pixel) {
            finish(job);
            pixel = dot.pixel;
            light = 0;
        }
        light += dot.sample == NO_SAMPLE ? 0 : light_of(job, dot, job.view.glow_gain);
    }

    __device__ void finish(const Job &job) const
    {
        if (light)
            add_light(job, pixel, light);
    }
};

#else

// A row of dots, laid out for vector instructions. plot.cu does the plotting, so that a user's
// kernel compiles quickly.
struct DotRow {
    alignas(64) int pixel[TILE_WIDTH + 1];
    alignas(64) PointSample sample[TILE_WIDTH];
    alignas(64) unsigned colour[TILE_WIDTH];

    void set(int i, Dot dot)
    {
        pixel[i] = dot.pixel;
        sample[i] = dot.sample;
        if (dot.colour)
            colour[i] = dot.colour;
    }

    void plot(const Job &job, int count)
    {
        job.plot_row(&job, this, count);
    }
};

#endif

} // namespace swell
