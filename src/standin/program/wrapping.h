// A program is linked with --wrap=NAME for each function that is defined like this, so its calls
// come here. The library's own function remains as real_NAME. make/programs.mk collects the names.
#pragma once

#define WRAPPED(result, name, ...)                                                                 \
    result real_##name(__VA_ARGS__) __asm__("__real_" #name);                                      \
    result wrapped_##name(__VA_ARGS__) __asm__("__wrap_" #name);                                   \
    result wrapped_##name(__VA_ARGS__)
