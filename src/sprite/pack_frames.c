// Cuts images into trimmed, padded frames, and deduplicates them.
#include "base/hash.h"
#include "sprite/pack_internal.h"

typedef struct Area {
    int left, top, right, bottom; // right and bottom are past the end
} Area;

// The bounds of the cell's pixels that have any alpha. Empty if it is fully transparent.
static Area opaque_bounds(const Pixels *picture, Area cell) {
    Area area = {cell.right, cell.bottom, cell.left, cell.top};
    for (int y = cell.top; y < cell.bottom; y++) {
        for (int x = cell.left; x < cell.right; x++) {
            if (pixel_at(picture, x, y)[3]) {
                area = (Area){MIN(area.left, x), MIN(area.top, y), MAX(area.right, x + 1), MAX(area.bottom, y + 1)};
            }
        }
    }
    return area;
}

// Gives a pixel the average of the neighbours that had a colour before this round. False if there are none.
static bool average_neighbours(Pixels *pixels, const uint8_t *rounds, uint8_t round, int x, int y) {
    unsigned sum[3] = {0}, count = 0;
    for (int j = MAX(y - 1, 0); j < MIN(y + 2, pixels->height); j++) {
        for (int i = MAX(x - 1, 0); i < MIN(x + 2, pixels->width); i++) {
            const uint8_t *neighbour = pixel_at(pixels, i, j);
            uint8_t colored = rounds[j * pixels->width + i];
            if (neighbour[3] || (colored && colored < round)) {
                sum[0] += neighbour[0], sum[1] += neighbour[1], sum[2] += neighbour[2];
                count++;
            }
        }
    }
    for (int i = 0; count && i < 3; i++) {
        pixel_at(pixels, x, y)[i] = (uint8_t)(sum[i] / count);
    }
    return count > 0;
}

// Alpha bleeding. With straight alpha, filtering mixes in the colour of transparent pixels, so those near an edge are
// given the edge's colour.
static bool bleed_colors(Pixels *pixels) {
    uint8_t *rounds = allocate((size_t)pixels->width, (size_t)pixels->height);
    for (int round = 1; rounds && round <= PACK_BORDER; round++) {
        for (int y = 0; y < pixels->height; y++) {
            for (int x = 0; x < pixels->width; x++) {
                uint8_t *colored = &rounds[y * pixels->width + x];
                if (!pixel_at(pixels, x, y)[3] && !*colored &&
                    average_neighbours(pixels, rounds, (uint8_t)round, x, y)) {
                    *colored = (uint8_t)round;
                }
            }
        }
    }
    bool ok = rounds != NULL;
    free(rounds);
    return ok;
}

// Finds an identical block, or adds a new one. Takes ownership of the pixels.
static bool intern_block(Packer *packer, Pixels pixels, uint32_t *block) {
    uint64_t hash = hash_bytes(HASH_START, pixels.rgba, pixels_bytes(&pixels));
    for (*block = 0; *block < packer->blocks.count; ++*block) {
        const PackBlock *other = &packer->blocks.items[*block];
        if (other->hash == hash && other->pixels.width == pixels.width && other->pixels.height == pixels.height &&
            memcmp(other->pixels.rgba, pixels.rgba, pixels_bytes(&pixels)) == 0) {
            free(pixels.rgba);
            return true;
        }
    }
    if (!ARRAY_PUSH(packer->blocks, (PackBlock){.pixels = pixels, .hash = hash})) {
        free(pixels.rgba);
        return false;
    }
    return true;
}

bool pack_add_frame(Packer *packer, PackFrame like, char *name) {
    like.name = name;
    if (!name || !ARRAY_PUSH(packer->frames, like)) {
        free(name);
        return false;
    }
    return true;
}

