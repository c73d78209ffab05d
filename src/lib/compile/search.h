// Looks for things in a kernel file's text, with regular expressions.
#pragma once

#include <glib.h>

#define SEARCH_FLAGS (G_REGEX_RAW | G_REGEX_DOTALL)

typedef struct Matches {
    int count, last; // `last` is an offset in the text, or -1
} Matches;

// If `blanked` is a copy of the text, it gets spaces wherever the pattern matches, lines apart.
Matches search(const char *text, const char *pattern, char *blanked);

// A copy with spaces for strings, comments and what #if 0 leaves out. Free it.
char *code_only(const char *text);

int line_at(const char *text, int offset);
