#pragma once

#include <glib.h>

// Excel reads a CSV file as UTF-8 only if it starts with this.
#define BYTE_ORDER_MARK "\xef\xbb\xbf"

// Appends one quoted field, which a spreadsheet will show as text even if it looks like a formula.
void csv_append_text(GString *csv, const char *text);
