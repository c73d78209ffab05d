// What happens when a whole program shows a frame, and when it has shown its last.
#pragma once

#include <stdbool.h>
#include <stdnoreturn.h>

// Call just before the swap. True if this was the last frame that --frames allows. The window
// should then be closed as if by the user, so that the program cleans up in its own way.
bool standin_show_frame(int width, int height);

bool standin_has_frame_limit(void);

// Reports what only the whole run shows.
void standin_end_frames(void);

// For a program that is given no chance to clean up: what it leaves behind is not its fault.
extern bool standin_was_cut_short;
noreturn void standin_cut_short(void);

extern int standin_frames_file; // see run_record.h
