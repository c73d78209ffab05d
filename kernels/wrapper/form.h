// The wrapper that the scene's form needs.
#pragma once

#if defined(SWELL_MESH_STATE)
#include "mesh.h"
#elif defined(SWELL_MEETING)
#include "meeting.h"
#else
#include "wrapper.h"
#endif
