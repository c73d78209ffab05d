// Finds the lab files in what a student handed in: a file, a folder or a zip.
#pragma once

#include "lab/catalogue/lab_file.h"

// Sources, named by their paths within it. It cannot fail: what goes wrong is added to `remarks`.
// Links within it are never followed.
GPtrArray *find_lab_files(const char *path, GString *remarks);

// Adds a line that is safe to print, unless there are many already.
void remark(GString *remarks, const char *format, ...) G_GNUC_PRINTF(2, 3);
