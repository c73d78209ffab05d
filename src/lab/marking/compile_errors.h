// Retells a compiler's log in terms of the student's own lines. The log itself would show the
// stand-in's own headers, which only confuse.
#pragma once

#include "finding.h"
#include "lab/catalogue/lab_file.h"
#include "lab/sandbox/sandbox.h"

#define ANSWER "answer.cu" // what every file is called in its work directory

Finding explain_errors(const LabFile *source, const ChildResult *outcome);
