// Turns the frames that a program has left into what -o names.
#pragma once

#include "app/render/frame_files.h"
#include "supervisor.h"

// False, with a message, if there are none or they cannot be written.
bool save_recording(const ProgramRun *run, FrameFiles *files, double fps);
