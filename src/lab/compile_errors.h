// Retells a compiler's log in terms of the student's own lines. The log itself would show the
// rewritten launches and the stand-in's templates, which only confuse.
#pragma once

#include "child.h"
#include "finding.h"
#include "source.h"

#define ANSWER "answer.cu" // what every file is called in its job's folder

Finding explain_errors(const Source *source, const Outcome *outcome);
