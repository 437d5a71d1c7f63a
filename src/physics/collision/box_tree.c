// Builds a BVH by median splits, keeps it as items come and go, and queries it.
#include "physics/collision/box_tree.h"

#include <string.h>

#define EMPTY_AABB ((Aabb){{{FLT_MAX, FLT_MAX, FLT_MAX}}, {{-FLT_MAX, -FLT_MAX, -FLT_MAX}}})

static inline void enclose(Aabb *all, const vec3s *low, const vec3s *high) {
    for (int axis = 0; axis < 3; axis++) {
        all->low.raw[axis] = MIN(all->low.raw[axis], low->raw[axis]);
        all->high.raw[axis] = MAX(all->high.raw[axis], high->raw[axis]);
    }
}

// Quickselect, by the low corners: puts the median in the middle, with none greater before it and none less after it.
static void split_at_median(BoxNode *nodes, int64_t count, int axis) {
    for (int64_t low = 0, high = count - 1, middle = count / 2; low < high;) {
        float pivot = nodes[middle].bounds.low.raw[axis];
        int64_t left = low, right = high;
        while (left <= right) {
            while (nodes[left].bounds.low.raw[axis] < pivot) {
                left++;
            }
            while (nodes[right].bounds.low.raw[axis] > pivot) {
                right--;
            }
            if (left <= right) {
                BoxNode node = nodes[left];
                nodes[left++] = nodes[right];
                nodes[right--] = node;
            }
        }
        low = right < middle ? left : low, high = middle < left ? right : high;
    }
}

// Also grows `parent` to enclose the subtree.
static void build_subtree(BoxNode *nodes, uint32_t count, Aabb *parent) {
    if (count == 0) {
        return;
    }
    Aabb corners = EMPTY_AABB;
    for (uint32_t i = 0; i < count; i++) {
        enclose(&corners, &nodes[i].bounds.low, &nodes[i].bounds.low);
    }
    vec3s size = glms_vec3_sub(corners.high, corners.low);
    split_at_median(nodes, count, size.x >= size.y && size.x >= size.z ? 0 : size.y >= size.z ? 1 : 2);
    BoxNode *middle = nodes + count / 2;
    middle->subtree = middle->bounds;
    build_subtree(nodes, count / 2, &middle->subtree);
    build_subtree(middle + 1, count - count / 2 - 1, &middle->subtree);
    enclose(parent, &middle->subtree.low, &middle->subtree.high);
}

bool box_tree_reserve(BoxTree *tree, uint32_t count, uint32_t item_end) {
    return ARRAY_RESERVE(tree->nodes, (size_t)tree->nodes.count + count) && ARRAY_RESERVE(tree->places, item_end);
}

void box_tree_add(BoxTree *tree, uint32_t item, Aabb bounds, uint64_t digest) {
    tree->nodes.items[tree->nodes.count++] = (BoxNode){.bounds = bounds, .item = item, .digest = digest};
    tree->places.items[item] = tree->nodes.count;
}

void box_tree_settle(BoxTree *tree) {
    uint32_t *starts = tree->starts, end = tree->nodes.count, run = tree->run_count;
    if (end == starts[run]) {
        return;
    }
    while (run > 0 && (starts[run] - starts[run - 1]) / 2 <= end - starts[run]) {
        run--;
    }
    BoxNode *nodes = tree->nodes.items;
    uint32_t kept = starts[run];
    for (uint32_t i = starts[run]; i < end; i++) {
        nodes[kept] = nodes[i];
        kept += nodes[i].item != 0;
    }
    build_subtree(nodes + starts[run], kept - starts[run], &EMPTY_AABB);
    for (uint32_t i = starts[run]; i < kept; i++) {
        tree->places.items[nodes[i].item] = i + 1;
    }
    tree->run_count = run + 1;
    tree->nodes.count = starts[run + 1] = kept;
}

const BoxNode *box_tree_find(const BoxTree *tree, uint32_t item) {
    uint32_t place = item < tree->places.capacity ? tree->places.items[item] : 0;
    return place ? &tree->nodes.items[place - 1] : NULL;
}

void box_tree_remove(BoxTree *tree, uint32_t item) {
    tree->nodes.items[tree->places.items[item] - 1].item = 0;
    tree->places.items[item] = 0;
}

void box_tree_free(BoxTree *tree) {
    free(tree->nodes.items);
    free(tree->places.items);
    memset(tree, 0, sizeof *tree);
}

static void push_range(BoxQuery *query, uint32_t first, uint32_t end) {
    if (first < end) {
        query->stack[query->depth++] = (NodeRange){first, end};
    }
}

void box_query_begin(BoxQuery *query, const BoxTree *tree, Aabb region) {
    query->tree = tree, query->region = region, query->depth = 0;
    for (uint32_t run = 0; run < tree->run_count; run++) {
        push_range(query, tree->starts[run], tree->starts[run + 1]);
    }
}

uint32_t box_query_next(BoxQuery *query) {
    const BoxNode *nodes = query->tree->nodes.items;
    const Aabb region = query->region;
    while (query->depth > 0) {
        for (NodeRange range = query->stack[--query->depth]; range.first < range.end;) {
            uint32_t middle = range.first + (range.end - range.first) / 2;
            const BoxNode *node = &nodes[middle];
            if (!aabb_overlap(&node->subtree, &region)) {
                break;
            }
            push_range(query, middle + 1, range.end);
            range.end = middle;
            if (aabb_overlap(&node->bounds, &region) && node->item) {
                push_range(query, range.first, range.end);
                return node->item;
            }
        }
    }
    return 0;
}
