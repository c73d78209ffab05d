// Joins a scene's functions to the wrapper. It follows the scene's file, whose macros could be
// called anything, hence the prefixes.
#undef Job
#undef Tile

#define SWELL_CALLING(function) [](auto... swell_arguments) { return function(swell_arguments...); }

#ifdef SWELL_COLOUR
#define SWELL_CALLING_COLOUR SWELL_CALLING(SWELL_COLOUR)
#else
#define SWELL_CALLING_COLOUR swell::NoColour()
#endif

SWELL_ENTRY_POINT
{
#if defined(SWELL_COLOUR) && (defined(SWELL_MESH_STATE) || defined(SWELL_MEETING))
    if (swell::writes_colours(swell_job)) {
        swell::run_colours(SWELL_WORK, SWELL_CALLING_COLOUR);
        return;
    }
#endif
#if defined(SWELL_VERTICES) && defined(SWELL_PIXELS)
    if (swell::writes_texels(swell_job))
        swell::run_pixels(SWELL_WORK, SWELL_CALLING(pixel));
    else
        swell::run_vertices(SWELL_WORK, SWELL_CALLING(vertex), SWELL_CALLING_COLOUR);
#elif defined(SWELL_VERTICES)
    swell::run_vertices(SWELL_WORK, SWELL_CALLING(vertex), SWELL_CALLING_COLOUR);
#elif defined(SWELL_PARTICLES)
    swell::run_particles(SWELL_WORK, SWELL_CALLING(seed), SWELL_CALLING(step),
                         SWELL_CALLING_COLOUR);
#elif defined(SWELL_MESH_STATE)
    swell::run_mesh(SWELL_WORK, SWELL_CALLING(seed), SWELL_CALLING(step));
#elif defined(SWELL_MEETING)
    swell::run_meeting(swell_job, SWELL_BLOCK, SWELL_CALLING(seed), SWELL_IF_DEFINED(reach),
                       SWELL_CALLING(meet), SWELL_CALLING(step));
#elif defined(SWELL_PIXELS)
    swell::run_pixels(SWELL_WORK, SWELL_CALLING(pixel));
#endif
}
