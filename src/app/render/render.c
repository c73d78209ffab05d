// swell render: frames into files, with no display.
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "app/commands.h"
#include "app/overlay/overlay.h"
#include "app/scene/offscreen.h"
#include "common/messages.h"
#include "common/output_guard.h"
#include "geometry.h"
#include "gif.h"

#define PERIOD (2 * M_PI) // seconds, of every scene but the particles

typedef enum Format { FORMAT_PNG, FORMAT_GIF, FORMAT_PLY, FORMAT_BIN } Format;
static const char *const extensions[] = {".png", ".gif", ".ply", ".bin", NULL};

enum { GIF_FRAMES = 157 /* a period at 25 a second */, PALETTE_SAMPLES = 32 };
enum { FRAMES_PER_LEAP = 60 }; // while skipping, so that progress can be shown

typedef struct RenderJob {
    const Options *options;
    Offscreen offscreen;
    Overlay *overlay; // if asked for
    Format format;
    bool numbered;     // a file for each frame
    int first, frames; // frames from `first` to `frames` - 1 are saved
    double fps;
    OutputFile *file; // the one being written
    SwellError error;
} RenderJob;

static bool has_particles(const RenderJob *job)
{
    return swell_scene_kind(job->offscreen.renderer.first_scene) == SWELL_KIND_PARTICLES;
}

static bool holds_pictures(const RenderJob *job)
{
    return job->format == FORMAT_PNG || job->format == FORMAT_GIF;
}

static double time_of(const RenderJob *job, int frame)
{
    return job->options->time + frame / job->fps;
}

// ---- Planning -----------------------------------------------------------------------------------

static bool choose_format(RenderJob *job)
{
    const char *output = job->options->output, *extension = strrchr(output, '.');
    int format = 0;
    if (!extension || !parse_choice(extension, extensions, &format))
        return fail_with(&job->error, SWELL_ERROR_ARGUMENT,
                         "cannot tell what to write from the name '%s': end it in .png, .gif, .ply "
                         "or .bin",
                         output);
    job->format = format;
    g_autofree char *first_name = numbered_name(output, 0);
    job->numbered = first_name != NULL;

    if (job->numbered && job->format == FORMAT_GIF)
        return fail_with(&job->error, SWELL_ERROR_ARGUMENT,
                         "a GIF holds all its frames: take the %%d out of '%s'", output);
    if (!holds_pictures(job) &&
        swell_scene_kind(job->offscreen.renderer.first_scene) == SWELL_KIND_PIXELS)
        return fail_with(&job->error, SWELL_ERROR_ARGUMENT,
                         "the pattern has no vertices for a %s file: write a .png or a .gif",
                         extension);
    return true;
}

static void choose_frames(RenderJob *job)
{
    const Options *options = job->options;
    job->fps = options_fps(options);
    job->frames = MAX(options->frames, 1);
    if (job->format != FORMAT_GIF) {
        job->first = job->numbered ? 0 : job->frames - 1;
    } else if (options->fps == 0 && !has_particles(job)) {
        // The frame after the last would be the first again, so the loop has no jump.
        job->frames = options->frames ? options->frames : GIF_FRAMES;
        job->fps = job->frames / PERIOD;
    } else if (options->frames == 0) {
        job->frames = (int)fmax(round(PERIOD * job->fps), 1);
    }
}

// ---- Files --------------------------------------------------------------------------------------

static char *name_of_frame(const RenderJob *job, int frame)
{
    const char *output = job->options->output;
    return job->numbered ? numbered_name(output, frame) : g_strdup(output);
}

// An endless film is checked only so far. Later on, file_begin still refuses an input.
static bool check_names(RenderJob *job)
{
    enum { MOST_NAMES = 10000 };
    for (int frame = 0; frame < (job->numbered ? MIN(job->frames, MOST_NAMES) : 1); frame++) {
        g_autoptr(GError) failure = NULL;
        g_autofree char *name = name_of_frame(job, frame);
        if (!check_output(name, extensions[job->format], &failure))
            return fail_with(&job->error, SWELL_ERROR_ARGUMENT, "%s", failure->message);
    }
    return true;
}

