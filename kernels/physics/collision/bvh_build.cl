// Builds and refits the 8-wide BVHs bottom up, with the leaves sorted along a Hilbert curve. Any run of that curve is
// compact in space, so the build needs no splitting heuristic, and a refit is uniform work.
#pragma once

#include "kernels/physics/collision/bvh_traverse.cl"
#include "kernels/physics/tick.h"

#define KEY_BITS 20
#define CELLS_PER_METRE 32.0f

// John Skilling's transform from coordinates to a Hilbert index.
INLINE ulong hilbert_index(uint *axes) {
    for (uint bit = 1U << (KEY_BITS - 1); bit > 1; bit >>= 1) {
        UNROLL for (int i = 0; i < DIMENSIONS; i++) {
            uint exchanged = axes[i] & bit ? 0 : (axes[0] ^ axes[i]) & (bit - 1);
            axes[0] ^= axes[i] & bit ? bit - 1 : exchanged;
            axes[i] ^= exchanged;
        }
    }
    ulong gray = 0;
    for (int bit = KEY_BITS - 1; bit >= 0; bit--) {
        UNROLL for (int i = 0; i < DIMENSIONS; i++) {
            gray = gray << 1 | (axes[i] >> bit & 1);
        }
    }
    UNROLL for (int shift = 1; shift < 64; shift *= 2) {
        gray ^= gray >> shift;
    }
    return gray;
}

// Computes each proxy's sort key: its size class, then the Hilbert index of its centre.
KERNEL compute_hilbert_keys(uint count, const global uint *members, const global Proxy *proxies, global ulong *keys) {
    FOR_EACH (i, count) {
        Aabb b = AABB_OF(proxies[members[i]]);
        // Offset, so that the curve's coarsest splits miss the origin, where scenes are.
        float3 place = (b.low + b.high) * (0.5f * CELLS_PER_METRE) + (1 << KEY_BITS) / 3;
        uint3 cell = min(convert_uint3_sat(place), (uint3)((1U << KEY_BITS) - 1));
        uint axes[3] = {cell.x, cell.y, cell.z};
        // Large shapes get their own subtrees, or a floor would inflate every node above its small neighbours.
        float size = max_of(b.high - b.low);
        ulong size_class = (size > 8) + (size > 64) + (size > 512);
        keys[i] = size_class << 3 * KEY_BITS | hilbert_index(axes);
    }
}

// Writes the sorted proxies into a tree's leaves, and empties the spare leaves.
KERNEL fill_leaves(uint first_leaf, uint leaf_capacity, uint count, const global uint *members,
                   const global Proxy *proxies, global BvhNode *nodes, global uint *leaf_of) {
    FOR_EACH (i, leaf_capacity) {
        uint leaf = first_leaf + i, proxy = i < count ? members[i] : 0;
        nodes[leaf / 8].children[leaf % 8] = proxy | BVH_LEAF;
        nodes[leaf / 8].meshes[leaf % 8] = mesh_of_leaf(proxies + proxy);
        set_leaf(nodes, leaf, proxy ? AABB_OF(proxies[proxy]) : EMPTY_AABB);
        if (proxy) {
            leaf_of[proxy] = leaf;
        }
    }
}

INLINE float row_min(float8 row) {
    float4 four = min(row.lo, row.hi);
    return min(min(four.x, four.y), min(four.z, four.w));
}

INLINE Aabb node_aabb(const global BvhNode *node) {
    const global float8 *low = &NODE_ROW(node->low), *high = &NODE_ROW(node->high);
    return aabb((float3)(row_min(low[0]), row_min(low[1]), row_min(low[2])),
                -(float3)(row_min(-high[0]), row_min(-high[1]), row_min(-high[2])));
}

// See BvhNode. Only the static tree has meshes.
INLINE uint mesh_of_node(const global BvhNode *node, uint root) {
    uint mesh = DIMENSIONS == 3 && root == TREE_STATIC ? NO_INDEX : 0;
    for (int i = 0; i < 8 && mesh; i++) {
        mesh = mesh == NO_INDEX ? node->meshes[i] : node->meshes[i] == mesh || node->meshes[i] == NO_INDEX ? mesh : 0;
    }
    return mesh;
}

// Refits each level's parents, which are stored after it, or are the root. The barrier between levels works only within
// a work-group, so a larger grid must be given one level.
KERNEL refit_levels(const global Tick *tick, uint always, uint first_child, uint child_count, uint levels, uint root,
                    global BvhNode *nodes) {
    for (uint level = 0; level < levels; level++) {
        uint parent_count = divide_up(child_count, 8),
             first_parent = parent_count > 1 ? first_child + child_count : root;
        FOR_EACH (i, always || (!tick->halt && tick->moved_count) ? parent_count * 8 : 0) {
            uint place = first_parent * 8 + i;
            nodes[place / 8].children[place % 8] = first_child + i;
            nodes[place / 8].meshes[place % 8] =
                i < child_count ? mesh_of_node(nodes + first_child + i, root) : NO_INDEX;
            set_leaf(nodes, place, i < child_count ? node_aabb(nodes + first_child + i) : EMPTY_AABB);
        }
        first_child = first_parent, child_count = parent_count;
        barrier(CLK_GLOBAL_MEM_FENCE);
    }
}

// Refits the nodes above the edited proxies of one tree, whose leaves are in `node_count` nodes. It needs one
// work-group. Paths that meet write the same values.
KERNEL refit_paths(uint edit_count, const global ProxyEdit *proxy_edits, const global uint *leaf_of, uint first_node,
                   uint node_count, uint root, global BvhNode *nodes) {
    uint first_child = first_node, child_count = node_count;
    for (uint shift = 0; child_count > 0; shift += 3) {
        uint parent_count = divide_up(child_count, 8),
             first_parent = parent_count > 1 ? first_child + child_count : root;
        FOR_EACH (i, edit_count) {
            uint node = leaf_of[proxy_edits[i].proxy] / 8 - first_node;
            if (node < node_count) {
                const global BvhNode *child = nodes + first_child + (node >> shift);
                uint place = first_parent * 8 + (node >> shift);
                nodes[place / 8].meshes[place % 8] = mesh_of_node(child, root);
                set_leaf(nodes, place, node_aabb(child));
            }
        }
        first_child = first_parent, child_count = parent_count > 1 ? parent_count : 0;
        barrier(CLK_GLOBAL_MEM_FENCE);
    }
}
