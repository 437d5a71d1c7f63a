// The broad phase. A pair exists exactly while its fat AABBs overlap, so it is new if they overlap now and did not at
// the last search. That needs no hash table of known pairs.
#pragma once

#include "kernels/compute/lanes.cl"
#include "kernels/physics/collision/bvh_traverse.cl"
#include "kernels/physics/collision/mesh_group.cl"
#include "kernels/physics/collision/pair_filter.cl"
#include "kernels/physics/graph.cl"
#include "kernels/physics/joint/joint.h"
#include "kernels/physics/list_batch.cl"
#include "kernels/physics/sensor_links.cl"

INLINE uint leaf_proxy(const global BvhNode *nodes, uint leaf) {
    return nodes[leaf / 8].children[leaf % 8] & ~BVH_LEAF;
}

// As a ListBatch, for append_new_pair.
typedef struct NewPairs {
    uint count;
    uint2 entries[LIST_BATCH_SIZE];
} NewPairs;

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
    NewPairs *batch;
} PairSearch;

INLINE void flush_new_pairs(const PairSearch *search) {
    global Tick *tick = search->tick;
    NewPairs *batch = search->batch;
    uint first = batch->count ? atomic_add(&tick->found_count, batch->count) : 0;
    if (first + batch->count > tick->pair_room) {
        tick->halt = HALT_FOR_PAIRS;
    } else {
        for (uint i = 0; i < LIST_BATCH_SIZE && i < batch->count; i++) {
            search->found[first + i] = batch->entries[i];
        }
    }
    batch->count = 0;
}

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
    search->batch->entries[search->batch->count++ % LIST_BATCH_SIZE] = (uint2)(proxy, other);
    if (search->batch->count == LIST_BATCH_SIZE) {
        flush_new_pairs(search);
    }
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

// Neighbouring proxies that query together, with a bit for each lane in each set.
typedef struct Packet {
    Fields now, before;
    Real size, size_before;
    Indices proxies, neighbours;
    uint wanted, moved;
    // Fine triangles.
    uint mesh;            // the shape of the last triangle
    uint solid, collides; // with that mesh: neither is a sensor; and they should also collide
    uint stirred;         // either has moved
    uint found, changed;
} Packet;

INLINE void turn_to_mesh(const PairSearch *search, Packet *packet, uint index) {
    if (packet->mesh == index) {
        return;
    }
    const global Shape *mesh = search->shapes + index;
    packet->mesh = index, packet->solid = packet->collides = 0;
    packet->stirred = search->moved[mesh->first_proxy + 1] ? ~0U : packet->moved;
    for (uint bits = packet->wanted; bits; bits &= bits - 1) {
        const global Shape *shape = search->shapes + search->proxies[packet->proxies.lane[lowest_bit(bits)]].shape;
        packet->solid |= (shape->flags | mesh->flags) & SHAPE_SENSOR ? 0 : bits & -bits;
        packet->collides |= should_collide(shape, mesh, search->masses) ? packet->solid & bits & -bits : 0;
    }
}

// The lanes that must look at a node's child. One fine triangle is enough to tell that a lane needs a group, so it
// skips the others by whole subtrees.
INLINE uint lanes_entering(const PairSearch *search, Packet *packet, const global BvhNode *node, uint child) {
    Mask overlaps = ~(Mask)0;
    float longest = 0;
    UNROLL for (int axis = 0; axis < DIMENSIONS; axis++) {
        float low = node->low[axis][child], high = node->high[axis][child];
        overlaps &=
            (FIELD_AT(packet->now, Proxy, low, axis) <= high) & (FIELD_AT(packet->now, Proxy, high, axis) >= low);
        longest = max(longest, high - low);
    }
    uint bits = lane_bits(overlaps) & packet->wanted, mesh = DIMENSIONS == 3 ? node->meshes[child] : 0;
    if (mesh && bits) {
        turn_to_mesh(search, packet, mesh);
        uint fine = bits & packet->solid & lane_bits(longest < FINE_FRACTION * packet->size);
        if (node->children[child] & BVH_LEAF) {
            packet->found |= fine & packet->collides, packet->changed |= fine & packet->collides & packet->stirred;
            return bits & ~fine;
        }
        bits &= ~(fine & (~packet->collides | packet->changed | (packet->found & ~packet->stirred)));
    }
    return bits;
}

// The lanes that overlapped a proxy at the last search, and so have a pair with it unless it was a fine triangle.
INLINE uint lanes_paired(const PairSearch *search, const Packet *packet, uint other, bool is_triangle) {
    uint fine =
        is_triangle
            ? packet->solid & lane_bits(longest_side(search->searched + other) < FINE_FRACTION * packet->size_before)
            : 0;
    return lane_bits(lanes_overlap(packet->before, search->searched + other)) & ~fine;
}

