// libGDX texture atlases, in both the old and the new syntax. An atlas holds no pixels, and is immutable once loaded.
#pragma once

#include "base/memory.h"
#include "sprite/pixels.h"

// A null index, such as for a region, animation or flip-book that does not exist.
#define SPRITE_NONE UINT32_MAX

typedef struct AtlasPage {
    char *path;
    int width, height; // read from the image file; the atlas's "size" is ignored
    bool is_linear;    // its magnification filter is linear, not nearest
    bool is_premultiplied;
} AtlasPage;

typedef struct AtlasRegion {
    char *name;
    char *extras;  // the lines that Keel does not use, such as "split" and "pad"; or NULL
    int32_t index; // -1 for none
    uint32_t page, line;
    int x, y, width, height;     // from the page's top left, y down; the size is before rotation
    int offset_x, offset_y;      // of the trimmed image, from the bottom left of the untrimmed one, y up
    int full_width, full_height; // before trimming
    bool is_rotated;             // stored rotated 90 degrees counter-clockwise, so it covers height by width
} AtlasRegion;

typedef struct AtlasAnimation {
    char *name;
    uint32_t first, count;       // in `frames`
    bool is_from_numbered_names; // made from regions that have no index but a number in their names, as "blast-01" does
} AtlasAnimation;

typedef struct Atlas {
    char *path;
    uint64_t serial; // unique within the process, so it can key a cache
    ARRAY(AtlasPage) pages;
    ARRAY(AtlasRegion) regions;       // in the file's order
    ARRAY(AtlasAnimation) animations; // sorted by name
    ARRAY(uint32_t) frames;           // region indices, in play order
} Atlas;

// `is_premultiplied` marks every page as premultiplied, for old files that have no "pma" key.
// Errors read "FILE:LINE: cause".
Atlas *atlas_load(const char *path, bool is_premultiplied);
void atlas_destroy(Atlas *atlas);

// The animation of exactly this name, or SPRITE_NONE. It sets no error.
uint32_t atlas_find(const Atlas *atlas, const char *name);
// The same, with an error that suggests the nearest name.
bool atlas_require(const Atlas *atlas, const char *name, uint32_t *animation);

static inline uint32_t atlas_frame(const Atlas *atlas, uint32_t animation, uint32_t frame) {
    return atlas->frames.items[atlas->animations.items[animation].first + frame];
}

// Loads a page's pixels, with no change to their alpha.
bool atlas_load_page(const Atlas *atlas, uint32_t page, Pixels *pixels);
// Copies a region out of its page, undoing its rotation and trimming.
bool atlas_cut_region(const AtlasRegion *region, const Pixels *page, Pixels *picture);

// For atlas_read.c: fills `animations` and `frames` from the regions.
bool atlas_group_regions(Atlas *atlas);
