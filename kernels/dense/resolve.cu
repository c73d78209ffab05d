// The last step of dense drawing: turns each pixel's nearest sample into a texel for OpenGL, and
// clears the sample for the next frame.
#include "launch.h"
#include "nearest.h"

namespace swell
{

// Points and lines carry their ink with them, and give finished colours.
SHARED unsigned ink_colour(const Job &job, Sample sample)
{
    int colour = job.view.background;
    if (sample != NO_SAMPLE) {
        int glow = int(sample >> 8 & 255),
            paint = job.palettes[job.view.palette_start + (sample & 255)];
        colour = glow == 255 ? paint : glowing(colour, paint, glow);
    }
    return colour | 0xff000000;
}

// A triangle leaves only its number. From that we work out what the vertex shader and the
// interpolators would have given the fragment shader, and pack it as shading.h describes.
SHARED Sample surface_texel(const Job &job, int pixel_x, int pixel_y, unsigned triangle)
{
    const View &view = job.view;
    MESH mesh = static_cast<MESH>(job.vertices);
    int width = view.grid_width, first = int(triangle / 2), half = int(triangle % 2);
    int y = first / width, x = first - y * width;
    int side_x = x + half, side_y = y + 1 - half; // the corner off the quad's diagonal

    vec3 a = fetch(mesh, first), b = fetch(mesh, side_y * width + side_x);
    vec3 c = fetch(mesh, first + width + 1);
    vec3 clip_a = to_clip(view, a), clip_b = to_clip(view, b), clip_c = to_clip(view, c);

    // Each corner's weight where the pixel's ray meets the triangle. Working in clip space makes
    // it right in perspective, even with a corner behind the camera.
    vec3 w(clip_a.z, clip_b.z, clip_c.z);
    float ray_x = pixel_x + 0.5f - 0.5f * view.width, ray_y = pixel_y + 0.5f - 0.5f * view.height;
    vec3 off_x = vec3(clip_a.x, clip_b.x, clip_c.x) - w * ray_x;
    vec3 off_y = vec3(clip_a.y, clip_b.y, clip_c.y) - w * ray_y;
    vec3 shares = cross(off_x, off_y);
    float scale = 1 / (shares.x + shares.y + shares.z);
    vec3 weights = shares * scale;

    // How they change with one pixel's step, for the mipmap level.
    vec3 step_x = cross(off_y, w) * scale, step_y = cross(w, off_x) * scale;
    step_x = step_x - weights * (step_x.x + step_x.y + step_x.z);
    step_y = step_y - weights * (step_y.x + step_y.y + step_y.z);

    // Snapping may have given the triangle a pixel just outside it.
    float of_b = fminf(fmaxf(weights.y, 0.0f), 1.0f),
          of_c = fminf(fmaxf(weights.z, 0.0f), 1.0f - of_b);
    weights = vec3(1 - of_b - of_c, of_b, of_c);

    float u = picture_u(view, x, y), v = picture_v(view, y);
    vec3 du(0, picture_u(view, side_x, side_y) - u, picture_u(view, x + 1, y + 1) - u);
    vec3 dv(0, picture_v(view, side_y) - v, picture_v(view, y + 1) - v);
    u = fminf(fmaxf(u + dot(weights, du), 0.0f), 1.0f);
    v = fminf(v + dot(weights, dv), 1.0f);
    float level =
        mipmap_level(view, v, dot(step_x, du), dot(step_x, dv), dot(step_y, du), dot(step_y, dv));
    float light =
        dot(weights, vec3(light_at(view, mesh, x, y), light_at(view, mesh, side_x, side_y),
                          light_at(view, mesh, x + 1, y + 1)));
    unsigned paint =
        paint_of(view, x + int(of_c + half * of_b + 0.5f), y + int(of_c + (1 - half) * of_b + 0.5f),
                 dot(weights, vec3(a.y, b.y, c.y)));

    unsigned low = unsigned(int(u * COORDINATE_STEPS + 0.5f)) << 12 | int(level * 16 + 0.5f) << 4 |
                   (paint & 15);
    unsigned high = unsigned(int(v * COORDINATE_STEPS + 0.5f)) << 12 |
                    int(light * 255 + 0.5f) << 4 | paint >> 4;
    return Sample(high) << 32 | low;
}

} // namespace swell

using namespace swell;

#ifdef __CUDACC__

SWELL_ENTRY_POINT
{
    const Job &job = swell_job;
    Column column = my_column(job);
    for (int x = column.x, y = column.top; y < column.bottom; y++) {
        Sample sample = job.nearest[y * job.view.width + x];
        if (sample != NO_SAMPLE)
            job.nearest[y * job.view.width + x] = NO_SAMPLE;
        if (job.solid)
            write_texel(job, x, y,
                        sample == NO_SAMPLE ? 0 : surface_texel(job, x, y, unsigned(sample)));
        else
            write_texel(job, x, y, ink_colour(job, sample));
    }
}

#else

// Much of a picture is empty, and goes by a vector at a time.
template <class Texel, class Resolve>
static void resolve_tile(const Job &job, Tile tile, Texel empty, Resolve resolve)
{
    for (int y = tile.y; y < tile.y + tile.height; y++) {
        Sample *samples = row_in<Sample>(job.nearest, job, tile, y);
        Texel *texels = row_in<Texel>(job.texels, job, tile, y);
        for (int start = 0; start < tile.width; start += LANES) {
            if (start + LANES <= tile.width) {
                Sample all = NO_SAMPLE;
                for (int i = 0; i < LANES; i++)
                    all &= samples[start + i];
                if (all == NO_SAMPLE) {
                    for (int i = 0; i < LANES; i++)
                        texels[start + i] = empty;
                    continue;
                }
            }
            for (int i = start; i < min(start + int(LANES), tile.width); i++) {
                texels[i] = samples[i] == NO_SAMPLE ? empty : resolve(tile.x + i, y, samples[i]);
                samples[i] = NO_SAMPLE;
            }
        }
    }
}

SWELL_ENTRY_POINT
{
    const Job &job = swell_job;
    if (job.solid)
        resolve_tile(job, swell_tile, Sample(0), [&](int x, int y, Sample sample) {
            return surface_texel(job, x, y, unsigned(sample));
        });
    else
        resolve_tile(job, swell_tile, ink_colour(job, NO_SAMPLE),
                     [&](int, int, Sample sample) { return ink_colour(job, sample); });
}

#endif
