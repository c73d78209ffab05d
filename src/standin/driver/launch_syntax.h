// Turns CUDA's launches into C++. It works on preprocessed text, so a launch may come from macros.
//
//     wave<<<grid, block>>>(out, time)
//
// becomes a call that is given the kernel both as an address and by name (see standin_launch.h):
//
//     ::standin::launch([&](auto f) -> decltype(f(wave)) { return f(wave); },
//                       [&](auto... a) -> void { wave(a...); },
//                       ::standin::Shape(grid, block))(out, time)
#pragma once

#include <glib.h>

// Every line keeps its number, and all but the launches stays as it is. What is not a whole launch
// is left for the compiler to complain about. Time and memory are linear in the length.
GString *rewrite_launches(const char *text, size_t length);
