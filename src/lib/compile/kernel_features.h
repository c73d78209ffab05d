// What a kernel file has besides its main functions: knobs, a colour(), and the inputs it reads.
#pragma once

#include "swell.h"

typedef struct KernelFeatures {
    int knob_count;
    SwellKnob knobs[SWELL_MAX_KNOBS];
    const char *colour_name; // "colour", "color" or NULL
    int colour_line;
    bool uses_freq, uses_amp, uses_mouse, uses_zoom, uses_picture; // or a header of its own may
    bool calls_picture;                                            // in the file itself
} KernelFeatures;

// `code` is from code_only. It fails if a SWELL_KNOB is wrong.
bool find_features(KernelFeatures *features, const char *file_name, const char *code,
                   SwellKind kind, SwellError *error);

const KernelFeatures *built_in_features(SwellScene scene);
