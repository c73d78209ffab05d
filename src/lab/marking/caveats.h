// What a file uses that the stand-in cannot faithfully imitate.
#pragma once

#include "finding.h"
#include "lab/catalogue/lab_file.h"

// Adds a sentence for each such thing. True if one of them could make a right answer look wrong.
// `mistake` is the compiler's, or is empty.
bool find_caveats(const LabFile *source, const Finding *mistake, GPtrArray *notes);

// Whether such a thing could be the cause of this finding.
bool may_be_caveat(Rule rule);
