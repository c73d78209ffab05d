// Files of the vertices that OpenGL holds. A failed write only ends them early: file_finish tells.
#pragma once

#include "app/scene/renderer.h"
#include "common/files/files.h"

typedef bool WriteGeometry(OutputFile *file, const Renderer *renderer, SwellError *error);

WriteGeometry write_bin; // float32 x, y, z, w, and nothing else
WriteGeometry write_ply; // binary PLY, with triangles for a mesh
