// Mesh groups. A triangle that is small beside a moving shape gets no pair with it, since there could be thousands. The
// shape instead gets one group of pair slots for all such fine triangles, and mid_phase.cl fills them. A group exists
// while the shape's fat AABB overlaps a fine triangle. In 2D the number of segments grows only with the shape's width,
// so chains keep their pairs.
#pragma once

#include "kernels/compute/lanes.cl"
#include "kernels/physics/graph.cl"
#include "kernels/physics/shape/bounds.cl"

// A triangle is fine if the longest side of its AABB is less than this fraction of that of the shape's fat AABB.
#define FINE_FRACTION 0.75f

// In the list of new pairs, a group's slot is the shape's proxy, and this plus the slot's rank in its group.
#define GROUP_ENTRY 0x80000000U

INLINE float longest_side(const global Proxy *proxy) {
    return max_of(LOAD3(proxy->high) - LOAD3(proxy->low));
}

INLINE Real longest_sides(Fields proxies) {
    Real longest = 0;
    UNROLL for (int axis = 0; axis < 3; axis++) {
        longest = lane_max(longest, FIELD_AT(proxies, Proxy, high, axis) - FIELD_AT(proxies, Proxy, low, axis));
    }
    return longest;
}

INLINE uint group_flags(uint rank) {
    return PAIR_GROUPED | rank * PAIR_GROUP_RANK;
}

// A slot with no points names no triangle and no body a.
INLINE Pair new_group_pair(uint2 entry, const global Proxy *proxies, const global Shape *shapes) {
    return (Pair){.proxy_b = entry.x,
                  .body_b = shapes[proxies[entry.x].shape].body,
                  .flags = PAIR_STALE | group_flags(entry.y - GROUP_ENTRY)};
}

// The slot of this rank in a proxy's group, or 0. Links are never cleared, so each is checked against its pair.
INLINE uint group_slot(const global MeshGroup *group, const global Pair *pairs, uint proxy, uint rank) {
    const global Pair *pair = pairs + group->slots[rank];
    uint identity = PAIR_GROUPED | PAIR_TO_REMOVE | (GROUP_SLOTS - 1) * PAIR_GROUP_RANK;
    return pair->proxy_b == proxy && (pair->flags & identity) == group_flags(rank) ? group->slots[rank] : 0;
}

// Asks for the slots that a proxy's group lacks. If its triangles have changed, it is to be collided again.
OUTLINE void require_group(global Tick *tick, global uint2 *found, const global MeshGroup *group, global Pair *pairs,
                           global uint *dormant, uint proxy, bool has_changed) {
    for (uint rank = 0; rank < GROUP_SLOTS; rank++) {
        uint slot = group_slot(group, pairs, proxy, rank);
        if (!slot) {
            append_new_pair(tick, found, (uint2)(proxy, GROUP_ENTRY + rank));
        } else if (has_changed && rank == 0) {
            pairs[slot].flags |= PAIR_STALE;
            dormant[slot / (PAIR_RUN(LANES) * LANES)] = 0;
        }
    }
}

INLINE void link_group_slot(global MeshGroup *group, const global Pair *pair, uint slot) {
    group->slots[pair->flags / PAIR_GROUP_RANK % GROUP_SLOTS] = slot;
}

// Points each group at its pairs' slots, after they were sorted or loaded.
KERNEL relink_mesh_groups(uint pair_end, const global Pair *pairs, const global Proxy *proxies,
                          global MeshGroup *mesh_groups) {
    FOR_EACH (slot, pair_end) {
        const global Pair *pair = pairs + slot;
        uint shape = pair->flags & PAIR_GROUPED && !(pair->flags & PAIR_TO_REMOVE) ? proxies[pair->proxy_b].shape : 0;
        if (shape) {
            link_group_slot(mesh_groups + shape, pair, slot);
        }
    }
}
