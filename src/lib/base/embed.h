// Builds a file into the program, so that swell runs from any folder.
#pragma once

// Defines `name`, the file's bytes followed by a NUL, and `name_end`, which points at that NUL.
// The path is relative to the project or the build folder. The object that uses this must be
// listed in a makefile as depending on the file.
#define EMBED(name, path)                                                                          \
    __asm__(".pushsection .rodata\n"                                                               \
            ".balign 16\n" #name ": .incbin \"" path "\"\n" #name "_end: .byte 0\n"                \
            ".popsection");                                                                        \
    extern const char(name)[] __attribute__((visibility("hidden")));                               \
    extern const char name##_end[] __attribute__((visibility("hidden")))
