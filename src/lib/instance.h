// What a Swell holds, and what the files that work on one offer each other.
#pragma once

#include "lib/draw/painter.h"
#include "lib/gl/gl_state.h"
#include "lib/paths/path.h"

enum { MODULE_SCENE, MODULE_PICTURE, MODULE_RASTERISE, MODULE_RESOLVE, MODULE_COUNT };
enum { LIVE_SIDE = 1024 }; // texels, of a picture that a kernel paints on a mesh

// Particles move in whole steps from the time at which they were seeded.
typedef struct ParticleClock {
    bool seeded;
    double start, latest;
    int64_t steps;
} ParticleClock;

typedef struct Dense {
    Target screen;       // the finished pixels
    void *nearest;       // a sample for each pixel, then the palettes
    Box covered;         // all that the last frame may have drawn on
    bool needs_clearing; // normally a frame clears up after itself
} Dense;

typedef struct Picture {
    GLuint texture;
    int width, height;
    bool bottom_first;
    bool live; // a kernel paints it in every frame
} Picture;

struct Swell {
    const void *gl_context;
    GLsync witness; // tells that context from a later one at the same address
    SwellSettings settings;
    PathTrials trials;
    PathChoice choice;
    bool software_gl;

    // These belong to the path, and go when it changes.
    Module modules[MODULE_COUNT];
    Target output; // the scene's vertices, particles or pixels
    Target live_picture;
    Dense dense;

    ParticleClock particles;
    Picture given_picture, planet;
    Painter painter;
    bool lent; // between swell_begin and swell_end
    SwellInfo last_frame;
    double next_timing_ms;
};

// ---- instance.c ----

bool check_context(const Swell *swell, SwellError *error);

// Starts a call that touches OpenGL or the processor. If it succeeds, leave_transfer_state ends it.
bool enter_call(Swell *swell, TransferState *saved, SwellError *error);

const Processor *processor_of(const Swell *swell);

// Loads the code into that slot, unless it is there already.
bool load_module(Swell *swell, int slot, Code code, SwellError *error);

// The user's code if it is of this kind, and otherwise the built-in.
bool code_for(const Swell *swell, SwellScene scene, Code *code, SwellError *error);

bool make_target(Swell *swell, Target *target, const TargetSpec *spec, SwellError *error);

// Has the scene's kernel loaded and its target made. Both usually are.
bool prepare_output(Swell *swell, SwellError *error);

// Maps the output alone, for a kernel or a copy of our own or the host's.
bool map_output(Swell *swell, bool for_gl, SwellError *error);
bool unmap_output(Swell *swell, SwellError *error);

// ---- settings.c ----

bool check_settings(const SwellSettings *settings, SwellError *error);
bool check_view(const SwellView *view, SwellError *error);
TargetSpec output_spec(const SwellSettings *settings, const Path *path);

// Refuses a grid that is too large, counting what `replaced` holds as available.
bool check_fit(const SwellSettings *settings, const TargetSpec *spec, const Target *replaced,
               SwellError *error);

// ---- jobs.c ----

// A job over width by height elements, writing to a mapped target if there is one.
Job make_job(const Swell *swell, int width, int height, double time, const Target *target);

bool start_timing(const Swell *swell, Stopwatch *stopwatch, SwellError *error);

// Brings the particles up to `time`. Only the last launch draws them, if the job asks for that.
bool advance_particles(Swell *swell, const Job *job, double time, SwellError *error);

// ---- dense.c ----

bool prepare_dense(Swell *swell, const SwellView *view, SwellStyle style, SwellError *error);

// Runs after the scene's kernel, which has plotted any points itself.
bool finish_dense(Swell *swell, const View *view, SwellStyle style, SwellError *error);
void release_dense(Swell *swell);

// ---- picture.c ----

// Finds the picture for a solid mesh, making it if need be. Its texture is 0 if there is none.
bool prepare_picture(Swell *swell, Picture *picture, SwellError *error);
void make_mipmaps(GLuint texture);
void release_picture(Picture *picture);
