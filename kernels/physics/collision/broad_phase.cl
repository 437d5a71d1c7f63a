// The broad phase. A pair exists exactly while its fat AABBs overlap, so it is new if they overlap now and did not at
// the last search. That needs no hash table of known pairs.
#pragma once

#include "kernels/compute/lanes.cl"
#include "kernels/physics/collision/bvh_traverse.cl"
#include "kernels/physics/collision/mesh_group.cl"
#include "kernels/physics/collision/pair_filter.cl"
#include "kernels/physics/graph.cl"
#include "kernels/physics/joint/joint.h"

INLINE uint leaf_proxy(const global BvhNode *nodes, uint leaf) {
    return nodes[leaf / 8].children[leaf % 8] & ~BVH_LEAF;
}

typedef struct PairSearch {
    global Tick *tick;
    const global BvhNode *nodes;
    const global Proxy *proxies, *searched;
    const global uint *moved, *leaf_of;
    const global Shape *shapes;
    const global Mass *masses;
    global uint2 *found;
    const global MeshGroup *mesh_groups;
    global Pair *pairs;
    global uint *dormant;
    uint crowding_limit;
} PairSearch;

INLINE Mask lanes_overlap(Fields packet, const global Proxy *other) {
    Mask overlaps = ~(Mask)0;
    UNROLL for (int axis = 0; axis < DIMENSIONS; axis++) {
        overlaps &= (FIELD_AT(packet, Proxy, low, axis) <= other->high[axis]) &
                    (FIELD_AT(packet, Proxy, high, axis) >= other->low[axis]);
    }
    return overlaps;
}

// If both proxies are querying in this tick, only the lower one adds the pair. Returns whether the search may go on.
INLINE bool consider_pair(const PairSearch *search, uint proxy, uint other, uint *neighbours) {
    global Tick *tick = search->tick;
    bool other_moves = search->leaf_of[other] >= tick->moving_leaves.first;
    if ((other_moves && other <= proxy && (search->moved[other] || tick->query_all)) ||
        !should_collide(search->shapes + search->proxies[proxy].shape, search->shapes + search->proxies[other].shape,
                        search->masses)) {
        return true;
    }
    append_new_pair(tick, search->found, (uint2)(proxy, other));
    *neighbours += other_moves;
    if (other_moves && *neighbours > FREE_NEIGHBOURS && atomic_inc(&tick->crowding) >= search->crowding_limit) {
        atomic_xchg(&tick->crowded_proxy, proxy);
        tick->halt = HALT_FOR_PAIRS;
        return false;
    }
    return true;
}

// Kinematic bodies, such as characters' proxies, pair with no static shape but a sensor, so they can skip that tree.
INLINE bool needs_static_tree(const PairSearch *search, const Indices *packet, uint wanted) {
    bool needed = search->tick->reports & SHAPE_SENSOR;
    for (uint bits = wanted; bits && !needed; bits &= bits - 1) {
        const global Shape *shape = search->shapes + search->proxies[packet->lane[lowest_bit(bits)]].shape;
        needed = shape->flags & SHAPE_SENSOR || search->masses[shape->body].inverse_mass > 0;
    }
    return needed;
}

// What a packet's lanes have found of fine triangles, with a bit for each lane.
typedef struct FineTriangles {
    uint mesh;            // the shape of the last triangle
    uint solid, collides; // with that mesh: neither is a sensor; and they should also collide
    uint found, changed;
} FineTriangles;

// Takes the lanes for which a triangle is fine out of those that overlap it, now and at the last search.
INLINE void take_fine_triangle(const PairSearch *search, const Indices *packet, uint wanted, Real size,
                               Real size_before, uint triangle, uint *overlaps, uint *overlapped, FineTriangles *fine) {
    const global Shape *mesh = search->shapes + search->proxies[triangle].shape;
    if (fine->mesh != search->proxies[triangle].shape) {
        fine->mesh = search->proxies[triangle].shape, fine->solid = fine->collides = 0;
        for (uint bits = wanted; bits; bits &= bits - 1) {
            const global Shape *shape = search->shapes + search->proxies[packet->lane[lowest_bit(bits)]].shape;
            fine->solid |= (shape->flags | mesh->flags) & SHAPE_SENSOR ? 0 : bits & -bits;
            fine->collides |= should_collide(shape, mesh, search->masses) ? fine->solid & bits & -bits : 0;
        }
    }
    uint now = *overlaps & fine->solid & lane_bits(longest_side(search->proxies + triangle) < FINE_FRACTION * size);
    uint before =
        *overlapped & fine->solid & lane_bits(longest_side(search->searched + triangle) < FINE_FRACTION * size_before);
    fine->found |= now & fine->collides;
    fine->changed |= now & fine->collides & (search->tick->query_all && search->moved[triangle] ? ~0U : ~before);
    *overlaps &= ~now, *overlapped &= ~before;
}

