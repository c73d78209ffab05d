// What the libFuzzer targets share. `make fuzz` runs them.
#pragma once

#include <glib.h>
#include <stdint.h>

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size);

// The input up to its first NUL; g_free it.
static inline char *input_as_text(const uint8_t *bytes, size_t size)
{
    return g_strndup(size ? (const char *)bytes : "", size);
}
