#include "csv.h"

#include <string.h>

void csv_append_text(GString *csv, const char *text)
{
    g_autoptr(GString) field = g_string_new(text);
    g_string_replace(field, "\"", "\"\"", 0);
    const char *first = text + strspn(text, " ");
    g_string_append_printf(csv, "\"%s%s\"", *first && strchr("=+-@\t\r\n", *first) ? "'" : "",
                           field->str);
}
