// What must hold of the value parsers for any text at all. test_values tries seeded texts on it.
#pragma once

#include <glib.h>
#include <math.h>
#include <string.h>

#include "common/options/values.h"

static bool size_survives_printing(Size size)
{
    g_autofree char *printed = g_strdup_printf("%dx%d", size.width, size.height);
    Size again = {0};
    return size.width > 0 && size.height > 0 && parse_size(printed, &again) &&
           again.width == size.width && again.height == size.height;
}

static bool sizes_hold(const char *text)
{
    Size size = {-7, -7}, sizes[3] = {0};
    int count = -7;
    bool one = parse_size(text, &size),
         many = parse_sizes(text, G_N_ELEMENTS(sizes), sizes, &count);
    if (one && (text[strspn(text, "0123456789xX")] || !size_survives_printing(size) || count != 1))
        return false;
    if (!many)
        return count == -7 && size.width == -7 && sizes[0].width == 0;
    return count >= 1 && count <= 3 && size_survives_printing(sizes[count - 1]);
}

static bool numbers_hold(const char *text)
{
    int count = -7;
    double number = 777;
    SwellCamera camera = {0};
    bool counts = parse_count(text, &count), is_number = parse_number(text, -100, 100, &number);
    return (counts ? count > 0 && (count > 100 || count == number) : count == -7) &&
           (is_number ? fabs(number) <= 100 : number == 777) &&
           (parse_camera(text, &camera) ? isfinite(camera.yaw) && fabsf(camera.pitch) <= 90 &&
                                              camera.distance > 0 && isfinite(camera.distance)
                                        : camera.distance == 0);
}

static bool names_hold(const char *text)
{
    g_autofree char *first = numbered_name(text, 0), *later = numbered_name(text, INT_MAX);
    if (!first || !later)
        return !first && !later && !strstr(text, "%d.") && !strstr(text, "%04d");
    return strstr(later, "2147483647") && !g_str_equal(first, later) &&
           strlen(later) <= strlen(text) + 99; // the widest field
}

static bool controls_hold(const char *text)
{
    SwellKnobValue knob = {"old", 777};
    Size blocks[3];
    int count = 0;
    float numbers[2] = {777, 777};
    bool is_knob = parse_knob_value(text, &knob), is_pair = parse_floats(text, 2, 100, numbers);
    if (is_knob ? !isfinite(knob.value) || !strstr(text, knob.name) : knob.value != 777)
        return false;
    if (parse_blocks(text, G_N_ELEMENTS(blocks), blocks, &count) != (count > 0))
        return false;
    for (int i = 0; i < count; i++)
        if ((double)blocks[i].width * blocks[i].height > SWELL_MAX_BLOCK_THREADS)
            return false;
    return is_pair ? fabsf(numbers[0]) <= 100 && fabsf(numbers[1]) <= 100 : numbers[0] == 777;
}

static bool value_properties_hold(const char *text)
{
    return sizes_hold(text) && numbers_hold(text) && names_hold(text) && controls_hold(text);
}