// One BVH traversal for the packet of lanes that have a bit in `wanted`. `all` encloses their AABBs. Returns
// whether the search may go on.
INLINE bool query_packet(const PairSearch *search, Aabb all, const Indices *packet, uint wanted) {
    Fields now = gather(search->proxies, packet->all), before = gather(search->searched, packet->all);
    Indices neighbours = {(Index)0};
    BvhQuery walk;
    bvh_begin(&walk, all, true);
    if (!needs_static_tree(search, packet, wanted)) {
        walk.stack[0] = walk.stack[--walk.top];
    }
    FineTriangles fine = {0};
    Real size = longest_sides(now), size_before = longest_sides(before);
    for (uint other; (other = bvh_next(&walk, search->nodes));) {
        uint overlaps = lane_bits(lanes_overlap(now, search->proxies + other)) & wanted;
        if (!overlaps) {
            continue;
        }
        uint overlapped = lane_bits(lanes_overlap(before, search->searched + other));
        if (can_be_fine(search->proxies + other)) {
            take_fine_triangle(search, packet, wanted, size, size_before, other, &overlaps, &overlapped, &fine);
        }
        for (uint bits = overlaps & ~overlapped; bits; bits &= bits - 1) {
            uint lane = lowest_bit(bits);
            if (!consider_pair(search, packet->lane[lane], other, &neighbours.lane[lane])) {
                return false;
            }
        }
    }
    for (uint bits = fine.found; bits; bits &= bits - 1) {
        uint proxy = packet->lane[lowest_bit(bits)];
        require_group(search->tick, search->found, search->mesh_groups + search->proxies[proxy].shape, search->pairs,
                      search->dormant, proxy, fine.changed & bits & -bits);
    }
    return true;
}

// Neighbouring leaves query as a packet while their joint AABB is at most this many times as long as the first one's.
#define MAX_PACKET_SPREAD 5.0f

// Queries the BVH with each moved proxy, and lists the new overlaps. It can run out of room and be run again, so it
// changes nothing that lasts.
KERNEL find_pairs(global Tick *tick, const global BvhNode *nodes, const global Proxy *proxies,
                  const global Proxy *searched, const global uint *moved, const global Shape *shapes,
                  const global Mass *masses, const global uint *leaf_of, global uint2 *found,
                  const global MeshGroup *mesh_groups, global Pair *pairs, global uint *dormant, uint crowding_limit) {
    PairSearch search = {tick,   nodes, proxies,     searched, moved,   leaf_of,       shapes,
                         masses, found, mesh_groups, pairs,    dormant, crowding_limit};
    FOR_EACH (group, tick->any_moved ? divide_up(tick->moving_leaves.count, LANES) : 0) {
        Indices packet;
        FOR_EACH_LANE (lane) {
            uint place = group * LANES + lane, leaf = tick->moving_leaves.first + place;
            packet.lane[lane] = place < tick->moving_leaves.count ? leaf_proxy(nodes, leaf) : 0;
        }
        Mask has_moved = (packet.all != 0) & ((gather_index(moved, packet.all) | tick->query_all) != 0);
        if (!any_lane(has_moved)) {
            continue;
        }
        Index leaves = tick->moving_leaves.first + group * LANES + LANE_NUMBERS;
        uint waiting = lane_bits(has_moved & (gather_index(leaf_of, packet.all) == leaves));
        while (waiting) {
            Aabb all = AABB_OF(proxies[packet.lane[lowest_bit(waiting)]]);
            float longest = MAX_PACKET_SPREAD * max_of(all.high - all.low);
            uint wanted = waiting & -waiting;
            for (uint bits = waiting & ~wanted; bits; bits &= bits - 1) {
                Aabb next = AABB_OF(proxies[packet.lane[lowest_bit(bits)]]);
                next = aabb(min(all.low, next.low), max(all.high, next.high));
                if (max_of(next.high - next.low) <= longest) {
                    all = next, wanted |= bits & -bits;
                }
            }
            if (!query_packet(&search, all, &packet, wanted)) {
                return;
            }
            waiting &= ~wanted;
        }
    }
}