// Opens the file that the frame goes in, unless it is open.
static bool begin_file(RenderJob *job, int frame)
{
    if (job->file)
        return true;
    g_autoptr(GError) failure = NULL;
    g_autofree char *name = name_of_frame(job, frame);
    job->file = file_begin(name, &failure);
    return job->file || fail_for_file(&job->error, failure);
}

static bool finish_file(RenderJob *job)
{
    g_autoptr(GError) failure = NULL;
    return file_finish(g_steal_pointer(&job->file), &failure) ||
           fail_for_file(&job->error, failure);
}

static void show_frame_done(const RenderJob *job, int frame)
{
    show_progress("frames", frame + 1 - job->first, job->frames - job->first);
}

// ---- Vertices -----------------------------------------------------------------------------------

static bool save_geometry(RenderJob *job, WriteGeometry *write)
{
    for (int frame = job->first; frame < job->frames; frame++) {
        if (!offscreen_fill(&job->offscreen, time_of(job, frame), &job->error) ||
            !begin_file(job, frame) || !write(job->file, &job->offscreen.renderer, &job->error) ||
            !finish_file(job))
            return false;
        show_frame_done(job, frame);
    }
    return true;
}

// ---- Pictures -----------------------------------------------------------------------------------

static bool fail_for_memory(RenderJob *job)
{
    const SwellView *view = &job->offscreen.renderer.view;
    return fail_with(&job->error, SWELL_ERROR_MEMORY,
                     "there is not enough memory to save %dx%d pixels: choose a smaller --size",
                     view->width, view->height);
}

static bool draw_frame(RenderJob *job, int frame, Pixels *pixels)
{
    const Renderer *renderer = &job->offscreen.renderer;
    double time = time_of(job, frame);
    if (!offscreen_draw(&job->offscreen, time, &job->error))
        return false;
    if (job->overlay)
        overlay_draw(job->overlay, &(OverlayContent){.renderer = renderer, .time = time});
    *pixels = read_pixels(renderer->view.width, renderer->view.height);
    return pixels->rgba || fail_for_memory(job);
}

static bool write_frame(RenderJob *job, Encoder *encoder, int frame)
{
    g_autoptr(GBytes) bytes = encoder_take(encoder);
    if (!bytes)
        return fail_for_memory(job);
    if (!begin_file(job, frame))
        return false;
    bool written = file_write(job->file, g_bytes_get_data(bytes, NULL), g_bytes_get_size(bytes));
    show_frame_done(job, frame);
    bool more_to_come = written && !job->numbered && frame + 1 < job->frames;
    return more_to_come || finish_file(job);
}

static bool save_pictures(RenderJob *job, EncodeFrame *encode, void *format)
{
    const SwellView *view = &job->offscreen.renderer.view;
    Encoder *encoder = encoder_create(encode, format, (size_t)view->width * view->height * 4);
    bool going = true;
    for (int drawn = job->first, written = job->first; going && written < job->frames;) {
        Pixels pixels;
        if (drawn == job->frames || encoder_is_full(encoder))
            going = write_frame(job, encoder, written++);
        else if (draw_frame(job, drawn, &pixels))
            encoder_add(encoder, pixels, drawn++);
        else
            going = false;
    }
    encoder_destroy(encoder);
    return going;
}

static GBytes *encode_png_frame(Pixels pixels, int frame, void *format)
{
    (void)frame, (void)format;
    return encode_png(pixels);
}

