#pragma once

#include "standin/threads/kernel.h"

// Checks a launch as CUDA does, and runs it to its end.
cudaError_t standin_launch(StandinLaunch launch);
