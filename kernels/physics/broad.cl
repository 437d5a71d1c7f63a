// The broad phase. A pair exists exactly while its proxies overlap, so a pair is new if they overlap now and did not
// at the last search: no table of known pairs is needed.
#pragma once

#include "kernels/physics/graph.cl"
#include "kernels/physics/tree_walk.cl"

INLINE uint leaf_proxy(const global TreeNode *nodes, uint leaf) {
    return nodes[leaf / 8].children[leaf % 8] & ~TREE_LEAF;
}

// This is the one stage that can run out of room, so it writes nothing that lasts.
KERNEL find_pairs(global Tick *tick, const global TreeNode *nodes, const global Proxy *proxies,
                  const global Proxy *searched, const global uint *moved, const global Shape *shapes,
                  const global Mass *masses, const global uint *leaf_of, global uint2 *found) {
    FOR_EACH (i, tick->any_moved ? tick->moving_leaves.count : 0) {
        uint leaf = tick->moving_leaves.first + i, proxy = leaf_proxy(nodes, leaf);
        if (!proxy || !(moved[proxy] || tick->query_all) || leaf_of[proxy] != leaf) {
            continue;
        }
        Bounds before = BOUNDS_OF(searched[proxy]);
        uint body = shapes[proxies[proxy].shape].body;
        TreeWalk walk;
        walk_begin(&walk, BOUNDS_OF(proxies[proxy]), true);
        for (uint other; (other = walk_next(&walk, nodes));) {
            if (bounds_overlap(before, BOUNDS_OF(searched[other]))) {
                continue;
            }
            bool other_searches = leaf_of[other] >= tick->moving_leaves.first && (moved[other] || tick->query_all);
            uint other_body = shapes[proxies[other].shape].body;
            if ((other_searches && other < proxy) || other_body == body ||
                masses[body].inverse_mass + masses[other_body].inverse_mass == 0) {
                continue;
            }
            uint place = atomic_inc(&tick->found_count);
            if (place < tick->pair_room) {
                found[place] = (uint2)(proxy, other);
            } else {
                tick->halt = 1;
            }
        }
    }
}

INLINE Pair new_pair(uint2 found, const global Proxy *proxies, const global Shape *shapes, const global Mass *masses,
                     const global Pose *poses) {
    uint2 ids = found.x < found.y ? found : found.yx;
    uint2 bodies = (uint2)(shapes[proxies[ids.x].shape].body, shapes[proxies[ids.y].shape].body);
    bool first_dynamic = masses[bodies.x].inverse_mass > 0, second_dynamic = masses[bodies.y].inverse_mass > 0;
    if (!second_dynamic || (first_dynamic && poses[bodies.y].reach > poses[bodies.x].reach)) {
        ids = ids.yx, bodies = bodies.yx;
    }
    Pair pair = {ids.x, ids.y, bodies.x, bodies.y, PAIR_STALE, 0, 0, 0};
    pair.flags |= first_dynamic && second_dynamic ? PAIR_BOTH_DYNAMIC : 0;
    return pair;
}

// Which slot a pair gets varies from run to run. Nothing depends on it: constraints are ordered by their bodies.
KERNEL add_pairs(const global Tick *tick, uint proxy_count, const global uint2 *found, const global uint *free_slots,
                 const global Proxy *proxies, const global Shape *shapes, const global Mass *masses,
                 const global Pose *poses, global Pair *pairs, global Proxy *searched, global uint *moved) {
    if (tick->halt) {
        return;
    }
    FOR_EACH (i, tick->found_count) {
        uint slot = i < tick->free_count ? free_slots[tick->free_count - 1 - i] : tick->pair_end + i - tick->free_count;
        pairs[slot] = new_pair(found[i], proxies, shapes, masses, poses);
    }
    FOR_EACH (proxy, tick->any_moved ? proxy_count : 0) {
        if (moved[proxy]) {
            searched[proxy] = proxies[proxy];
            moved[proxy] = PROXY_SETTLED;
        }
    }
}
