// Builds a BVH by median splits, keeps it as items come and go, and queries it.
#include "physics/collision/box_tree.h"

#include <string.h>

#define EMPTY_AABB ((Aabb){{{FLT_MAX, FLT_MAX, FLT_MAX}}, {{-FLT_MAX, -FLT_MAX, -FLT_MAX}}})

// The middles of longer ranges are at least NODES_PER_SUBTREE apart, so each has its own place among the subtrees.
enum { NODES_PER_SUBTREE = 4, MAX_LEAF_NODES = 2 * NODES_PER_SUBTREE - 1 };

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
static void build_subtree(BoxTree *tree, uint32_t first, uint32_t count, Aabb *parent) {
    BoxNode *nodes = tree->nodes.items + first;
    if (count <= MAX_LEAF_NODES) {
        for (uint32_t i = 0; i < count; i++) {
            enclose(parent, &nodes[i].bounds.low, &nodes[i].bounds.high);
        }
        return;
    }
    Aabb corners = EMPTY_AABB;
    for (uint32_t i = 0; i < count; i++) {
        enclose(&corners, &nodes[i].bounds.low, &nodes[i].bounds.low);
    }
    vec3s size = glms_vec3_sub(corners.high, corners.low);
    split_at_median(nodes, count, size.x >= size.y && size.x >= size.z ? 0 : size.y >= size.z ? 1 : 2);
    uint32_t middle = first + count / 2;
    Aabb *subtree = &tree->subtrees.items[middle / NODES_PER_SUBTREE];
    *subtree = tree->nodes.items[middle].bounds;
    build_subtree(tree, first, count / 2, subtree);
    build_subtree(tree, middle + 1, count - count / 2 - 1, subtree);
    enclose(parent, &subtree->low, &subtree->high);
}

bool box_tree_reserve(BoxTree *tree, uint32_t count, uint32_t item_end) {
    size_t nodes = (size_t)tree->nodes.count + count;
    return ARRAY_RESERVE(tree->nodes, nodes) && ARRAY_RESERVE(tree->subtrees, nodes / NODES_PER_SUBTREE + 1) &&
           ARRAY_RESERVE(tree->places, item_end);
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
    build_subtree(tree, starts[run], kept - starts[run], &EMPTY_AABB);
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
    free(tree->subtrees.items);
    free(tree->places.items);
    memset(tree, 0, sizeof *tree);
}

static void push_range(BoxQuery *query, uint32_t first, uint32_t end) {
    if (first < end) {
        query->stack[query->depth++] = (NodeRange){first, end};
    }
}

void box_query_begin(BoxQuery *query, const BoxTree *tree, Aabb region) {
    query->tree = tree, query->region = region, query->depth = 0, query->leaf = (NodeRange){0};
    for (uint32_t run = 0; run < tree->run_count; run++) {
        push_range(query, tree->starts[run], tree->starts[run + 1]);
    }
}

uint32_t box_query_next(BoxQuery *query) {
    const BoxNode *nodes = query->tree->nodes.items;
    const Aabb region = query->region;
    for (NodeRange leaf = query->leaf;;) {
        for (; leaf.first < leaf.end; leaf.first++) {
            if (aabb_overlap(&nodes[leaf.first].bounds, &region) && nodes[leaf.first].item) {
                query->leaf = (NodeRange){leaf.first + 1, leaf.end};
                return nodes[leaf.first].item;
            }
        }
        if (query->depth == 0) {
            query->leaf = leaf;
            return 0;
        }
        leaf = query->stack[--query->depth];
        if (leaf.end - leaf.first > MAX_LEAF_NODES) {
            uint32_t middle = leaf.first + (leaf.end - leaf.first) / 2;
            bool overlaps = aabb_overlap(&query->tree->subtrees.items[middle / NODES_PER_SUBTREE], &region);
            if (overlaps) {
                push_range(query, middle + 1, leaf.end);
                push_range(query, leaf.first, middle);
            }
            leaf = (NodeRange){middle, middle + overlaps};
        }
    }
}