bool pack_add_mirrored(Packer *packer, PackFrame like, char *name) {
    const Pixels *from = &packer->blocks.items[like.block].pixels;
    Pixels to;
    bool ok = pixels_create(&to, from->width, from->height);
    for (int y = 0; ok && y < to.height; y++) {
        for (int x = 0; x < to.width; x++) {
            memcpy(pixel_at(&to, x, y), pixel_at(from, to.width - 1 - x, y), 4);
        }
    }
    like.offset_x = like.full_width - like.offset_x - (to.width - 2 * PACK_BORDER);
    if (!ok || !intern_block(packer, to, &like.block)) {
        free(name);
        return false;
    }
    return pack_add_frame(packer, like, name);
}

static bool cut_frame(Packer *packer, const PackSource *source, const Pixels *picture, Area cell, int32_t index) {
    Area area = opaque_bounds(picture, cell);
    area = area.right <= area.left ? (Area){cell.left, cell.top, cell.left + 1, cell.top + 1} : area;
    int width = area.right - area.left + 2 * PACK_BORDER, height = area.bottom - area.top + 2 * PACK_BORDER;
    Pixels block;
    if (MAX(width, height) > MAX_IMAGE_SIDE) {
        return FAIL("%s: with its border it does not fit the largest page, of %d pixels", source->path, MAX_IMAGE_SIDE);
    }
    if (!pixels_create(&block, width, height)) {
        return false;
    }
    // Clamping to the cell extrudes an image that reaches the cell's edge, as a tile does. Other padding is
    // transparent.
    for (int y = 0; y < height; y++) {
        for (int x = 0; x < width; x++) {
            int from_x = MIN(MAX(area.left - PACK_BORDER + x, cell.left), cell.right - 1);
            int from_y = MIN(MAX(area.top - PACK_BORDER + y, cell.top), cell.bottom - 1);
            memcpy(pixel_at(&block, x, y), pixel_at(picture, from_x, from_y), 4);
        }
    }
    pixels_clear_transparent(&block);
    if (!bleed_colors(&block)) {
        free(block.rgba);
        return false;
    }
    PackFrame frame = {.index = index,
                       .path = source->path,
                       .offset_x = area.left - cell.left,
                       .offset_y = cell.bottom - area.bottom,
                       .full_width = cell.right - cell.left,
                       .full_height = cell.bottom - cell.top};
    return intern_block(packer, block, &frame.block) && pack_add_frame(packer, frame, text_copy(source->name));
}

// Cuts a sprite sheet row by row, leaving out the transparent cells at the end of each row.
static bool cut_sheet(Packer *packer, const PackSource *source, const Pixels *sheet, int32_t *index) {
    int width = packer->options.grid[0], height = packer->options.grid[1];
    if (sheet->width % width || sheet->height % height) {
        return FAIL("%s: it is %dx%d pixels, which is not a whole number of cells of %dx%d", source->path, sheet->width,
                    sheet->height, width, height);
    }
    int32_t before = *index;
    for (int y = 0; y < sheet->height; y += height) {
        int end = opaque_bounds(sheet, (Area){0, y, sheet->width, y + height}).right;
        for (int x = 0; x < end; x += width) {
            if (!cut_frame(packer, source, sheet, (Area){x, y, x + width, y + height}, ++*index)) {
                return false;
            }
        }
    }
    return *index > before || FAIL("%s: every cell of it is clear", source->path);
}

bool pack_cut_frames(Packer *packer) {
    bool ok = true;
    int32_t cells = 0; // frame numbers continue across sheets of the same name
    for (uint32_t i = 0; ok && i < packer->sources.count; i++) {
        const PackSource *source = &packer->sources.items[i];
        cells = i > 0 && strcmp(source[-1].name, source->name) == 0 ? cells : 0;
        Pixels picture;
        ok = pixels_load(&picture, source->path) &&
             (packer->options.grid[0]
                  ? cut_sheet(packer, source, &picture, &cells)
                  : cut_frame(packer, source, &picture, (Area){0, 0, picture.width, picture.height}, source->index));
        free(picture.rgba);
        if (ok && pixels_is_animated(source->path)) {
            log_warning("%s is animated, and only its first frame is packed: save each frame as a picture",
                        source->path);
        }
    }
    return ok;
}
