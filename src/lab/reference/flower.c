#include "flower.h"

#include <math.h>
#include <string.h>

const uint8_t flower_background[3] = {13, 20, 38};

// Of a place in the window, in pixels: 0 at the centre, and 1 on the outline.
static double shade_at(double x, double y, Step step)
{
    double u = 2 * x / step.width - 1, v = 2 * y / step.height - 1;
    return hypot(u, v) / (0.65 + 0.25 * sin(7 * atan2(v, u) + 5.0 * step.time));
}

void flower_pixel(int x, int y, Step step, uint8_t *rgba)
{
    static const double gold[] = {1, 0.85, 0.3}, pink[] = {0.85, 0.15, 0.55};
    double shade = shade_at(x + 0.5, y + 0.5, step);
    memcpy(rgba, flower_background, sizeof flower_background);
    for (int i = 0; i < 3 && shade < 1; i++)
        rgba[i] = (uint8_t)lround(255 * (gold[i] + (pink[i] - gold[i]) * shade * shade));

    rgba[3] = shade < 1 ? PIXEL_DRAWN : PIXEL_BACKGROUND;
    for (int right = -1; right <= 2; right += 3) {
        for (int up = -1; up <= 2; up += 3) {
            if ((shade_at(x + right, y + up, step) < 1) != (shade < 1))
                rgba[3] = PIXEL_UNSURE;
        }
    }
}
