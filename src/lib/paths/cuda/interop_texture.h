// A texture that is registered with CUDA. Mapping it gives an array, and no pointer.
#pragma once

#include "lib/paths/target.h"

// In the order of a texture's life.
bool register_texture(Target *target, SwellError *error);
bool find_texels(Target *target, SwellError *error);    // after map
bool deliver_texels(Target *target, SwellError *error); // before unmap
void release_surface(Target *target);
