#include "text.h"

#include <iconv.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

bool starts_with(const char *text, const char *start)
{
    return strncmp(text, start, strlen(start)) == 0;
}

// Notepad and PowerShell's > can save UTF-16. Returns the length in UTF-8, which may be 3/2 of it.
static size_t from_utf16(char *text, size_t length)
{
    size_t room = 2 * length;
    char *copy = malloc(length), *in = copy, *out = text;
    iconv_t converter = iconv_open("UTF-8", "UTF-16");
    if (copy && (intptr_t)converter != -1) {
        memcpy(copy, text, length);
        iconv(converter, &in, &length, &out, &room);
        iconv_close(converter);
    }
    free(copy);
    *out = '\0';
    return (size_t)(out - text);
}

// Makes every line end LF. The byte-order mark, Ctrl-Z and the no-break spaces of code pasted from
// a web page cannot be seen in an editor, and would be errors, so they go too.
static void tidy(char *text)
{
    static const char *const replacements[][2] = {
        {"\r\n", "\n"}, {"\r", "\n"}, {"\xef\xbb\xbf", ""}, {"\xc2\xa0", " "}, {"\x1a", ""}};
    enum { COUNT = sizeof replacements / sizeof *replacements };
    char *to = text;
    for (const char *from = text; *from;) {
        int i = 0;
        while (i < COUNT && !starts_with(from, replacements[i][0]))
            i++;
        if (i == COUNT) {
            *to++ = *from++;
        } else {
            to = mempcpy(to, replacements[i][1], strlen(replacements[i][1]));
            from += strlen(replacements[i][0]);
        }
    }
    *to = '\0';
}

bool decode_text(char *text, const char *bytes, size_t length)
{
    memcpy(text, bytes, length);
    if (starts_with(text, "\xff\xfe") || starts_with(text, "\xfe\xff"))
        length = from_utf16(text, length);
    if (strlen(text) < length)
        return false;
    tidy(text);
    return true;
}