// Returns whether the search may go on.
INLINE bool consider_lanes(const PairSearch *search, Packet *packet, uint other, uint lanes) {
    for (uint bits = lanes; bits; bits &= bits - 1) {
        uint lane = lowest_bit(bits);
        if (!consider_pair(search, packet->proxies.lane[lane], other, &packet->neighbours.lane[lane])) {
            return false;
        }
    }
    return true;
}

// A CPU waits on memory here, so it asks for the rows of many proxies before it reads any.
#define PROXIES_AHEAD (ON_CPU ? 64 : 1)

// Each entry is a proxy that is not a triangle, and the lanes that overlap it.
INLINE bool meet_proxies(const PairSearch *search, Packet *packet, uint2 *met, uint count) {
    uint kept = 0;
    for (uint i = 0; i < count; i++) {
        met[kept] = (uint2)(met[i].x, met[i].y & ~lanes_paired(search, packet, met[i].x, false));
        kept += met[kept].y != 0;
    }
    for (uint i = 0; i < kept; i++) {
        fetch_range(&search->shapes[search->proxies[met[i].x].shape].body, 128);
    }
    for (uint i = 0; i < kept; i++) {
        if (!consider_lanes(search, packet, met[i].x, met[i].y)) {
            return false;
        }
    }
    return true;
}

// One BVH traversal for the lanes that have a bit in `wanted`. `all` encloses their AABBs. Returns whether the search
// may go on.
INLINE bool query_packet(const PairSearch *search, Aabb all, const Indices *proxies, uint wanted, uint moved) {
    Packet packet = {gather(search->proxies, proxies->all), gather(search->searched, proxies->all), .proxies = *proxies,
                     .wanted = wanted, .moved = moved};
    packet.size = longest_sides(packet.now), packet.size_before = longest_sides(packet.before);
    uint stack[BVH_STACK], top = needs_static_tree(search, proxies, wanted) ? 2 : 1;
    stack[0] = TREE_MOVING, stack[1] = TREE_STATIC;
    uint2 met[PROXIES_AHEAD];
    uint met_count = 0;
    while (top > 0) {
        const global BvhNode *node = search->nodes + stack[--top];
        for (uint hits = children_overlapping(node, all); hits; hits &= hits - 1) {
            uint child = lowest_bit(hits), entry = node->children[child];
            uint lanes = lanes_entering(search, &packet, node, child);
            uint other = entry & ~BVH_LEAF;
            if (!(entry & BVH_LEAF)) {
                fetch_range(search->nodes + entry, sizeof(BvhNode));
                stack[top] = entry, top += lanes != 0;
            } else if (DIMENSIONS == 3 && node->meshes[child]) {
                if (lanes &&
                    !consider_lanes(search, &packet, other, lanes & ~lanes_paired(search, &packet, other, true))) {
                    return false;
                }
            } else {
                fetch_early(search->searched + other);
                met[met_count] = (uint2)(other, lanes), met_count += lanes != 0;
                if (met_count == PROXIES_AHEAD && !meet_proxies(search, &packet, met, PROXIES_AHEAD)) {
                    return false;
                }
                met_count %= PROXIES_AHEAD;
            }
        }
    }
    if (!meet_proxies(search, &packet, met, met_count)) {
        return false;
    }
    for (uint bits = packet.found; bits; bits &= bits - 1) {
        uint proxy = proxies->lane[lowest_bit(bits)];
        require_group(search->tick, search->found, search->mesh_groups + search->proxies[proxy].shape, search->pairs,
                      search->dormant, proxy, packet.changed & bits & -bits);
    }
    return true;
}

// When only awake bodies' proxies can have moved, and they are few, this gives their lane groups of leaves the `stamp`.
// The search then skips the other groups. A stamp of 0 has it look at all.
KERNEL stamp_moved_leaves(const global Tick *tick, uint stamp, const global uint *awake, const global Mass *masses,
                          const global Shape *shapes, const global uint *moved, const global uint *leaf_of,
                          global uint *leaf_stamps) {
    FOR_EACH (i, tick->awake_count) {
        for (uint shape = masses[awake[i + 1]].first_shape; shape; shape = shapes[shape].next) {
            uint proxy = shapes[shape].first_proxy;
            if (moved[proxy]) {
                atomic_xchg(leaf_stamps + (leaf_of[proxy] - tick->moving_leaves.first) / LANES, stamp);
            }
        }
    }
}

// Neighbouring leaves query as a packet while their joint AABB is at most this many times as long as the first one's.
#define MAX_PACKET_SPREAD 5.0f

