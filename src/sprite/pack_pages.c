// Lays blocks out on pages with stb_rect_pack, and writes the pages and the atlas file.
#include "base/bytes.h"
#include "io/file.h"
#include "platform/folder.h"
#include "platform/platform.h"
#include "sprite/pack_internal.h"

#include <stb_rect_pack.h>
#include <string.h>

enum { MIN_PAGE_SIDE = 16, DEFAULT_PAGE_SIDE = 2048 };

static int round_up_page_side(int min_side) {
    int side = MIN_PAGE_SIDE;
    while (side < min_side) {
        side *= 2;
    }
    return side;
}

// Tries ever larger pages until everything fits or the limit is reached.
static Pixels fill_page(stbrp_rect *rects, int count, stbrp_node *nodes, Pixels limit) {
    Pixels page = {NULL, MIN_PAGE_SIDE, MIN_PAGE_SIDE};
    for (;;) {
        stbrp_context context;
        stbrp_init_target(&context, page.width, page.height, nodes, page.width);
        if (stbrp_pack_rects(&context, rects, count) || (page.width >= limit.width && page.height >= limit.height)) {
            return page;
        }
        bool widens = page.width < limit.width && (page.width <= page.height || page.height >= limit.height);
        *(widens ? &page.width : &page.height) *= 2;
    }
}

bool pack_lay_out(Packer *packer) {
    int remaining = (int)packer->blocks.count,
        side = packer->options.page_side ? packer->options.page_side : DEFAULT_PAGE_SIDE;
    stbrp_rect *rects = NEW(stbrp_rect, packer->blocks.count);
    stbrp_node *nodes = NEW(stbrp_node, MAX_IMAGE_SIDE);
    bool ok = rects && nodes;
    for (int i = 0; ok && i < remaining; i++) {
        const Pixels *block = &packer->blocks.items[i].pixels;
        rects[i] = (stbrp_rect){.id = i, .w = block->width, .h = block->height};
    }
    while (ok && remaining > 0) {
        Pixels limit = {NULL, round_up_page_side(side), round_up_page_side(side)};
        for (int i = 0; i < remaining; i++) {
            limit.width = MAX(limit.width, round_up_page_side(rects[i].w));
            limit.height = MAX(limit.height, round_up_page_side(rects[i].h));
        }
        Pixels page = fill_page(rects, remaining, nodes, limit);
        int count = remaining;
        remaining = 0;
        for (int i = 0; i < count; i++) {
            PackBlock *block = &packer->blocks.items[rects[i].id];
            block->page = packer->pages.count;
            block->x = rects[i].x;
            block->y = rects[i].y;
            if (!rects[i].was_packed) {
                rects[remaining++] = rects[i];
            }
        }
        ok = ARRAY_PUSH(packer->pages, page);
    }
    free(rects);
    free(nodes);
    return ok;
}

static bool save_page(const Packer *packer, uint32_t index, const char *path) {
    Pixels page = packer->pages.items[index];
    if (!pixels_create(&page, page.width, page.height)) {
        return false;
    }
    for (const PackBlock *block = packer->blocks.items; block < packer->blocks.items + packer->blocks.count; block++) {
        for (int y = 0; block->page == index && y < block->pixels.height; y++) {
            memcpy(pixel_at(&page, block->x, block->y + y), pixel_at(&block->pixels, 0, y),
                   4 * (size_t)block->pixels.width);
        }
    }
    bool ok = pixels_save_page(&page, path);
    free(page.rgba);
    return ok;
}

static bool may_replace(const Packer *packer, const char *path) {
    if (!platform_is_file(path)) {
        return !platform_is_special_file(path);
    }
    for (uint32_t i = 0; i < packer->sources.count; i++) {
        if (path_is_same(packer->sources.items[i].path, path)) {
            return false;
        }
    }
    return pixels_is_page(path);
}

// NAME.png, then NAME.2.png and so on. If a file that is not a page has that name, as a source sheet often does,
// ".page" is added.
static char *choose_page_path(const Packer *packer, const char *atlas_path, uint32_t page) {
    int stem = (int)(strlen(atlas_path) - strlen(".atlas"));
    char *path =
        page ? text_format("%.*s.%u.png", stem, atlas_path, page + 1) : text_format("%.*s.png", stem, atlas_path);
    while (path && !may_replace(packer, path)) {
        char *longer = text_format("%.*s.page.png", (int)(strlen(path) - strlen(".png")), path);
        free(path);
        path = longer;
    }
    return path;
}

static void put_text(ByteWriter *writer, char *text) {
    writer->failed |= !text;
    bytes_put(writer, text, text ? strlen(text) : 0);
    free(text);
}

// Uses the old syntax with every key in its fixed order, which all versions of libGDX can read.
static void write_page_text(const Packer *packer, uint32_t index, const char *name, ByteWriter *text) {
    const Pixels *page = &packer->pages.items[index];
    put_text(text, text_format("\n%s\nsize: %d, %d\nformat: RGBA8888\nfilter: Nearest, Nearest\nrepeat: none\n", name,
                               page->width, page->height));
    for (const PackFrame *frame = packer->frames.items; frame < packer->frames.items + packer->frames.count; frame++) {
        const PackBlock *block = &packer->blocks.items[frame->block];
        if (block->page == index) {
            put_text(text, text_format("%s\n  rotate: false\n  xy: %d, %d\n  size: %d, %d\n  orig: %d, %d\n"
                                       "  offset: %d, %d\n  index: %d\n",
                                       frame->name, block->x + PACK_BORDER, block->y + PACK_BORDER,
                                       block->pixels.width - 2 * PACK_BORDER, block->pixels.height - 2 * PACK_BORDER,
                                       frame->full_width, frame->full_height, frame->offset_x, frame->offset_y,
                                       frame->index));
        }
    }
}

bool pack_write(const Packer *packer, const char *atlas_path) {
    ByteWriter text = {0};
    bool ok = folder_exists(atlas_path) ? FAIL("%s: cannot write it: it is a folder", atlas_path)
                                        : folder_make_for(atlas_path);
    for (uint32_t i = 0; ok && i < packer->pages.count; i++) {
        char *path = choose_page_path(packer, atlas_path, i);
        ok = path && save_page(packer, i, path);
        if (ok) {
            write_page_text(packer, i, path_name(path), &text);
        }
        free(path);
    }
    ok = ok && !text.failed && file_write(atlas_path, text.bytes.items, text.bytes.count);
    free(text.bytes.items);
    return ok;
}
