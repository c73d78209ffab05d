// Most programs include this out of habit, and libraries such as glm for the version. The stand-in
// has none of the driver's cu... calls.
#pragma once

#include <stdint.h>
#include <stdlib.h>

#define CUDA_VERSION 13000
