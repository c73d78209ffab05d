// A compiled kernel, built in or the user's. Both kinds are loaded and launched in the same way.
#pragma once

#include "kernels/wrapper/job.h"
#include "swell.h"

typedef void CpuEntry(const Job *job, Tile tile);

// Whom an element sees as it steps.
typedef enum Form {
    FORM_ALONE,
    FORM_MESH,    // its neighbours on the mesh
    FORM_MEETING, // the particles within a reach, or all of them
} Form;

// Only the member for the processor in use has to be set.
typedef struct Code {
    const void *gpu_image; // a fatbin, a cubin or PTX, with a kernel called swell_main
    CpuEntry *cpu_entry;
    Form form;
} Code;

// The library's own kernels. scenes.h has the scenes'.
extern const Code planet_code, plot_code, rasterise_code, resolve_code, sort_code;
SwellPlotRow cpu_plot_row;
