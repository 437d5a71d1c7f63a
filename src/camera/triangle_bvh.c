// Triangles are sorted along a Morton curve and halved evenly, so building takes linear time.
#include "camera/triangle_bvh.h"

#include "base/memory.h"

enum { LEAF_SIZE = 8, AXIS_BITS = 10, CELLS = 1 << AXIS_BITS };

static const Bounds NOTHING = {{{INFINITY, INFINITY, INFINITY}}, {{-INFINITY, -INFINITY, -INFINITY}}};

static vec3s corner_of(const Surface *surface, uint32_t triangle, uint32_t corner) {
    return vec3_load(surface->vertices[surface->indices[3 * (size_t)triangle + corner]]);
}

static uint32_t spread_bits(uint32_t x) {
    x = (x | x << 16) & 0x030000ff;
    x = (x | x << 8) & 0x0300f00f;
    x = (x | x << 4) & 0x030c30c3;
    return (x | x << 2) & 0x09249249;
}

// Each key is a triangle's place on the curve, above its number.
static void make_keys(const Surface *surface, uint64_t *keys, uint32_t count) {
    Bounds all = NOTHING;
    for (uint32_t i = 0; i < surface->vertex_count; i++) {
        all = bounds_join(all, (Bounds){vec3_load(surface->vertices[i]), vec3_load(surface->vertices[i])});
    }
    float scale = (CELLS - 1) / fmaxf(glms_vec3_max(glms_vec3_sub(all.high, all.low)), 1e-6f);
    for (uint32_t i = 0; i < count; i++) {
        vec3s sum =
            glms_vec3_add(glms_vec3_add(corner_of(surface, i, 0), corner_of(surface, i, 1)), corner_of(surface, i, 2));
        uint64_t code = 0;
        for (int axis = 0; axis < 3; axis++) {
            float cell = (sum.raw[axis] / 3 - all.low.raw[axis]) * scale;
            code |= spread_bits((uint32_t)glm_clamp(cell, 0, CELLS - 1)) << axis;
        }
        keys[i] = code << 32 | i;
    }
}

static void sort_by_digit(const uint64_t *from, uint64_t *to, uint32_t count, int digit) {
    uint32_t starts[CELLS + 1] = {0};
    int shift = 32 + digit * AXIS_BITS;
    for (uint32_t i = 0; i < count; i++) {
        starts[(from[i] >> shift) % CELLS + 1]++;
    }
    for (uint32_t i = 0; i < CELLS; i++) {
        starts[i + 1] += starts[i];
    }
    for (uint32_t i = 0; i < count; i++) {
        to[starts[(from[i] >> shift) % CELLS]++] = from[i];
    }
}

static void fit_nodes(const TriangleTree *tree, const Surface *surface) {
    Bounds *leaves = tree->nodes + tree->leaf_count;
    for (uint32_t i = 0; i < tree->leaf_count; i++) {
        leaves[i] = NOTHING;
    }
    for (uint32_t i = 0; i < tree->triangle_count; i++) {
        for (uint32_t corner = 0; corner < 3; corner++) {
            vec3s point = corner_of(surface, tree->order[i], corner);
            leaves[i / LEAF_SIZE] = bounds_join(leaves[i / LEAF_SIZE], (Bounds){point, point});
        }
    }
    for (size_t node = tree->leaf_count - 1; node > 0; node--) {
        tree->nodes[node] = bounds_join(tree->nodes[2 * node], tree->nodes[2 * node + 1]);
    }
}

bool triangle_tree_build(TriangleTree *tree, const Surface *surface) {
    uint32_t count = surface->index_count / 3, leaves = 1;
    while (leaves < divide_up(count, LEAF_SIZE)) {
        leaves *= 2;
    }
    *tree = (TriangleTree){count, leaves, NEW(uint32_t, count), NEW(Bounds, 2 * (size_t)leaves)};
    uint64_t *keys = NEW(uint64_t, 2 * (size_t)count);
    if (!keys || !tree->order || !tree->nodes) {
        free(keys);
        triangle_tree_free(tree);
        return false;
    }
    uint64_t *sorted = keys + count;
    make_keys(surface, keys, count);
    sort_by_digit(keys, sorted, count, 0);
    sort_by_digit(sorted, keys, count, 1);
    sort_by_digit(keys, sorted, count, 2);
    for (uint32_t i = 0; i < count; i++) {
        tree->order[i] = (uint32_t)sorted[i];
    }
    free(keys);
    fit_nodes(tree, surface);
    return true;
}

void triangle_tree_free(TriangleTree *tree) {
    free(tree->order);
    free(tree->nodes);
    *tree = (TriangleTree){0};
}

static bool may_touch(const Bounds *bounds, const Sweep *sweep) {
    float enters = 0, leaves = sweep->length;
    for (int axis = 0; axis < 3; axis++) {
        float low = bounds->low.raw[axis] - sweep->radius - sweep->origin.raw[axis];
        float high = bounds->high.raw[axis] + sweep->radius - sweep->origin.raw[axis];
        float speed = sweep->direction.raw[axis];
        if (speed != 0) {
            enters = glm_max(enters, (speed > 0 ? low : high) / speed);
            leaves = glm_min(leaves, (speed > 0 ? high : low) / speed);
        } else if (low > 0 || high < 0) {
            return false;
        }
    }
    return enters <= leaves;
}

void triangle_tree_search(const TriangleTree *tree, const Surface *surface, Sweep *sweep, TriangleVisitor *visit) {
    uint32_t waiting[32] = {1}, count = 1;
    while (count) {
        uint32_t node = waiting[--count];
        if (!may_touch(&tree->nodes[node], sweep)) {
            continue;
        }
        if (node < tree->leaf_count) {
            waiting[count++] = 2 * node + 1;
            waiting[count++] = 2 * node;
            continue;
        }
        uint32_t first = (node - tree->leaf_count) * LEAF_SIZE;
        for (uint32_t i = first; i < MIN(first + LEAF_SIZE, tree->triangle_count); i++) {
            uint32_t triangle = tree->order[i];
            visit((vec3s[]){corner_of(surface, triangle, 0), corner_of(surface, triangle, 1),
                            corner_of(surface, triangle, 2)},
                  sweep);
        }
    }
}
