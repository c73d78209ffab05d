#include "decode_text.h"

#include <glib.h>

enum { CTRL_Z = 0x1a, NO_BREAK_SPACE = 0xa0, ZERO_WIDTH_SPACE = 0x200b, BYTE_ORDER_MARK = 0xfeff };

// Code from old editors and web pages has characters that cannot be seen, and would be errors.
static void append_cleaned(GString *text, gunichar character)
{
    switch (character) {
    case CTRL_Z:
    case ZERO_WIDTH_SPACE:
    case BYTE_ORDER_MARK: break;
    case NO_BREAK_SPACE: g_string_append_c(text, ' '); break;
    case '\r': g_string_append_c(text, '\n'); break;
    default: g_string_append_unichar(text, character);
    }
}

char *decode_text(const char *bytes, size_t size)
{
    if (size == 0)
        return g_strdup("");
    g_autofree char *converted = NULL; // Notepad and PowerShell's > can save UTF-16
    if (size >= 2 && (memcmp(bytes, "\xff\xfe", 2) == 0 || memcmp(bytes, "\xfe\xff", 2) == 0)) {
        size_t ignored = 0; // asking for it lets a file end in half a character
        converted = g_convert(bytes, (gssize)size, "UTF-8", "UTF-16", &ignored, &size, NULL);
        bytes = converted;
    }
    if (!bytes || memchr(bytes, '\0', size))
        return NULL;

    GString *text = g_string_sized_new(size);
    gunichar previous = 0;
    for (const char *at = bytes, *end = bytes + size; at < end;) {
        gunichar character = g_utf8_get_char_validated(at, end - at);
        if (g_unichar_validate(character))
            at = g_utf8_next_char(at);
        else
            character = (unsigned char)*at++; // Latin-1
        if (character != '\n' || previous != '\r')
            append_cleaned(text, character);
        previous = character;
    }
    return g_string_free(text, FALSE);
}
