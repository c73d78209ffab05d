// Between interop.c and interop_texture.c.
#pragma once

#include "gpu.h"
#include "lib/paths/path.h"

bool register_buffer(Target *target, GLuint buffer, SwellError *error);
bool find_pointer(Target *target, SwellError *error);

// In the order of a texture's life. The last three do nothing to a buffer.
bool register_texture(Target *target, SwellError *error);
bool find_texels(Target *target, SwellError *error);             // after map
bool copy_to_array_if_routed(Target *target, SwellError *error); // before unmap
void unpack_pixel_buffer_if_routed(const Target *target);        // after unmap
void release_surface(Target *target);
