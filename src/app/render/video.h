// Saves a film as H.264 in an .mp4, or as VP9 in a .webm. The ffmpeg program encodes each frame
// while the next is drawn.
#pragma once

#include "common/pictures/png.h"
#include "frame_files.h"

typedef struct Video Video;

// ffmpeg writes into files->file. NULL if it cannot be started.
Video *video_start(const FrameFiles *files, int width, int height, double fps, SwellError *error);

// False if ffmpeg has ended. video_finish then says why.
bool video_add_frame(Video *video, Pixels pixels);

// Each of these frees the video.
bool video_finish(Video *video, SwellError *error);
void video_abandon(Video *video);
