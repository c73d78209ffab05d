// How much memory there is, and what to say when it is not enough.
#pragma once

#include "processor.h"

// What this process can still take without being refused, or killed by the kernel.
uint64_t host_memory_available(void);

typedef struct SizeText {
    char text[32];
} SizeText;

SizeText size_text(double bytes); // such as "16.0 GiB"

// Fails with "`what` needs ... and ... is available".
bool refuse_memory(const Processor *processor, const char *what, size_t bytes, SwellError *error);
