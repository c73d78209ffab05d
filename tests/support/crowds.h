// Random crowds of particles, whose sums are compared with brute force.
#pragma once

#include "host.h"

// Tries `rounds` crowds of up to `most` particles each. With a reach, that is random too.
void assert_random_crowds_add_up(SwellPath path, bool with_reach, int rounds, int most);
