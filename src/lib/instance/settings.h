// Checks settings and views before anything is changed for them.
#pragma once

#include "lib/paths/target.h"

bool check_settings(const SwellSettings *settings, SwellError *error);
bool check_view(const SwellView *view, SwellError *error);
TargetSpec output_spec(const SwellSettings *settings, const Path *path);

// Refuses a grid that is too large, counting what `replaced` holds as available.
bool check_fit(const SwellSettings *settings, const TargetSpec *spec, const Target *replaced,
               SwellError *error);
