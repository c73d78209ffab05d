// From a file as an editor saved it to text that a compiler or a parser accepts.
#pragma once

#include <stddef.h>

// Reads UTF-8, UTF-16 with a byte-order mark, or Latin-1. Returns valid UTF-8 in which every line
// ends in \n, and keeps its number; g_free it. NULL if the bytes are not text.
char *decode_text(const char *bytes, size_t size);
