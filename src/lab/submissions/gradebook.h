// A class's marks, in the forms that people take them away in.
#pragma once

#include <jansson.h>

#include "submission.h"

// One of the `submissions` that docs/teaching.md describes.
json_t *gradebook_row(const Submission *submission);

// The rows as CSV, as RFC 4180 has it; g_free it.
char *gradebook_csv(const Lab *lab, guint32 seed, const json_t *rows);

// One row as Gradescope's results.json.
json_t *gradescope_results(const Lab *lab, guint32 seed, const json_t *row);
