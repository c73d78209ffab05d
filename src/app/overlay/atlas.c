#include "atlas.h"

#include <GL/glew.h>
#include <ft2build.h>
#include <math.h>
#include FT_FREETYPE_H

#include "lib/base/embed.h"

EMBED(overlay_font, "overlay.ttf");

enum { SIDE = 2048, DISC = 0x110000 /* past the end of Unicode */ };

// Shapes are set down left to right on shelves, as they are first asked for.
struct Atlas {
    FT_Library freetype;
    FT_Face face;
    GLuint texture;
    GHashTable *glyphs;
    Rect shelf; // its width is what has been used
    int misses;
};

Atlas *atlas_create(void)
{
    Atlas *atlas = g_new0(Atlas, 1);
    atlas->glyphs = g_hash_table_new_full(NULL, NULL, NULL, g_free);
    FT_Long bytes = (FT_Long)((uintptr_t)overlay_font_end - (uintptr_t)overlay_font);
    if (FT_Init_FreeType(&atlas->freetype) ||
        FT_New_Memory_Face(atlas->freetype, (const FT_Byte *)overlay_font, bytes, 0,
                           &atlas->face)) {
        atlas_destroy(atlas);
        return NULL;
    }
    glGenTextures(1, &atlas->texture);
    glBindTexture(GL_TEXTURE_2D, atlas->texture);
    glTexImage2D(GL_TEXTURE_2D, 0, GL_R8, SIDE, SIDE, 0, GL_RED, GL_UNSIGNED_BYTE, NULL);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_NEAREST);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MAG_FILTER, GL_NEAREST);
    return atlas;
}

void atlas_destroy(Atlas *atlas)
{
    if (!atlas)
        return;
    glDeleteTextures(1, &atlas->texture);
    FT_Done_FreeType(atlas->freetype);
    g_hash_table_unref(atlas->glyphs);
    g_free(atlas);
}

void atlas_begin_frame(Atlas *atlas)
{
    glActiveTexture(GL_TEXTURE0);
    glBindTexture(GL_TEXTURE_2D, atlas->texture);
    if (atlas->misses > 0) {
        g_hash_table_remove_all(atlas->glyphs);
        atlas->shelf = (Rect){0};
        atlas->misses = 0;
    }
}

int atlas_misses(const Atlas *atlas)
{
    return atlas->misses;
}

static Rect store(Atlas *atlas, const guint8 *coverage, int width, int height)
{
    Rect *shelf = &atlas->shelf;
    if (shelf->width + width > SIDE)
        *shelf = (Rect){.y = shelf->y + shelf->height};
    if (shelf->y + height > SIDE) {
        atlas->misses++;
        return (Rect){0};
    }
    Rect place = {shelf->width, shelf->y, width, height};
    shelf->width += width;
    shelf->height = MAX(shelf->height, height);

    glPixelStorei(GL_UNPACK_ALIGNMENT, 1);
    glTexSubImage2D(GL_TEXTURE_2D, 0, place.x, place.y, width, height, GL_RED, GL_UNSIGNED_BYTE,
                    coverage);
    glPixelStorei(GL_UNPACK_ALIGNMENT, 4);
    return place;
}

static Glyph make_letter(Atlas *atlas, gunichar letter, int size)
{
    if (FT_Set_Pixel_Sizes(atlas->face, 0, size) ||
        FT_Load_Char(atlas->face, letter, FT_LOAD_RENDER | FT_LOAD_TARGET_LIGHT))
        return (Glyph){0};
    FT_GlyphSlot slot = atlas->face->glyph;
    return (Glyph){
        store(atlas, slot->bitmap.buffer, (int)slot->bitmap.width, (int)slot->bitmap.rows),
        slot->bitmap_left, -slot->bitmap_top, (int)(slot->advance.x + 32) / 64};
}

static Glyph make_disc(Atlas *atlas, int radius)
{
    int side = 2 * radius;
    guint8 *coverage = g_malloc((size_t)side * side);
    for (int y = 0; y < side; y++) {
        for (int x = 0; x < side; x++) {
            double inside = radius + 0.5 - hypot(x + 0.5 - radius, y + 0.5 - radius);
            coverage[y * side + x] = (guint8)(255 * CLAMP(inside, 0, 1));
        }
    }
    Glyph disc = {.texels = store(atlas, coverage, side, side)};
    g_free(coverage);
    return disc;
}

const Glyph *atlas_letter(Atlas *atlas, gunichar letter, int size)
{
    gpointer key =
        GUINT_TO_POINTER(letter | (guint)size << 21); // NOLINT(performance-no-int-to-ptr)
    Glyph *glyph = g_hash_table_lookup(atlas->glyphs, key);
    if (!glyph) {
        glyph = g_new(Glyph, 1);
        *glyph = letter == DISC ? make_disc(atlas, size) : make_letter(atlas, letter, size);
        g_hash_table_insert(atlas->glyphs, key, glyph);
    }
    return glyph;
}

const Glyph *atlas_disc(Atlas *atlas, int radius)
{
    return atlas_letter(atlas, DISC, radius);
}
