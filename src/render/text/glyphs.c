#include "render/text/glyphs.h"

#include "base/memory.h"
#include "io/file.h"

#include <math.h>
#include <stb_truetype.h>
#include <string.h>

enum { SIDE = 2048, SLOT_COUNT = 4096, LAST_CODE = 0x10ffff };
enum { REGULAR, BOLD, FONT_COUNT };
static const float FONT_SIZE = 0.74f; // in line heights

typedef struct Slot {
    uint32_t key; // 0 if it is free
    Glyph glyph;
} Slot;

struct Glyphs {
    char *files[FONT_COUNT]; // the bold one may be NULL
    stbtt_fontinfo fonts[FONT_COUNT];
    GfxTexture texture;
    int shelf_x, shelf_y, shelf_height; // glyphs are packed in rows, or shelves
    uint32_t count;
    Slot slots[SLOT_COUNT]; // a hash table with linear probing
};

static bool read_font(Glyphs *glyphs, int index, const char *path) {
    glyphs->files[index] = file_read(path, NULL);
    return glyphs->files[index] && (stbtt_InitFont(&glyphs->fonts[index], (unsigned char *)glyphs->files[index], 0) ||
                                    FAIL("%s: it is not a TrueType font", path));
}

Glyphs *glyphs_create(void) {
    Glyphs *glyphs = NEW(Glyphs, 1);
    if (!glyphs || !read_font(glyphs, REGULAR, KEEL_FONT)) {
        glyphs_destroy(glyphs);
        return NULL;
    }
    if (!read_font(glyphs, BOLD, KEEL_BOLD_FONT)) {
        glyphs->fonts[BOLD] = glyphs->fonts[REGULAR];
    }
    glyphs->texture = gfx_texture_create((GfxTextureDef){SIDE, SIDE, .format = GFX_R8});
    return glyphs;
}

void glyphs_destroy(Glyphs *glyphs) {
    if (glyphs) {
        gfx_texture_destroy(glyphs->texture);
        free(glyphs->files[REGULAR]);
        free(glyphs->files[BOLD]);
        free(glyphs);
    }
}

void glyphs_evict_if_full(Glyphs *glyphs) {
    if (glyphs->shelf_y + glyphs->shelf_height > SIDE * 3 / 4 || glyphs->count > SLOT_COUNT / 2) {
        memset(glyphs->slots, 0, sizeof glyphs->slots);
        glyphs->shelf_x = glyphs->shelf_y = glyphs->shelf_height = 0;
        glyphs->count = 0;
    }
}

static bool find_room(Glyphs *glyphs, int width, int height) {
    if (glyphs->shelf_x + width > SIDE) {
        glyphs->shelf_y += glyphs->shelf_height;
        glyphs->shelf_x = glyphs->shelf_height = 0;
    }
    glyphs->shelf_height = MAX(glyphs->shelf_height, height);
    return width <= SIDE && glyphs->shelf_y + height <= SIDE;
}

static Glyph rasterise(Glyphs *glyphs, Face face, uint32_t code) {
    const stbtt_fontinfo *font = &glyphs->fonts[face.is_bold ? BOLD : REGULAR];
    int index = stbtt_FindGlyphIndex(font, (int)code);
    index = index ? index : stbtt_FindGlyphIndex(font, '?');
    float scale = stbtt_ScaleForPixelHeight(font, FONT_SIZE * (float)face.line_height);
    int advance = 0, width = 0, height = 0, left = 0, top = 0;
    stbtt_GetGlyphHMetrics(font, index, &advance, NULL);
    Glyph glyph = {.advance = roundf(scale * (float)advance)};
    unsigned char *pixels = stbtt_GetGlyphBitmap(font, scale, scale, index, &width, &height, &left, &top);
    if (pixels && find_room(glyphs, width, height)) {
        gfx_texture_write(glyphs->texture, GFX_R8, glyphs->shelf_x, glyphs->shelf_y, width, height, pixels);
        glyph = (Glyph){(float)left,           (float)top,    (float)width,
                        (float)height,         glyph.advance, (float)glyphs->shelf_x,
                        (float)glyphs->shelf_y};
        glyphs->shelf_x += width;
    }
    stbtt_FreeBitmap(pixels, NULL);
    return glyph;
}

Glyph glyphs_get(Glyphs *glyphs, Face face, uint32_t code) {
    code = code <= LAST_CODE ? code : '?';
    uint32_t key = code << 10 | (uint32_t)face.is_bold << 9 | face.line_height;
    uint32_t index = (key * 0x9e3779b1U >> 16) % SLOT_COUNT;
    while (glyphs->slots[index].key && glyphs->slots[index].key != key) {
        index = (index + 1) % SLOT_COUNT;
    }
    if (!glyphs->slots[index].key && glyphs->count + 1 < SLOT_COUNT) {
        glyphs->slots[index] = (Slot){key, rasterise(glyphs, face, code)};
        glyphs->count++;
    }
    return glyphs->slots[index].glyph;
}

GfxTexture glyphs_texture(const Glyphs *glyphs) {
    return glyphs->texture;
}
