// Lays blocks out on pages with stb_rect_pack.
#include "sprite/pack_internal.h"

#include <stb_rect_pack.h>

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
