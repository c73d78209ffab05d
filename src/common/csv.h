#pragma once

#include <glib.h>

// Appends one quoted field, which a spreadsheet will show as text even if it looks like a formula.
void csv_append_text(GString *csv, const char *text);