// Lists the new overlaps of a few edited static proxies with the moving proxies that did not query. Each searches the
// moving tree in parts, so that one as large as a floor is still shared among work-items.
KERNEL find_static_pairs(global Tick *tick, uint unsearched_count, const global uint *unsearched, uint first_subtree,
                         uint subtree_count, const global BvhNode *nodes, const global Proxy *proxies,
                         const global Proxy *searched, const global uint *moved, const global Shape *shapes,
                         const global Mass *masses, global uint2 *found) {
    FOR_EACH (i, unsearched_count * subtree_count) {
        uint proxy = unsearched[i / subtree_count];
        Fields before = gather(searched, (Index)proxy);
        BvhQuery walk;
        bvh_begin(&walk, AABB_OF(proxies[proxy]), false);
        walk.stack[0] = first_subtree + i % subtree_count;
        for (uint other; (other = bvh_next(&walk, nodes));) {
            if (!moved[other] && !any_lane(lanes_overlap(before, searched + other)) &&
                should_collide(shapes + proxies[proxy].shape, shapes + proxies[other].shape, masses)) {
                append_new_pair(tick, found, (uint2)(proxy, other));
            }
        }
    }
}

INLINE Pair new_pair(uint2 ids, uint2 bodies, uint2 shape_flags, const global Mass *masses, const global Pose *poses) {
    bool first_dynamic = masses[bodies.x].inverse_mass > 0, second_dynamic = masses[bodies.y].inverse_mass > 0;
    uint either = shape_flags.x | shape_flags.y;
    if (either & SHAPE_SENSOR ? shape_flags.y & SHAPE_SENSOR
                              : !second_dynamic || (first_dynamic && poses[bodies.y].reach > poses[bodies.x].reach)) {
        ids = ids.yx, bodies = bodies.yx;
    }
    uint flags = PAIR_STALE | (first_dynamic && second_dynamic ? PAIR_BOTH_DYNAMIC : 0) |
                 (either & SHAPE_SENSOR ? PAIR_SENSOR : 0) |
                 (either & SHAPE_REPORTS ? PAIR_REPORTS | PAIR_TO_REPORT : 0);
    return (Pair){ids.x, ids.y, bodies.x, bodies.y, flags, 0, 0, 0};
}

INLINE void mark_searched(uint proxy, const global Proxy *proxies, global Proxy *searched, global uint *moved) {
    if (moved[proxy]) {
        searched[proxy] = proxies[proxy];
        moved[proxy] = PROXY_UNCHANGED;
    }
}

// Creates the listed pairs, and records the AABBs that were searched. A pair's slot varies from run to run, but no
// result depends on it: constraints are ordered by their bodies.
KERNEL add_pairs(const global Tick *tick, uint unsearched_count, const global uint *unsearched,
                 const global BvhNode *nodes, const global uint *leaf_of, const global uint2 *found,
                 const global uint *free_slots, const global Proxy *proxies, const global Shape *shapes,
                 const global Mass *masses, const global Pose *poses, global Joint *joints, global Pair *pairs,
                 global Proxy *searched, global uint *moved, global uint *dormant) {
    if (tick->halt) {
        return;
    }
    FOR_EACH (i, tick->found_count) {
        uint slot = i < tick->free_count ? free_slots[tick->free_count - 1 - i] : tick->pair_end + i - tick->free_count;
        dormant[slot / (PAIR_RUN(LANES) * LANES)] = 0;
        if (found[i].y >= GROUP_ENTRY) {
            pairs[slot] = new_group_pair(found[i], proxies, shapes);
            continue;
        }
        uint joint = found[i].y ? 0 : found[i].x; // see append_new_pair
        uint2 ids = found[i].x < found[i].y ? found[i] : found[i].yx, bodies, flags = 0;
        if (joint) {
            // A joint's pair names a proxy of each body, so that an edit to either body invalidates it.
            bodies = (uint2)(joints[joint].body_a, joints[joint].body_b);
            ids = (uint2)(shapes[masses[bodies.x].first_shape].first_proxy,
                          shapes[masses[bodies.y].first_shape].first_proxy);
            joints[joint].pair = slot;
        } else {
            const global Shape *first = shapes + proxies[ids.x].shape, *second = shapes + proxies[ids.y].shape;
            bodies = (uint2)(first->body, second->body), flags = (uint2)(first->flags, second->flags);
        }
        pairs[slot] = new_pair(ids, bodies, flags, masses, poses);
        pairs[slot].joint = joint;
    }
    FOR_EACH (i, unsearched_count) {
        mark_searched(unsearched[i], proxies, searched, moved);
    }
    FOR_EACH (i, tick->moving_leaves.count) {
        // An emptied leaf still names its proxy, whose index may be in use elsewhere.
        uint leaf = tick->moving_leaves.first + i, proxy = leaf_proxy(nodes, leaf);
        if (leaf_of[proxy] == leaf) {
            mark_searched(proxy, proxies, searched, moved);
        }
    }
}
