// Looks for things in a kernel file's text, with regular expressions.
#pragma once

#include <glib.h>
#include <stdbool.h>

#define SEARCH_FLAGS (G_REGEX_RAW | G_REGEX_DOTALL)

// One parameter in which the pattern is found. It is read once, however often the pattern occurs.
#define PARAMETER_WITH(pattern) "(?=[^,()]*" pattern ")[^,()]*+"

// The parameters (int x, int y, Params p), without their brackets.
#define GRID_PARAMETERS                                                                            \
    PARAMETER_WITH("\\b(u?int|unsigned)") ",[^,()]*," PARAMETER_WITH("\\bParams\\b")

typedef struct Matches {
    int count, first, last; // the last two are offsets in the text, or -1
} Matches;

// If `blanked` is a copy of the text, it gets spaces wherever the pattern matches, lines apart.
Matches search(const char *text, const char *pattern, char *blanked);

// A copy with spaces for strings, comments, what #if 0 leaves out, and a bracket or quotation mark
// that is a character constant. Free it.
char *code_only(const char *text);

// Whether the code may use swell::NAME, which it can do under `using namespace swell` too.
bool may_use_swells(const char *code, const char *name);

int line_at(const char *text, int offset);
