// Encodes frames on all cores while the caller draws the next ones, and hands them back in order.
#pragma once

#include "common/pictures/png.h"

// Runs on any thread. NULL means that memory ran out.
typedef GBytes *EncodeFrame(Pixels pixels, int frame, void *format);

typedef struct Encoder Encoder;

Encoder *encoder_create(EncodeFrame *encode, void *format, size_t bytes_per_frame);

// Whether a frame must be taken before another is added, which keeps memory flat.
bool encoder_is_full(const Encoder *encoder);

// The encoder frees the pixels.
void encoder_add(Encoder *encoder, Pixels pixels, int frame);

// Waits for the oldest frame, and returns what `encode` made of it.
GBytes *encoder_take(Encoder *encoder);

// Drops the frames that were not taken.
void encoder_destroy(Encoder *encoder);
