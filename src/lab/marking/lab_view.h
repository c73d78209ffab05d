// Shows a lab file's frames through libswell: in a window, in a film, and in a check's picture.
#pragma once

#include "app/options.h"
#include "lab/runner/protocol.h"

// The scene and camera that suit an exercise, at this size.
Options lab_view_options(LabScene scene, Size size);

// The largest view within `room` that does not stretch the exercise's picture.
Size lab_view_size(LabScene scene, Size size, Size room);

// Puts a frame into a Swell of this size that is filled_by_host. NULL leaves nothing to see.
bool lab_view_fill(Swell *swell, LabScene scene, Size size, const void *frame, SwellError *error);
