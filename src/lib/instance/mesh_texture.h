// The picture on a solid mesh: the live pattern, the host's own, or the planet.
#pragma once

#include "instance.h"

// Finds the picture for a solid mesh, making it if need be. Its texture is 0 if there is none.
bool prepare_picture(Swell *swell, Picture *picture, SwellError *error);
void make_mipmaps(GLuint texture);
void release_picture(Picture *picture);
