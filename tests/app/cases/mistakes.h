// A test program is right, unless its argument names a mistake to make. The line that should then
// be reported ends in a comment with that name in square brackets.
#pragma once

#include <cuda_runtime.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const char *chosen = "";

static void choose_mistake(int argc, char **argv)
{
    chosen = argc > 1 ? argv[1] : "";
}

static bool makes(const char *mistake)
{
    return strcmp(chosen, mistake) == 0;
}

#define EXPECT(condition)                                                                          \
    if (!(condition))                                                                              \
    printf("%s:%d: not true: %s\n", __FILE__, __LINE__, #condition), exit(3)
#define OK(call) EXPECT((call) == cudaSuccess)