// From frames all through the film. Going back to frame 0 afterwards seeds particles anew.
static bool choose_palette(RenderJob *job, Palette *palette)
{
    int samples = MIN(job->frames, PALETTE_SAMPLES);
    for (int i = 0; i < samples; i++) {
        Pixels pixels;
        if (!draw_frame(job, (int)((int64_t)job->frames * i / samples), &pixels))
            return false;
        palette_study(palette, pixels);
        g_free(pixels.rgba);
        show_progress("frames for the palette", i + 1, samples);
    }
    palette_choose(palette);
    return true;
}

static bool save_gif(RenderJob *job)
{
    bool rate_is_chosen = job->options->fps > 0 || !has_particles(job);
    if (rate_is_chosen && job->fps > GIF_MAX_FPS)
        say("a GIF shows at most %d frames a second, so this one will play slowly", GIF_MAX_FPS);
    Gif gif = {palette_create(), job->frames, job->fps};
    if (!gif.palette)
        return fail_for_memory(job);
    bool saved = choose_palette(job, gif.palette) && save_pictures(job, encode_gif_frame, &gif);
    palette_destroy(gif.palette);
    return saved;
}

// ---- The command --------------------------------------------------------------------------------

// Whatever can be refused is refused before the slow steps.
static bool prepare(RenderJob *job)
{
    Renderer *renderer = &job->offscreen.renderer;
    if (!renderer_open(renderer, job->options, &job->error) || !choose_format(job))
        return false;
    choose_frames(job);
    renderer->settings.max_catch_up = INFINITY;
    if (!check_names(job) || !begin_file(job, job->first) ||
        !offscreen_start(&job->offscreen, &job->error) ||
        !renderer_apply(renderer, &renderer->settings, &job->error))
        return false;
    if (!job->options->overlay || !holds_pictures(job))
        return true;
    job->overlay = overlay_create(&job->error);
    return job->overlay != NULL;
}

// Only particles have a past: they are seeded at frame 0 even if that is not saved.
static bool skip_to_first_frame(RenderJob *job)
{
    // Filling is less work, but gives OpenGL a copy of them, which dense drawing does without.
    const Renderer *renderer = &job->offscreen.renderer;
    bool dense = holds_pictures(job) &&
                 swell_choose_draw(renderer->swell, &renderer->view) == SWELL_DRAW_DENSE;
    for (int frame = 0; frame < job->first && has_particles(job); frame += FRAMES_PER_LEAP) {
        double time = time_of(job, frame);
        if (dense ? !offscreen_draw(&job->offscreen, time, &job->error)
                  : !swell_fill(renderer->swell, time, &job->error))
            return false;
        show_progress("frames", frame, job->frames);
    }
    return true;
}

static bool save(RenderJob *job)
{
    switch (job->format) {
    case FORMAT_PNG: return save_pictures(job, encode_png_frame, NULL);
    case FORMAT_GIF: return save_gif(job);
    case FORMAT_PLY: return save_geometry(job, write_ply);
    case FORMAT_BIN: return save_geometry(job, write_bin);
    }
    return false;
}

static json_t *describe(const RenderJob *job)
{
    const Renderer *renderer = &job->offscreen.renderer;
    json_t *result = renderer_json(renderer);
    json_object_update_new(result, json_pack("{so si sf sf}", "output",
                                             json_text(job->options->output), "frames", job->frames,
                                             "fps", job->fps, "time", job->options->time));
    if (holds_pictures(job))
        json_object_update_new(result, json_pack("{si si}", "image_width", renderer->view.width,
                                                 "image_height", renderer->view.height));
    return result;
}

int run_render(const Options *options)
{
    RenderJob job = {.options = options};
    int status = EXIT_SUCCESS;
    if (!prepare(&job) || !skip_to_first_frame(&job) || !save(&job))
        status = report_error(&job.error);
    else if (options->json && !print_json(describe(&job)))
        status = EXIT_FAILURE;
    file_discard(job.file);
    overlay_destroy(job.overlay);
    offscreen_close(&job.offscreen);
    return status;
}
