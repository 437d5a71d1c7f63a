// Parses an atlas file. It is a list of blocks, each a page or a region: a name, then its "key: value" lines.
#include "base/ascii.h"
#include "io/file.h"
#include "io/path_written.h"
#include "io/text.h"
#include "sprite/atlas.h"

#include <stdatomic.h>

#define SPACES " \t\f\v"

enum { MAX_SCANNED_ENTRIES = 64 };

typedef struct Entry {
    const char *key, *value;
    uint32_t line;
} Entry;

typedef struct Block {
    Atlas *atlas;
    char *name; // NULL before the first
    uint32_t line;
    bool follows_blank_line;
    ARRAY(Entry) entries;
} Block;

#define FAIL_AT(block, line, ...) (error_set(__VA_ARGS__), FAIL_IN("%s:%u", (block)->atlas->path, line))

static char *trim(char *text) {
    text += strspn(text, SPACES);
    for (size_t length = strlen(text); length > 0 && strchr(SPACES, text[length - 1]);) {
        text[--length] = '\0';
    }
    return text;
}

// Of duplicate keys the last one counts, as in libGDX.
static const Entry *find_entry(const Block *block, const char *key) {
    for (uint32_t i = block->entries.count; i-- > 0;) {
        if (strcasecmp(block->entries.items[i].key, key) == 0) {
            return &block->entries.items[i];
        }
    }
    return NULL;
}

// Reads comma-separated integers. If the key is missing they keep their values.
static bool read_numbers(const Block *block, const char *key, int count, int *const *numbers) {
    const Entry *entry = find_entry(block, key);
    const char *at = entry ? entry->value : NULL;
    for (int i = 0; at && i < count; i++) {
        char *end;
        long number = strtol(at, &end, 10);
        const char *next = end + strspn(end, SPACES);
        if (end == at || *next != (i + 1 < count ? ',' : '\0') || number < -INT32_MAX || number > INT32_MAX) {
            return FAIL_AT(block, entry->line, "\"%s\" of \"%s\" must be %d whole number%s, not \"%s\"", key,
                           block->name, count, count > 1 ? "s between commas" : "", entry->value);
        }
        *numbers[i] = (int)number;
        at = next + 1;
    }
    return true;
}

static bool read_boolean(const Block *block, const char *key, const char *number_for_true, bool *out) {
    const Entry *entry = find_entry(block, key);
    if (!entry) {
        return true;
    }
    *out = strcasecmp(entry->value, "true") == 0 || strcmp(entry->value, number_for_true) == 0;
    return *out || strcasecmp(entry->value, "false") == 0 || strcmp(entry->value, "0") == 0 ||
           FAIL_AT(block, entry->line, "\"%s\" of \"%s\" must be true, false, %s or 0, not \"%s\"", key, block->name,
                   number_for_true, entry->value);
}

static bool add_page(Block *block) {
    if (!ARRAY_PUSH(block->atlas->pages, (AtlasPage){.path = NULL})) {
        return false;
    }
    AtlasPage *page = &block->atlas->pages.items[block->atlas->pages.count - 1];
    page->path = path_written(block->atlas->path, block->name);
    Pixels picture;
    if (!page->path || !path_require_file(page->path) || !pixels_measure(&picture, page->path)) {
        return FAIL_IN("%s:%u: the page \"%.200s\"", block->atlas->path, block->line, block->name);
    }
    page->width = picture.width;
    page->height = picture.height;
    const Entry *filter = find_entry(block, "filter");
    if (filter) {
        const char *comma = strrchr(filter->value, ',');
        const char *magnifying = comma ? comma + 1 + strspn(comma + 1, SPACES) : filter->value;
        page->is_linear = strcasecmp(magnifying, "Nearest") != 0 && strncasecmp(magnifying, "MipMapNearest", 13) != 0;
    }
    return read_boolean(block, "pma", "1", &page->is_premultiplied);
}

static const Entry *find_position(const Block *block) {
    const Entry *bounds = find_entry(block, "bounds");
    return bounds ? bounds : find_entry(block, "xy");
}

static bool check_bounds(const Block *block, const AtlasRegion *region) {
    if (!find_entry(block, "bounds") && !(find_entry(block, "xy") && find_entry(block, "size"))) {
        return FAIL_AT(block, block->line, "the region \"%s\" needs \"bounds\", or \"xy\" and \"size\"", block->name);
    }
    const AtlasPage *page = &block->atlas->pages.items[region->page];
    uint32_t line = find_position(block)->line;
    int stored_width = region->is_rotated ? region->height : region->width;
    int stored_height = region->is_rotated ? region->width : region->height;
    if (stored_width < 1 || stored_height < 1) {
        return FAIL_AT(block, line, "the region \"%s\" is %dx%d pixels, and must be at least 1x1", block->name,
                       region->width, region->height);
    }
    return (region->x >= 0 && region->y >= 0 && region->x <= page->width - stored_width &&
            region->y <= page->height - stored_height) ||
           FAIL_AT(block, line, "the region \"%s\" is off its page: it covers %dx%d pixels from %d,%d, and %s is %dx%d",
                   block->name, stored_width, stored_height, region->x, region->y, path_name(page->path), page->width,
                   page->height);
}

