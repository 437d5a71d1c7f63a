// Triangles are sorted along a Morton curve and split evenly into a complete binary tree, so a build takes linear time.
#include "camera/triangle_bvh.h"

#include "base/memory.h"
#include "base/radix_sort.h"

enum { LEAF_SIZE = 8, AXIS_BITS = 10, CELLS = 1 << AXIS_BITS };

static const Bounds EMPTY_BOUNDS = {{{INFINITY, INFINITY, INFINITY}}, {{-INFINITY, -INFINITY, -INFINITY}}};

static vec3s corner_of(const Surface *surface, uint32_t triangle, uint32_t corner) {
    return vec3_load(surface->vertices[surface->indices[3 * (size_t)triangle + corner]]);
}

static uint32_t spread_bits(uint32_t x) {
    x = (x | x << 16) & 0x030000ff;
    x = (x | x << 8) & 0x0300f00f;
    x = (x | x << 4) & 0x030c30c3;
    return (x | x << 2) & 0x09249249;
}

// Each key is a triangle's Morton code in the high half, and its index in the low.
static void make_keys(const Surface *surface, uint64_t *keys, uint32_t count) {
    Bounds all = EMPTY_BOUNDS;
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

static void fit_nodes(const TriangleBvh *bvh, const Surface *surface) {
    Bounds *leaves = bvh->nodes + bvh->leaf_count;
    for (uint32_t i = 0; i < bvh->leaf_count; i++) {
        leaves[i] = EMPTY_BOUNDS;
    }
    for (uint32_t i = 0; i < bvh->triangle_count; i++) {
        for (uint32_t corner = 0; corner < 3; corner++) {
            vec3s point = corner_of(surface, bvh->order[i], corner);
            leaves[i / LEAF_SIZE] = bounds_join(leaves[i / LEAF_SIZE], (Bounds){point, point});
        }
    }
    for (size_t node = bvh->leaf_count - 1; node > 0; node--) {
        bvh->nodes[node] = bounds_join(bvh->nodes[2 * node], bvh->nodes[2 * node + 1]);
    }
}

bool triangle_bvh_build(TriangleBvh *bvh, const Surface *surface) {
    uint32_t count = surface->index_count / 3, leaves = 1;
    while (leaves < divide_up(count, LEAF_SIZE)) {
        leaves *= 2;
    }
    *bvh = (TriangleBvh){count, leaves, NEW(uint32_t, count), NEW(Bounds, 2 * (size_t)leaves)};
    uint64_t *keys = NEW(uint64_t, 2 * (size_t)count);
    if (!keys || !bvh->order || !bvh->nodes) {
        free(keys);
        triangle_bvh_free(bvh);
        return false;
    }
    make_keys(surface, keys, count);
    radix_sort(keys, keys + count, count);
    for (uint32_t i = 0; i < count; i++) {
        bvh->order[i] = (uint32_t)keys[i];
    }
    free(keys);
    fit_nodes(bvh, surface);
    return true;
}

void triangle_bvh_free(TriangleBvh *bvh) {
    free(bvh->order);
    free(bvh->nodes);
    *bvh = (TriangleBvh){0};
}

// Slab test against the AABB, grown by the cast's radius.
static bool may_touch(const Bounds *bounds, const SphereCast *cast) {
    float enters = 0, leaves = cast->length;
    for (int axis = 0; axis < 3; axis++) {
        float low = bounds->low.raw[axis] - cast->radius - cast->origin.raw[axis];
        float high = bounds->high.raw[axis] + cast->radius - cast->origin.raw[axis];
        float speed = cast->direction.raw[axis];
        if (speed != 0) {
            enters = glm_max(enters, (speed > 0 ? low : high) / speed);
            leaves = glm_min(leaves, (speed > 0 ? high : low) / speed);
        } else if (low > 0 || high < 0) {
            return false;
        }
    }
    return enters <= leaves;
}

void triangle_bvh_query(const TriangleBvh *bvh, const Surface *surface, SphereCast *cast, TriangleVisitor *visit) {
    uint32_t stack[32] = {1}, count = 1;
    while (count) {
        uint32_t node = stack[--count];
        if (!may_touch(&bvh->nodes[node], cast)) {
            continue;
        }
        if (node < bvh->leaf_count) {
            stack[count++] = 2 * node + 1;
            stack[count++] = 2 * node;
            continue;
        }
        uint32_t first = (node - bvh->leaf_count) * LEAF_SIZE;
        for (uint32_t i = first; i < MIN(first + LEAF_SIZE, bvh->triangle_count); i++) {
            uint32_t triangle = bvh->order[i];
            visit((vec3s[]){corner_of(surface, triangle, 0), corner_of(surface, triangle, 1),
                            corner_of(surface, triangle, 2)},
                  cast);
        }
    }
}
