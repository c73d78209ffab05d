// Turns a lab file into programs for the runner, and addresses in them back into lines.
#pragma once

#include "finding.h"
#include "lab/catalogue/lab_file.h"
#include "lab/sandbox/temp_dir.h"

// Makes 0.so and its copies in the work directory, or says in *mistake why the file does not
// compile. It fails only for what is not the file's fault, such as a missing compiler.
bool compile_source(const WorkDir *dir, const LabFile *source, int copies, Finding *mistake,
                    GError **error);

// Fills in the lines of those that have calls.
void locate_findings(const WorkDir *dir, Finding *const *findings, int count);
