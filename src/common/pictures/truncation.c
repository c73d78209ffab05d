#include "truncation.h"

#include <string.h>

static bool has_at(FileBytes file, size_t offset, const char *magic)
{
    return file.size >= offset + strlen(magic) &&
           memcmp(file.data + offset, magic, strlen(magic)) == 0;
}

bool is_jpeg(FileBytes file)
{
    return has_at(file, 0, "\xff\xd8");
}

// The search starts after the headers, which can hold a whole thumbnail with an end of its own.
static bool jpeg_has_its_end(FileBytes file)
{
    size_t at = 2;
    while (at + 4 <= file.size && has_at(file, at, "\xff") && !has_at(file, at, "\xff\xda"))
        at += has_at(file, at, "\xff\xff") ? 1 : 2 + (file.data[at + 2] << 8 | file.data[at + 3]);
    return at < file.size && memmem(file.data + at, file.size - at, "\xff\xd9", 2);
}

static size_t length_at(FileBytes file, size_t offset)
{
    guint32 length = G_MAXUINT32;
    if (file.size >= offset + sizeof length)
        memcpy(&length, file.data + offset, sizeof length);
    return GUINT32_FROM_LE(length);
}

bool is_cut_short(FileBytes file, bool pixels_missing)
{
    if (is_jpeg(file))
        return !jpeg_has_its_end(file);
    if (has_at(file, 0, "\x89PNG"))
        return !memmem(file.data, file.size, "\0\0\0\0IEND", 8);
    if (has_at(file, 8, "WEBP"))
        return length_at(file, 4) + 8 > file.size;
    if (has_at(file, 0, "BM"))
        return pixels_missing && length_at(file, 2) != file.size;
    return has_at(file, 0, "P") && pixels_missing; // PNM
}
