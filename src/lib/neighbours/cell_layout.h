// Chooses how space is cut into cells, and how the cells share a table of fixed size.
#pragma once

#include "lib/base/code.h"

// The number of keys for this many particles: a power of two, and at most two for each.
int cell_table_size(int count);

// It depends on nothing else, so neither does the order in which a particle meets the others.
CellLayout plan_cells(int count, float reach);

// The most cells that one particle looks into.
int cells_in_reach(CellLayout cells);
