// Groups an atlas's regions into animations, finds them by name, and extracts their pixels.
#include "sprite/atlas.h"

#include "base/suggest.h"
#include "sprite/frame_name.h"

#include <string.h>

void atlas_destroy(Atlas *atlas) {
    if (!atlas) {
        return;
    }
    for (uint32_t i = 0; i < atlas->pages.count; i++) {
        free(atlas->pages.items[i].path);
    }
    for (uint32_t i = 0; i < atlas->regions.count; i++) {
        free(atlas->regions.items[i].name);
        free(atlas->regions.items[i].extras);
    }
    for (uint32_t i = 0; i < atlas->animations.count; i++) {
        free(atlas->animations.items[i].name);
    }
    free(atlas->pages.items);
    free(atlas->regions.items);
    free(atlas->animations.items);
    free(atlas->frames.items);
    free(atlas->path);
    free(atlas);
}

// A region as a possible frame of an animation. "blast-01" is a candidate for both "blast-01" and "blast".
typedef struct FrameCandidate {
    const char *name;
    size_t length; // of the prefix that names the animation
    int32_t index;
    uint32_t region;
    bool is_from_numbered_names;
} FrameCandidate;

static int compare_names(const FrameCandidate *a, const FrameCandidate *b) {
    int order = memcmp(a->name, b->name, MIN(a->length, b->length));
    return order ? order : COMPARE(a->length, b->length);
}

static int compare_candidates(const void *left, const void *right) {
    const FrameCandidate *a = left, *b = right;
    int order = compare_names(a, b);
    order = order ? order : a->is_from_numbered_names - b->is_from_numbered_names;
    order = order ? order : COMPARE(a->index, b->index);
    return order ? order : COMPARE(a->region, b->region);
}

static bool add_animation(Atlas *atlas, const FrameCandidate *candidates, uint32_t count) {
    AtlasAnimation animation = {text_format("%.*s", (int)candidates->length, candidates->name), atlas->frames.count,
                                count, candidates->is_from_numbered_names};
    if (!animation.name || !ARRAY_PUSH(atlas->animations, animation)) {
        free(animation.name);
        return false;
    }
    for (uint32_t i = 0; i < count; i++) {
        if (i > 0 && candidates[i].index == candidates[i - 1].index && !candidates->is_from_numbered_names) {
            log_warning("%s:%u: \"%s\" repeats the name and index of line %u; both play, in this order", atlas->path,
                        atlas->regions.items[candidates[i].region].line, candidates->name,
                        atlas->regions.items[candidates[i - 1].region].line);
        }
        if (!ARRAY_PUSH(atlas->frames, candidates[i].region)) {
            return false;
        }
    }
    return true;
}

bool atlas_group_regions(Atlas *atlas) {
    FrameCandidate *candidates = NEW(FrameCandidate, 2 * (size_t)atlas->regions.count);
    if (!candidates) {
        return false;
    }
    uint32_t count = 0;
    for (uint32_t i = 0; i < atlas->regions.count; i++) {
        const AtlasRegion *region = &atlas->regions.items[i];
        candidates[count++] = (FrameCandidate){region->name, strlen(region->name), region->index, i, false};
        FrameNumber number = frame_number(region->name);
        if (region->index < 0 && number.value >= 0 && number.stem_length > 0) {
            candidates[count++] = (FrameCandidate){region->name, number.stem_length, number.value, i, true};
        }
    }
    qsort(candidates, count, sizeof *candidates, compare_candidates);
    bool ok = true;
    for (uint32_t first = 0, end = 0; ok && first < count; first = end) {
        // Regions with exactly this name sort first, and exclude the numbered ones. One numbered region is no
        // animation.
        uint32_t kept = 0;
        for (; end < count && compare_names(&candidates[first], &candidates[end]) == 0; end++) {
            kept += candidates[end].is_from_numbered_names == candidates[first].is_from_numbered_names;
        }
        ok = (candidates[first].is_from_numbered_names && kept < 2) || add_animation(atlas, candidates + first, kept);
    }
    free(candidates);
    return ok;
}

static int compare_to_animation(const void *name, const void *animation) {
    return strcmp(name, ((const AtlasAnimation *)animation)->name);
}

uint32_t atlas_find(const Atlas *atlas, const char *name) {
    const AtlasAnimation *found =
        bsearch(name, atlas->animations.items, atlas->animations.count, sizeof *found, compare_to_animation);
    return found ? (uint32_t)(found - atlas->animations.items) : SPRITE_NONE;
}

bool atlas_require(const Atlas *atlas, const char *name, uint32_t *animation) {
    *animation = atlas_find(atlas, name);
    if (*animation != SPRITE_NONE) {
        return true;
    }
    Suggestion suggestion = {.given = name};
    for (uint32_t i = 0; i < atlas->animations.count; i++) {
        suggest_offer(&suggestion, atlas->animations.items[i].name);
    }
    return FAIL("%s has no \"%s\"; the nearest name is \"%s\"", atlas->path, name, suggestion.nearest);
}

bool atlas_load_page(const Atlas *atlas, uint32_t page, Pixels *pixels) {
    const AtlasPage *info = &atlas->pages.items[page];
    if (!pixels_load(pixels, info->path)) {
        return FAIL_IN("%s", atlas->path);
    }
    if (pixels->width != info->width || pixels->height != info->height) {
        free(pixels->rgba);
        *pixels = (Pixels){0};
        return FAIL("%s: its size has changed since %s was read", info->path, atlas->path);
    }
    return true;
}

bool atlas_cut_region(const AtlasRegion *region, const Pixels *page, Pixels *picture) {
    if (!pixels_create(picture, region->full_width, region->full_height)) {
        return false;
    }
    int left = region->offset_x, top = region->full_height - region->offset_y - region->height;
    for (int j = MAX(0, -top); j < MIN(region->height, picture->height - top); j++) {
        for (int i = MAX(0, -left); i < MIN(region->width, picture->width - left); i++) {
            const uint8_t *from = region->is_rotated ? pixel_at(page, region->x + j, region->y + region->width - 1 - i)
                                                     : pixel_at(page, region->x + i, region->y + j);
            memcpy(pixel_at(picture, left + i, top + j), from, 4);
        }
    }
    return true;
}
