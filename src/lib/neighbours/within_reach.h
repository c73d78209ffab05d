// Steps for particles that meet those within a reach: sort them by cell, then step them.
#pragma once

#include "batch.h"

bool prepare_within_reach(Batch *batch);

// The batch's report must hold the reach of each step.
bool step_within_reach(Batch *batch);
