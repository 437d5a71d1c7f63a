// Writes the pages and the atlas file as one set, unless they would replace someone's work.
#include "base/bytes.h"
#include "base/hash.h"
#include "io/file.h"
#include "io/output.h"
#include "platform/folder.h"
#include "platform/leftovers.h"
#include "platform/platform.h"
#include "sprite/pack_internal.h"

static bool save_page(const Packer *packer, uint32_t index, const char *path, uint64_t atlas_hash) {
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
    bool ok = pixels_save_page(&page, path, atlas_hash);
    free(page.rgba);
    return ok;
}

static bool may_replace(const Packer *packer, const char *path) {
    leftover_recover(path);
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

// Git may have changed the line endings.
static void remove_carriage_returns(char *text, size_t *size) {
    size_t kept = 0;
    for (size_t i = 0; i < *size; i++) {
        text[kept] = text[i];
        kept += text[i] != '\r';
    }
    text[ *size = kept] = '\0';
}

static bool check_atlas_unedited(const char *path, uint64_t new_hash) {
    if (platform_file_size(path) == 0) {
        return true;
    }
    size_t size = 0;
    char *text = file_peek(path, &size);
    if (!text) {
        return false;
    }
    remove_carriage_returns(text, &size);
    uint64_t hash = hash_checksum(text, size), sealed_hash = 0;
    const char *first = text + strspn(text, "\n");
    char *page = text_format("%.*s%.*s", (int)(path_name(path) - path), path, (int)strcspn(first, "\n"), first);
    bool is_unedited = hash == new_hash || (page && pixels_page_is_sealed(page, &sealed_hash) && hash == sealed_hash);
    free(page);
    free(text);
    return is_unedited ||
           output_allow_edited(path, "or its first page is not as keel pack left it, or is from Keel 0.1");
}

bool pack_write(const Packer *packer, const char *atlas_path) {
    ByteWriter text = {0};
    TextList pages = {0};
    output_begin();
    bool ok = output_make_folders(atlas_path) && output_check(&(Output){atlas_path, OUTPUT_CHECKED}, 1);
    for (uint32_t i = 0; ok && i < packer->pages.count; i++) {
        ok = text_list_take(&pages, choose_page_path(packer, atlas_path, i));
        if (ok) {
            write_page_text(packer, i, path_name(pages.items[i]), &text);
        }
    }
    uint64_t hash = hash_checksum(text.bytes.items, text.bytes.count);
    ok = ok && !text.failed && check_atlas_unedited(atlas_path, hash);
    for (uint32_t i = 0; ok && i < pages.count; i++) {
        ok = save_page(packer, i, pages.items[i], hash);
    }
    ok = ok && output_write(atlas_path, OUTPUT_CHECKED, text.bytes.items, text.bytes.count);
    text_list_free(&pages);
    free(text.bytes.items);
    return output_end(ok);
}
