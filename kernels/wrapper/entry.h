// Joins a scene's functions to the wrapper. It follows the scene's file, whose macros could be
// called anything, hence the prefixes.
#undef Job
#undef Tile

#define SWELL_CALLING(function) [](auto... swell_arguments) { return function(swell_arguments...); }

SWELL_ENTRY_POINT
{
#if defined(SWELL_VERTICES) && defined(SWELL_PIXELS)
    if (swell::writes_texels(swell_job))
        swell::run_pixels(SWELL_WORK, SWELL_CALLING(pixel));
    else
        swell::run_vertices(SWELL_WORK, SWELL_CALLING(vertex));
#elif defined(SWELL_VERTICES)
    swell::run_vertices(SWELL_WORK, SWELL_CALLING(vertex));
#elif defined(SWELL_PARTICLES)
    swell::run_particles(SWELL_WORK, SWELL_CALLING(seed), SWELL_CALLING(step));
#elif defined(SWELL_MESH_STATE)
    swell::run_mesh(SWELL_WORK, SWELL_CALLING(seed), SWELL_CALLING(step));
#elif defined(SWELL_MEETING)
    swell::run_meeting(swell_job, SWELL_BLOCK, SWELL_CALLING(seed), SWELL_IF_DEFINED(reach),
                       SWELL_CALLING(meet), SWELL_CALLING(step));
#elif defined(SWELL_PIXELS)
    swell::run_pixels(SWELL_WORK, SWELL_CALLING(pixel));
#endif
}
