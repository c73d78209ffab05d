#include "values.h"

#include <glib.h>
#include <string.h>

#define DIGITS "0123456789"

bool parse_count(const char *text, int *count)
{
    guint64 value = 0;
    if (!g_ascii_isdigit(*text) || !g_ascii_string_to_unsigned(text, 10, 1, INT_MAX, &value, NULL))
        return false;
    *count = (int)value;
    return true;
}

bool parse_number(const char *text, double least, double most, double *number)
{
    char *end = NULL;
    double value = g_ascii_strtod(text, &end);
    bool decimal = text[strspn(text, DIGITS "+-.eE")] == '\0';
    if (!decimal || end == text || *end != '\0' || value < least || value > most)
        return false;
    *number = value;
    return true;
}

bool parse_size(const char *text, Size *size)
{
    g_auto(GStrv) sides = g_strsplit_set(text, "xX", 2);
    Size parsed;
    if (!sides[0] || !parse_count(sides[0], &parsed.width) ||
        !parse_count(sides[1] ? sides[1] : sides[0], &parsed.height))
        return false;
    *size = parsed;
    return true;
}

bool parse_sizes(const char *text, int capacity, Size *sizes, int *count)
{
    g_auto(GStrv) parts = g_strsplit(text, ",", capacity);
    for (char **part = parts; *part; part++)
        if (!parse_size(g_strstrip(*part), &(Size){0}))
            return false;
    for (int i = 0; parts[i]; i++) {
        parse_size(parts[i], &sizes[i]);
        *count = i + 1;
    }
    return parts[0] != NULL;
}

bool parse_camera(const char *text, SwellCamera *camera)
{
    g_auto(GStrv) parts = g_strsplit(text, ",", 3);
    double yaw, pitch, distance;
    if (g_strv_length(parts) != 3 || !parse_number(g_strstrip(parts[0]), -1e6, 1e6, &yaw) ||
        !parse_number(g_strstrip(parts[1]), -90, 90, &pitch) ||
        !parse_number(g_strstrip(parts[2]), MIN_CAMERA_DISTANCE, MAX_CAMERA_DISTANCE, &distance))
        return false;
    *camera = (SwellCamera){(float)yaw, (float)pitch, (float)distance};
    return true;
}

bool parse_choice(const char *text, const char *const *names, int *choice)
{
    for (int i = 0; names[i]; i++) {
        if (g_ascii_strcasecmp(text, names[i]) == 0) {
            *choice = i;
            return true;
        }
    }
    return false;
}

char *numbered_name(const char *pattern, int number)
{
    for (const char *field = strchr(pattern, '%'); field; field = strchr(field + 1, '%')) {
        // A width of two digits must start with 0, which keeps "my%20dog.png" a plain name.
        const char *letter = field + 1, *end = letter + (*letter == '0' ? 3 : 1);
        int width = 0;
        while (letter < end && g_ascii_isdigit(*letter))
            width = 10 * width + (*letter++ - '0');
        if (*letter == 'd')
            return g_strdup_printf("%.*s%0*d%s", (int)(field - pattern), pattern, width, number,
                                   letter + 1);
    }
    return NULL;
}
