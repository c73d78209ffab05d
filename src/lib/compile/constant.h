// Works out a constant in a kernel file, such as 2 * M_PI, without waiting for a compiler.
#pragma once

// It knows numbers, + - * /, brackets, M_PI, and names that `code` gives a value by #define or as a
// const. For anything else it returns NaN.
double evaluate_constant(const char *expression, const char *code);