static bool check_trim(const Block *block, AtlasRegion *region) {
    if (region->full_width == 0 && region->full_height == 0) {
        region->full_width = region->width;
        region->full_height = region->height;
    }
    if (MIN(region->full_width, region->full_height) < 1 ||
        MAX(MAX(region->full_width, region->full_height), MAX(abs(region->offset_x), abs(region->offset_y))) >
            MAX_IMAGE_SIDE) {
        return FAIL_AT(block, block->line, "the region \"%s\" has offsets %d,%d,%d,%d; a side must be from 1 to %d",
                       block->name, region->offset_x, region->offset_y, region->full_width, region->full_height,
                       MAX_IMAGE_SIDE);
    }
    if (MIN(region->offset_x, region->offset_y) < 0 || region->offset_x + region->width > region->full_width ||
        region->offset_y + region->height > region->full_height) {
        log_warning("%s:%u: the region \"%s\" reaches outside its untrimmed size of %dx%d", block->atlas->path,
                    block->line, block->name, region->full_width, region->full_height);
    }
    return true;
}

static bool keep_extras(const Block *block, AtlasRegion *region) {
    static const char *const known[] = {"xy", "size", "bounds", "offset", "orig", "offsets", "rotate", "index", NULL};
    for (uint32_t i = 0; i < MIN(block->entries.count, MAX_SCANNED_ENTRIES); i++) {
        const Entry *entry = &block->entries.items[i];
        if (!is_listed(entry->key, strcasecmp, known)) {
            char *longer = text_format("%s%s: %s\n", region->extras ? region->extras : "", entry->key, entry->value);
            free(region->extras);
            region->extras = longer;
            if (!longer) {
                return false;
            }
        }
    }
    return true;
}

static bool add_region(const Block *block) {
    Atlas *atlas = block->atlas;
    if (!ARRAY_PUSH(atlas->regions, (AtlasRegion){.page = atlas->pages.count - 1, .line = block->line})) {
        return false;
    }
    AtlasRegion *region = &atlas->regions.items[atlas->regions.count - 1];
    int *bounds[] = {&region->x, &region->y, &region->width, &region->height};
    int *offsets[] = {&region->offset_x, &region->offset_y, &region->full_width, &region->full_height};
    int index = -1;
    bool ok = read_numbers(block, "xy", 2, bounds) && read_numbers(block, "size", 2, bounds + 2) &&
              read_numbers(block, "bounds", 4, bounds) && read_numbers(block, "offset", 2, offsets) &&
              read_numbers(block, "orig", 2, offsets + 2) && read_numbers(block, "offsets", 4, offsets) &&
              read_numbers(block, "index", 1, (int *[]){&index}) &&
              read_boolean(block, "rotate", "90", &region->is_rotated);
    region->index = MAX(index, -1);
    region->name = ok ? text_copy(block->name) : NULL;
    return region->name && check_bounds(block, region) && check_trim(block, region) && keep_extras(block, region);
}

static void warn_of_duplicates(const Block *block) {
    for (uint32_t i = 0; i < MIN(block->entries.count, MAX_SCANNED_ENTRIES); i++) {
        const Entry *entry = &block->entries.items[i], *last = find_entry(block, entry->key);
        if (last != entry) {
            log_warning("%s:%u: duplicate key \"%s\"; the last one counts", block->atlas->path, last->line, last->key);
        }
    }
}

// A blank line should start a page, but editors add and drop them, so the block's keys take precedence.
static bool end_block(Block *block) {
    if (!block->name) {
        return true; // keys before the first page are a header, which libGDX skips too
    }
    warn_of_duplicates(block);
    if (find_position(block)) {
        return block->atlas->pages.count
                   ? add_region(block)
                   : FAIL_AT(block, block->line, "the region \"%s\" comes before the name of any page", block->name);
    }
    bool has_page_keys = find_entry(block, "filter") || find_entry(block, "format") || find_entry(block, "repeat");
    return block->follows_blank_line || has_page_keys ? add_page(block) : add_region(block);
}

static bool read_lines(Block *block, char *text) {
    bool follows_blank_line = true;
    for (uint32_t number = 1; text; number++) {
        char *line = trim(strsep(&text, "\n"));
        char *colon = strchr(line, ':');
        if (colon) {
            *colon = '\0';
            if (!ARRAY_PUSH(block->entries, (Entry){trim(line), trim(colon + 1), number})) {
                return false;
            }
            follows_blank_line = !block->name;
        } else if (line[0]) {
            if (!end_block(block)) {
                return false;
            }
            block->name = line;
            block->line = number;
            block->follows_blank_line = follows_blank_line;
            block->entries.count = 0;
            follows_blank_line = false;
        } else {
            follows_blank_line = true;
        }
    }
    return end_block(block);
}

Atlas *atlas_load(const char *path, bool is_premultiplied) {
    static atomic_uint_fast64_t serials;
    Atlas *atlas = NEW(Atlas, 1);
    if (!atlas) {
        return NULL;
    }
    atlas->serial = atomic_fetch_add(&serials, 1) + 1;
    atlas->path = text_copy(path);
    char *text = atlas->path ? text_read(path) : NULL;
    Block block = {.atlas = atlas};
    bool ok = text && read_lines(&block, text) &&
              (atlas->regions.count || FAIL("%s:1: this atlas has no regions", path)) && atlas_group_regions(atlas);
    free(block.entries.items);
    free(text);
    if (!ok) {
        atlas_destroy(atlas);
        return NULL;
    }
    for (uint32_t i = 0; i < atlas->pages.count; i++) {
        atlas->pages.items[i].is_premultiplied |= is_premultiplied;
    }
    return atlas;
}
