// libGDX texture atlases, in the old syntax and the new. An atlas holds no pixels, and never changes once loaded.
#pragma once

#include "base/memory.h"
#include "sprite/pixels.h"

// No such region, animation or flip-book.
#define SPRITE_NONE UINT32_MAX

typedef struct AtlasPage {
    char *path;
    int width, height; // the picture's own, whatever the atlas says
    bool is_linear;    // the magnifying filter
    bool is_premultiplied;
} AtlasPage;

typedef struct AtlasRegion {
    char *name;
    char *extras;  // lines that mean nothing to Keel, such as "split" and "pad"; or NULL
    int32_t index; // -1 for none
    uint32_t page, line;
    int x, y, width, height;     // from the page's top left, y down; the size is before rotation
    int offset_x, offset_y;      // of the trimmed picture, from the bottom left of the full one, y up
    int full_width, full_height; // before trimming
    bool is_rotated;             // stored turned counter-clockwise, covering height by width
} AtlasRegion;

typedef struct AtlasAnimation {
    char *name;
    uint32_t first, count; // in `frames`
    bool is_gathered;      // from regions that carry their numbers in their names, as "blast-01" does
} AtlasAnimation;

typedef struct Atlas {
    char *path;
    uint64_t serial; // no two atlases of a process share one, so it can key a cache
    ARRAY(AtlasPage) pages;
    ARRAY(AtlasRegion) regions;       // in the file's order
    ARRAY(AtlasAnimation) animations; // sorted by name
    ARRAY(uint32_t) frames;           // regions, in play order
} Atlas;

// `is_premultiplied` marks every page so, for old files that cannot say it. Errors read "FILE:LINE: cause".
Atlas *atlas_load(const char *path, bool is_premultiplied);
void atlas_destroy(Atlas *atlas);

// The animation of exactly this name, or SPRITE_NONE. It sets no error.
uint32_t atlas_find(const Atlas *atlas, const char *name);
// The same, with an error that suggests the nearest name.
bool atlas_require(const Atlas *atlas, const char *name, uint32_t *animation);

static inline uint32_t atlas_frame(const Atlas *atlas, uint32_t animation, uint32_t frame) {
    return atlas->frames.items[atlas->animations.items[animation].first + frame];
}

// A page's pixels as they are stored.
bool atlas_load_page(const Atlas *atlas, uint32_t page, Pixels *pixels);
// Copies a region out of its page, upright and at its full size.
bool atlas_cut_region(const AtlasRegion *region, const Pixels *page, Pixels *picture);

// For the reader: fills `animations` and `frames` from the regions.
bool atlas_group_regions(Atlas *atlas);
