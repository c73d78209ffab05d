#include "atlas.h"

#include <GL/glew.h>
#include <ft2build.h>
#include FT_FREETYPE_H

#include "lib/base/embed.h"

EMBED(overlay_font, "overlay.ttf");

enum { SIDE = 2048 };

// Letters are stored left to right in rows, as they are first asked for.
struct Atlas {
    FT_Library freetype;
    FT_Face face;
    GLuint texture;
    GHashTable *glyphs;
    Rect row; // the one being filled; its width is what has been used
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
    if (atlas->row.y > SIDE / 2) { // mostly with letters for earlier sizes of the window
        g_hash_table_remove_all(atlas->glyphs);
        atlas->row = (Rect){0};
    }
}

static Glyph make_letter(Atlas *atlas, gunichar letter, int size)
{
    if (FT_Set_Pixel_Sizes(atlas->face, 0, size) ||
        FT_Load_Char(atlas->face, letter, FT_LOAD_RENDER | FT_LOAD_TARGET_LIGHT))
        return (Glyph){0};
    FT_GlyphSlot slot = atlas->face->glyph;
    int width = (int)slot->bitmap.width, height = (int)slot->bitmap.rows;

    Rect *row = &atlas->row;
    if (row->width + width > SIDE)
        *row = (Rect){.y = row->y + row->height};
    if (row->y + height > SIDE)
        return (Glyph){0};
    Rect place = {row->width, row->y, width, height};
    row->width += width;
    row->height = MAX(row->height, height);

    glPixelStorei(GL_UNPACK_ALIGNMENT, 1);
    glTexSubImage2D(GL_TEXTURE_2D, 0, place.x, place.y, width, height, GL_RED, GL_UNSIGNED_BYTE,
                    slot->bitmap.buffer);
    glPixelStorei(GL_UNPACK_ALIGNMENT, 4);
    return (Glyph){place, slot->bitmap_left, -slot->bitmap_top, (int)(slot->advance.x + 32) / 64};
}

const Glyph *atlas_letter(Atlas *atlas, gunichar letter, int size)
{
    // NOLINTNEXTLINE(performance-no-int-to-ptr): a letter takes 21 bits, and its size the rest
    gpointer key = GUINT_TO_POINTER(letter | (guint)size << 21);
    Glyph *glyph = g_hash_table_lookup(atlas->glyphs, key);
    if (!glyph) {
        glyph = g_new(Glyph, 1);
        *glyph = make_letter(atlas, letter, size);
        g_hash_table_insert(atlas->glyphs, key, glyph);
    }
    return glyph;
}