// Queries the BVH with each moved proxy, and lists the new overlaps. It can run out of room and be run again, so it
// changes nothing that lasts.
KERNEL find_pairs(global Tick *tick, const global BvhNode *nodes, const global Proxy *proxies,
                  const global Proxy *searched, const global uint *moved, const global Shape *shapes,
                  const global Mass *masses, const global uint *leaf_of, global uint2 *found,
                  const global MeshGroup *mesh_groups, global Pair *pairs, global uint *dormant, uint crowding_limit,
                  uint stamp, const global uint *leaf_stamps) {
    NewPairs batch;
    batch.count = 0;
    PairSearch search = {tick,   nodes, proxies,     searched, moved,   leaf_of,        shapes,
                         masses, found, mesh_groups, pairs,    dormant, crowding_limit, &batch};
    FOR_EACH (group, tick->any_moved ? divide_up(tick->moving_leaves.count, LANES) : 0) {
        if (stamp && leaf_stamps[group] != stamp) {
            continue;
        }
        Indices packet;
        FOR_EACH_LANE (lane) {
            uint place = group * LANES + lane, leaf = tick->moving_leaves.first + place;
            packet.lane[lane] = place < tick->moving_leaves.count ? leaf_proxy(nodes, leaf) : 0;
        }
        // The next leaves' rows, which the same work-item takes on a CPU.
        for (uint lane = 0; ON_CPU && lane < LANES && (group + 1) * LANES + lane < tick->moving_leaves.count; lane++) {
            fetch_early(proxies + leaf_proxy(nodes, tick->moving_leaves.first + (group + 1) * LANES + lane));
        }
        Index changes = gather_index(moved, packet.all);
        Mask queries = (packet.all != 0) & ((changes | tick->query_all) != 0);
        if (!any_lane(queries)) {
            continue;
        }
        Index leaves = tick->moving_leaves.first + group * LANES + LANE_NUMBERS;
        uint waiting = lane_bits(queries & (gather_index(leaf_of, packet.all) == leaves));
        for (uint bits = ON_CPU ? waiting : 0; bits; bits &= bits - 1) {
            fetch_early(searched + packet.lane[lowest_bit(bits)]);
            fetch_range(&shapes[proxies[packet.lane[lowest_bit(bits)]].shape].body, 128);
        }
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
            if (!query_packet(&search, all, &packet, wanted, lane_bits(changes != 0))) {
                return;
            }
            waiting &= ~wanted;
        }
    }
    flush_new_pairs(&search);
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
                 (either & SHAPE_SENSOR            ? PAIR_SENSOR
                  : either & SHAPE_KINEMATIC_PROXY ? PAIR_KINEMATIC_PROXY
                                                   : 0) |
                 (either & SHAPE_WATER ? PAIR_WATER : 0) | (either & SHAPE_REPORTS ? PAIR_REPORTS | PAIR_TO_REPORT : 0);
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
KERNEL add_pairs(const global Tick *tick, uint leaf_count, uint unsearched_count, const global uint *unsearched,
                 const global BvhNode *nodes, const global uint *leaf_of, const global uint2 *found,
                 const global uint *free_slots, const global Proxy *proxies, const global Shape *shapes,
                 const global Mass *masses, const global Pose *poses, global Joint *joints, global Pair *pairs,
                 global Proxy *searched, global uint *moved, global uint *dormant, global SensorLinks *sensor_links,
                 uint stamp, const global uint *leaf_stamps) {
    if (tick->halt) {
        return;
    }
    FOR_EACH (i, tick->found_count) {
        uint slot = i < tick->free_count ? free_slots[tick->free_count - 1 - i] : tick->pair_end + i - tick->free_count;
        global uint *is_dormant = dormant + slot / (PAIR_RUN(LANES) * LANES);
        if (!ON_CPU || *is_dormant) { // cores would fight over the line
            *is_dormant = 0;
        }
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
        if (tick->reports & SHAPE_SENSOR) {
            link_sensor_pair(sensor_links, pairs + slot, slot);
        }
    }
    FOR_EACH (i, unsearched_count) {
        mark_searched(unsearched[i], proxies, searched, moved);
    }
    FOR_EACH (group, divide_up(leaf_count, LANES)) {
        uint end = stamp && leaf_stamps[group] != stamp ? 0 : min(leaf_count, (group + 1) * LANES);
        for (uint i = group * LANES; i < end; i++) {
            // An emptied leaf still names its proxy, whose index may be in use elsewhere.
            uint leaf = tick->moving_leaves.first + i, proxy = leaf_proxy(nodes, leaf);
            if (leaf_of[proxy] == leaf) {
                mark_searched(proxy, proxies, searched, moved);
            }
        }
    }
}
