#include "picture_facts.h"

typedef struct ByteSpan {
    const guchar *data;
    size_t size;
    bool big_endian;
} ByteSpan;

static bool has_at(ByteSpan bytes, size_t offset, const char *magic)
{
    return offset + strlen(magic) <= bytes.size &&
           memcmp(bytes.data + offset, magic, strlen(magic)) == 0;
}

// An unsigned number of `length` bytes, or 0 if that goes past the end.
static gint64 number_at(ByteSpan bytes, size_t offset, int length)
{
    gint64 number = 0;
    for (int i = 0; i < length && offset + length <= bytes.size; i++)
        number = number << 8 | bytes.data[offset + (bytes.big_endian ? i : length - 1 - i)];
    return number;
}

// A number in a TIFF's first directory, or -1. EXIF has the same layout.
static gint64 tiff_tag(ByteSpan tiff, int tag)
{
    enum { ENTRY_BYTES = 12, TYPE_SHORT = 3 };
    tiff.big_endian = has_at(tiff, 0, "MM");
    size_t directory = number_at(tiff, 4, 4);
    gint64 count = number_at(tiff, 2, 2) == 42 ? number_at(tiff, directory, 2) : 0;
    for (size_t entry = directory + 2; count > 0; count--, entry += ENTRY_BYTES)
        if (number_at(tiff, entry, 2) == tag)
            return number_at(tiff, entry + 8, number_at(tiff, entry + 2, 2) == TYPE_SHORT ? 2 : 4);
    return -1;
}

static int exif_orientation(ByteSpan file, size_t offset)
{
    enum { ORIENTATION = 274 };
    offset += has_at(file, offset, "Exif") ? 6 : 0;
    offset = MIN(offset, file.size);
    gint64 value = tiff_tag((ByteSpan){file.data + offset, file.size - offset, false}, ORIENTATION);
    return value >= 1 && value <= 8 ? (int)value : 0;
}

// Each chunk is a length, a name, data and a checksum.
static PictureFacts png_facts(ByteSpan file)
{
    PictureFacts facts = {.width = number_at(file, 16, 4), .height = number_at(file, 20, 4)};
    size_t at = 8;
    for (; at < file.size && !has_at(file, at + 4, "IEND"); at += 12 + number_at(file, at, 4))
        if (has_at(file, at + 4, "eXIf"))
            facts.orientation = exif_orientation(file, at + 8);
    facts.is_truncated = at >= file.size;
    return facts;
}

// Each chunk is a name, a length and data, padded to an even size.
static PictureFacts webp_facts(ByteSpan file)
{
    PictureFacts facts = {.is_truncated = 8 + (size_t)number_at(file, 4, 4) > file.size};
    if (has_at(file, 12, "VP8X")) { // without this chunk, no side can be over 16384
        facts.width = 1 + number_at(file, 24, 3);
        facts.height = 1 + number_at(file, 27, 3);
    }
    for (size_t at = 12; at < file.size; at += 8 + (number_at(file, at + 4, 4) + 1) / 2 * 2)
        if (has_at(file, at, "EXIF"))
            facts.orientation = exif_orientation(file, at + 8);
    return facts;
}

// The end is looked for after the headers, which can hold a whole thumbnail with an end of its own.
static PictureFacts jpeg_facts(ByteSpan file)
{
    PictureFacts facts = {.is_jpeg = true};
    size_t at = 2;
    while (has_at(file, at, "\xff") && !has_at(file, at, "\xff\xda")) {
        gint64 marker = number_at(file, at + 1, 1);
        if (marker >= 0xc0 && marker <= 0xc3) { // the start of a frame
            facts.height = number_at(file, at + 5, 2);
            facts.width = number_at(file, at + 7, 2);
        }
        at += marker == 0xff ? 1 : 2 + number_at(file, at + 2, 2);
    }
    facts.is_truncated = at >= file.size || !memmem(file.data + at, file.size - at, "\xff\xd9", 2);
    return facts;
}

static PictureFacts tiff_facts(ByteSpan file)
{
    enum { WIDTH = 256, HEIGHT = 257, COLOUR_MODEL = 262, ALPHA_KIND = 338 };
    enum { BLACK_ON_WHITE = 0, WHITE_ON_BLACK = 1, NOT_ALPHA = 0, PREMULTIPLIED = 1 };
    gint64 model = tiff_tag(file, COLOUR_MODEL), alpha = tiff_tag(file, ALPHA_KIND);
    bool grey = model == BLACK_ON_WHITE || model == WHITE_ON_BLACK;
    return (PictureFacts){.width = MAX(tiff_tag(file, WIDTH), 0),
                          .height = MAX(tiff_tag(file, HEIGHT), 0),
                          .is_premultiplied = alpha == PREMULTIPLIED,
                          .is_premultiplied_by_libtiff = !grey && alpha != NOT_ALPHA};
}

static PictureFacts bmp_facts(ByteSpan file)
{
    PictureFacts facts = {.may_be_truncated = (size_t)number_at(file, 2, 4) != file.size};
    if (number_at(file, 14, 4) >= 40) { // not the oldest kind of header
        facts.width = number_at(file, 18, 4);
        facts.height = labs((gint32)number_at(file, 22, 4)); // negative if the top row is first
    }
    return facts;
}

PictureFacts read_picture_facts(const void *bytes, size_t size)
{
    ByteSpan big = {bytes, size, true}, little = {bytes, size, false};
    if (has_at(big, 0, "\x89PNG"))
        return png_facts(big);
    if (has_at(big, 0, "\xff\xd8"))
        return jpeg_facts(big);
    if (has_at(little, 8, "WEBP"))
        return webp_facts(little);
    if (has_at(little, 0, "II") || has_at(little, 0, "MM"))
        return tiff_facts(little);
    if (has_at(little, 0, "GIF"))
        return (PictureFacts){.width = number_at(little, 6, 2), .height = number_at(little, 8, 2)};
    if (has_at(little, 0, "BM"))
        return bmp_facts(little);
    return (PictureFacts){.may_be_truncated = has_at(little, 0, "P")}; // PNM
}
