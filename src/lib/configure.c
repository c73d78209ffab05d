// Creating, changing and destroying an instance.
#include <stdlib.h>

#include "lib/base/error.h"
#include "lib/compile/kernel.h"
#include "lib/draw/view_uniforms.h"
#include "lib/gl/gl_context.h"
#include "lib/instance/dense.h"
#include "lib/instance/mesh_texture.h"
#include "lib/instance/settings.h"

static void leave_path(Swell *swell)
{
    if (!swell->choice.path)
        return;
    processor_of(swell)->enter(swell->choice.device, NULL);
    forget_targets(&swell->draw_objects);
    release_dense(swell);
    target_release(&swell->live_picture);
    target_release(&swell->output);
    for (int slot = 0; slot < MODULE_COUNT; slot++)
        unload_module(swell, slot);
}

// ---- Changing the settings ----

// Makes the instance match the settings, keeping whatever already does.
static bool build(Swell *swell, const SwellSettings *settings, PathChoice choice, SwellError *error)
{
    if (choice.path != swell->choice.path)
        leave_path(swell);
    else if (settings->kernel != swell->settings.kernel)
        unload_module(swell, MODULE_PICTURE); // its code may be about to go
    swell->choice = choice;
    swell->settings = *settings;

    return processor_of(swell)->enter(choice.device, error) && prepare_output(swell, error);
}

static bool copy_particles(Swell *swell, void *host, bool saving, SwellError *error)
{
    if (!processor_of(swell)->enter(swell->choice.device, error) ||
        !map_output(swell, false, error))
        return false;
    void *own = swell->output.pointer;
    bool copied = processor_of(swell)->copy(saving ? host : own, saving ? own : host,
                                            swell->output.spec.bytes, error);
    return unmap_output(swell, copied ? error : NULL) && copied;
}

// Builds the new, or failing that the old again. Particles cross over through host memory.
static bool rebuild(Swell *swell, const SwellSettings *settings, PathChoice choice,
                    SwellError *error)
{
    SwellSettings old = swell->settings;
    PathChoice old_choice = swell->choice;
    TargetSpec spec = output_spec(settings, choice.path), old_spec = swell->output.spec;
    bool keeps_target = target_matches(&swell->output, &spec);
    bool same_particles = swell->particles.seeded && spec.keeps_state &&
                          spec.bytes == old_spec.bytes && spec.width == old_spec.width &&
                          spec.host_object == old_spec.host_object;

    void *state = NULL;
    if (same_particles && !keeps_target && !cpu_processor.allocate(&state, spec.bytes, error))
        return false;
    if (state && !copy_particles(swell, state, true, NULL)) {
        free(state); // they are lost with the old processor, and will start over
        state = NULL;
    }

    bool built = build(swell, settings, choice, error) &&
                 (!state || copy_particles(swell, state, false, error));
    bool restored = !built && old_choice.path && build(swell, &old, old_choice, NULL) && state &&
                    copy_particles(swell, state, false, NULL);
    swell->particles.seeded &= keeps_target || (state && (built || restored));
    free(state);
    return built;
}

// Whatever can be foreseen is refused before anything is changed.
static bool configure(Swell *swell, const SwellSettings *settings, SwellError *error)
{
    PathChoice choice;
    if (!check_settings(settings, error) ||
        !choose_path(&swell->probes, settings->path, &choice, error))
        return false;
    const Processor *processor = choice.path->processor;
    TargetSpec spec = output_spec(settings, choice.path);
    Code code;
    return processor->enter(choice.device, error) &&
           (target_matches(&swell->output, &spec) ||
            (check_fit(settings, &spec, &swell->output, error) && check_sides(&spec, error))) &&
           check_host_object(&spec, error) &&
           (!settings->kernel || kernel_code(settings->kernel, processor->is_gpu, &code, error)) &&
           rebuild(swell, settings, choice, error);
}

// It does not enter the old processor, so that a host can move to the CPU once CUDA has failed.
bool swell_configure(Swell *swell, const SwellSettings *settings, SwellError *error)
{
    if (!check_context(swell, error) || !check_not_mapped(swell, error))
        return false;
    TransferState saved = enter_transfer_state();
    bool configured = configure(swell, settings, error);
    leave_transfer_state(&saved);
    return configured;
}

// The order matters: unmap, then unregister, then delete.
static void release(Swell *swell)
{
    if (swell->mapped_by_host)
        swell_end(swell, NULL);
    leave_path(swell);
    release_picture(&swell->given_picture);
    release_picture(&swell->planet);
    release_draw_objects(&swell->draw_objects);
    glDeleteSync(swell->context_marker);
    free(swell);
}

Swell *swell_create(const SwellSettings *settings, SwellError *error)
{
    if (!start_gl(error))
        return NULL;
    Swell *swell = calloc(1, sizeof *swell);
    if (!swell) {
        describe(error, SWELL_ERROR_MEMORY, "out of memory");
        return NULL;
    }
    swell->gl_context = current_gl_context();
    swell->context_marker = glFenceSync(GL_SYNC_GPU_COMMANDS_COMPLETE, 0);
    swell->software_gl = gl_is_software();
    swell->last_frame.draw = SWELL_DRAW_GL;
    if (swell_configure(swell, settings, error))
        return swell;
    release(swell);
    return NULL;
}

bool swell_destroy(Swell *swell, SwellError *error)
{
    if (!swell)
        return true;
    if (!check_context(swell, error))
        return false;
    release(swell);
    return true;
}

void swell_restart(Swell *swell)
{
    if (swell)
        swell->particles.seeded = false;
}

SwellInfo swell_info(const Swell *swell)
{
    if (!swell)
        return (SwellInfo){0};
    const SwellSettings *settings = &swell->settings;
    LaunchShape shape = launch_shape(settings->width, settings->height, settings->classic);
    SwellInfo info = swell->last_frame;
    info.path = swell->choice.path->id;
    info.path_reason = swell->choice.reason;
    *(target_is_texture(&swell->output) ? &info.texture.name : &info.buffer.name) =
        swell->output.name;
    info.block_width = shape.block_width;
    info.block_height = shape.block_height;
    info.rows_per_thread = shape.rows_per_thread;
    return info;
}
