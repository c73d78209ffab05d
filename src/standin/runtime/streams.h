// Streams and events.
#pragma once

#include "calls.h"
#include "stream_order.h"

// Starts a call that adds work to a stream.
#define ENTER_IN(stream)                                                                           \
    ENTER();                                                                                       \
    TRY(standin_stream_submit(stream))

// Begins a piece of work, or fails the call if there is no such stream.
cudaError_t standin_stream_submit(cudaStream_t stream);

// Of a stream that has passed that check.
Timeline *standin_timeline(cudaStream_t stream);

// For each allocation that the kernel, just submitted, has touched.
void standin_stream_used(cudaStream_t stream, Allocation *allocation, bool written);
