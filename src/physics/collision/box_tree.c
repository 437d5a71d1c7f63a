// Builds a BVH of static boxes by median splits, and queries it.
#include "physics/collision/box_tree.h"

// Quickselect: puts the median key in the middle, with none greater before it and none less after it.
static void split_at_median(BoxNode *nodes, int64_t count) {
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
                BoxNode node = nodes[left];
                nodes[left++] = nodes[right];
                nodes[right--] = node;
            }
        }
        low = right < middle ? left : low, high = middle < left ? right : high;
    }
}

static Aabb build_subtree(BoxNode *nodes, uint32_t count) {
    Aabb centres = EMPTY_AABB;
    if (count == 0) {
        return centres;
    }
    for (uint32_t i = 0; i < count; i++) {
        centres = aabb_union(centres, (Aabb){nodes[i].box->centre, nodes[i].box->centre});
    }
    vec3s size = glms_vec3_sub(centres.high, centres.low);
    int axis = size.x >= size.y && size.x >= size.z ? 0 : size.y >= size.z ? 1 : 2;
    for (uint32_t i = 0; i < count; i++) {
        nodes[i].key = nodes[i].box->centre.raw[axis];
    }
    split_at_median(nodes, count);
    BoxNode *middle = nodes + count / 2;
    Aabb sides = aabb_union(build_subtree(nodes, count / 2), build_subtree(middle + 1, count - count / 2 - 1));
    middle->subtree = aabb_union(middle->box->bounds, sides);
    return middle->subtree;
}

bool box_tree_build(BoxTree *tree, const StaticBox *boxes, uint32_t count, Aabb region) {
    for (const StaticBox *box = boxes; box < boxes + count; box++) {
        if (box->shape && aabb_overlap(&box->bounds, &region) && !ARRAY_PUSH(*tree, (BoxNode){.box = box})) {
            return false;
        }
    }
    build_subtree(tree->items, tree->count);
    return true;
}

static void push_range(BoxQuery *query, uint32_t first, uint32_t end) {
    if (first < end) {
        query->stack[query->depth++] = (NodeRange){first, end};
    }
}

void box_query_begin(BoxQuery *query, const BoxTree *tree, Aabb region) {
    query->tree = tree, query->region = region, query->depth = 0;
    push_range(query, 0, tree->count);
}

const StaticBox *box_query_next(BoxQuery *query) {
    while (query->depth > 0) {
        NodeRange range = query->stack[--query->depth];
        uint32_t middle = range.first + (range.end - range.first) / 2;
        const BoxNode *node = &query->tree->items[middle];
        if (aabb_overlap(&node->subtree, &query->region)) {
            push_range(query, range.first, middle);
            push_range(query, middle + 1, range.end);
            if (aabb_overlap(&node->box->bounds, &query->region)) {
                return node->box;
            }
        }
    }
    return NULL;
}
