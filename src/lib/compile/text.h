// From a file as an editor saved it to text that a compiler accepts.
#pragma once

#include <stdbool.h>
#include <stddef.h>

// Writes UTF-8 with LF line ends to `text`, which must be 2 * (length + 1) bytes of zeros. False if
// the bytes are not text.
bool decode_text(char *text, const char *bytes, size_t length);

bool starts_with(const char *text, const char *start);
