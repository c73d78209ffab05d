// Someone with no root has the compiler and the libraries in a folder of their own, such as a conda
// environment. A sandbox must see those too.
#pragma once

#include <glib.h>

// The `bin` folder of clang++, or NULL if that is the system's; g_free it.
char *own_compiler_folder(void);

// Where the compiler's files and swell's libraries may be, apart from the system's folders.
GStrv own_tool_folders(void);
