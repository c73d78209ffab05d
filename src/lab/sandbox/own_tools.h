// Someone with no root has the compiler and the libraries in a folder of their own, such as a conda
// environment. A sandbox must see those too.
#pragma once

#include <glib.h>

// The `bin` folder of clang++, or NULL if that is the system's; g_free it.
char *own_compiler_folder(void);

// Adds bubblewrap's options for that compiler and for swell's libraries, if they need any.
void show_own_tools(GStrvBuilder *bwrap);
