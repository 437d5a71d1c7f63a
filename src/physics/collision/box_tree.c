#include "physics/collision/box_tree.h"

// Quickselect: puts the median key in the middle, with none greater before it and none less after it.
static void split_at_median(BlockNode *nodes, int64_t count) {
    for (int64_t low = 0, high = count - 1, middle = count / 2; low < high;) {
        float pivot = nodes[middle].key;
        int64_t left = low, right = high;
        while (left <= right) {
            while (nodes[left].key < pivot) {
                left++;
            }
            while (nodes[right].key > pivot) {
                right--;
            }
            if (left <= right) {
                BlockNode node = nodes[left];
                nodes[left++] = nodes[right];
                nodes[right--] = node;
            }
        }
        low = right < middle ? left : low, high = middle < left ? right : high;
    }
}

static Span3 arrange(BlockNode *nodes, uint32_t count) {
    Span3 centres = EMPTY_SPAN;
    if (count == 0) {
        return centres;
    }
    for (uint32_t i = 0; i < count; i++) {
        centres = spans_joined(centres, (Span3){nodes[i].block->centre, nodes[i].block->centre});
    }
    vec3s size = glms_vec3_sub(centres.high, centres.low);
    int axis = size.x >= size.y && size.x >= size.z ? 0 : size.y >= size.z ? 1 : 2;
    for (uint32_t i = 0; i < count; i++) {
        nodes[i].key = nodes[i].block->centre.raw[axis];
    }
    split_at_median(nodes, count);
    BlockNode *middle = nodes + count / 2;
    Span3 sides = spans_joined(arrange(nodes, count / 2), arrange(middle + 1, count - count / 2 - 1));
    middle->subtree = spans_joined(middle->block->bounds, sides);
    return middle->subtree;
}

bool block_tree_build(BlockTree *tree, const BlockList *blocks, Span3 region) {
    for (uint32_t i = 0; i < blocks->count; i++) {
        const Block *block = &blocks->items[i];
        if (block->shape && spans_overlap(&block->bounds, &region) && !ARRAY_PUSH(*tree, (BlockNode){.block = block})) {
            return false;
        }
    }
    arrange(tree->items, tree->count);
    return true;
}

static void push_run(BlockSearch *search, uint32_t first, uint32_t end) {
    if (first < end) {
        search->runs[search->depth][0] = first, search->runs[search->depth++][1] = end;
    }
}

void block_search_begin(BlockSearch *search, const BlockTree *tree, Span3 region) {
    search->tree = tree, search->region = region, search->depth = 0;
    push_run(search, 0, tree->count);
}

const Block *block_search_next(BlockSearch *search) {
    while (search->depth > 0) {
        const uint32_t *run = search->runs[--search->depth];
        uint32_t first = run[0], end = run[1], middle = first + (end - first) / 2;
        const BlockNode *node = &search->tree->items[middle];
        if (spans_overlap(&node->subtree, &search->region)) {
            push_run(search, first, middle);
            push_run(search, middle + 1, end);
            if (spans_overlap(&node->block->bounds, &search->region)) {
                return node->block;
            }
        }
    }
    return NULL;
}
