#pragma once

#include "swell.h"

// Describes a failure in *error, if that is not NULL.
void describe(SwellError *error, SwellStatus status, const char *format, ...)
    __attribute__((format(printf, 3, 4)));

// The same as an expression that is false, so that a function can end with `return FAIL(...)`.
#define FAIL(...) (describe(__VA_ARGS__), false)
