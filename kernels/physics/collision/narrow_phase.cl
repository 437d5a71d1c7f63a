// The narrow phase: lanes decide which pairs have moved enough to matter, and only those are collided again.
#pragma once

#include "kernels/physics/collision/manifold.cl"
#include "kernels/physics/event.h"
#include "kernels/physics/graph.cl"

typedef struct Narrow {
    global Tick *tick;
    global Pair *pairs;
    global Pose *built_at;
    global StoredManifold *manifolds;
    global BodyNode *graph;
    const global Proxy *proxies;
    const global Shape *shapes;
    const global float4 *geometry;
    const global Pose *poses;
    const global Motion *motions;
    const global ulong *muted; // sorted; the higher body is in the top half
    global AppendBufferHeader *notices;
} Narrow;

INLINE Collider collider_of(const Narrow *narrow, uint proxy, uint body) {
    const global Shape *shape = narrow->shapes + narrow->proxies[proxy].shape;
    Collider side = {shape, narrow->poses + body, narrow->motions + body,
                     convex_of(shape, narrow->geometry, narrow->proxies[proxy].piece)};
    return side;
}

INLINE bool is_muted(const Narrow *narrow, const global Pair *pair) {
    ulong key = upsample(max(pair->body_a, pair->body_b), min(pair->body_a, pair->body_b));
    uint low = 0;
    for (uint high = narrow->tick->muted_count; low < high;) {
        uint middle = (low + high) / 2;
        low = narrow->muted[middle] < key ? middle + 1 : low;
        high = narrow->muted[middle] < key ? high : middle;
    }
    return pair->flags & PAIR_SENSOR || (low < narrow->tick->muted_count && narrow->muted[low] == key);
}

// Returns whether the constraint graph changed.
OUTLINE bool refresh_pair(const Narrow *narrow, uint slot) {
    global Pair *pair = narrow->pairs + slot;
    uint old_count = pair->point_count, old_class = class_of(pair);
    if (pair->flags & PAIR_STALE) {
        pair->flags = (pair->flags & ~(PAIR_STALE | PAIR_MUTED)) | (is_muted(narrow, pair) ? PAIR_MUTED : 0);
    }
    Collider a = collider_of(narrow, pair->proxy_a, pair->body_a), b = collider_of(narrow, pair->proxy_b, pair->body_b);
    // A puppet cannot yield, so it would hold down what it stands on. That can change without either moving.
    bool is_puppet = a.shape->flags & SHAPE_KINEMATIC_PROXY,
         is_underfoot = is_puppet && narrow->graph[pair->body_a].island == pair->body_b;
    if (pair->joint || pair->flags & PAIR_MUTED || is_underfoot) {
        pair->point_count = pair->joint != 0;
    } else {
        pair->point_count = build_manifold(narrow->manifolds + slot, narrow->built_at + slot, old_count, a, b,
                                           !(pair->flags & PAIR_BOTH_DYNAMIC), narrow->tick);
    }
    if (is_puppet) {
        narrow->built_at[slot].reach = 0;
    }
    if (pair->point_count == 0) {
        release_colour(pair, narrow->graph);
    }
    if ((pair->point_count || a.shape->flags & SHAPE_WATER) &&
        (narrow->graph[pair->body_a].activity == BODY_ASLEEP || narrow->graph[pair->body_b].activity == BODY_ASLEEP)) {
        wake_island(narrow->graph, pair->body_a);
        wake_island(narrow->graph, pair->body_b);
        narrow->tick->bodies_to_list = narrow->tick->body_count;
    }
    return class_of(pair) != old_class || (pair->joint && !old_count);
}

INLINE bool remove_pair(const Narrow *narrow, uint slot, global uint *free_slots) {
    global Tick *tick = narrow->tick;
    const global Pair *pair = narrow->pairs + slot;
    bool was_constraint = pair->point_count > 0;
    if (pair->flags & PAIR_TOUCHING) {
        *APPEND_BUFFER_TAKE(DeviceEvent, narrow->notices) =
            (DeviceEvent){.kind = DEVICE_EVENT_END, .body_a = pair->body_a, .body_b = pair->body_b};
    }
    release_colour(narrow->pairs + slot, narrow->graph);
    Pair none = {0};
    narrow->pairs[slot] = none;
    free_slots[sub_sat(tick->free_count, tick->found_count) + atomic_inc(&tick->removed_count)] = slot;
    return was_constraint;
}

INLINE Mask proxies_apart(const global Proxy *proxies, Index a, Index b) {
    Fields first = gather(proxies, a), second = gather(proxies, b);
    Mask apart = 0;
    UNROLL for (int axis = 0; axis < DIMENSIONS; axis++) {
        apart |= (first.at[axis] > second.at[4 + axis]) | (second.at[axis] > first.at[4 + axis]);
    }
    return apart;
}

// Whether the drift so far, and the motion to come in this tick, are more than the manifold allows.
INLINE Mask has_drifted(const Narrow *narrow, Index slot, Index a, Index b) {
    Fields built_at = gather(narrow->built_at, slot);
    Fields pose_a = gather(narrow->poses, a), pose_b = gather(narrow->poses, b);
    Twist drift = drift_since(built_at, pose_a, pose_b);
    Fields motion_a = gather(narrow->motions, a), motion_b = gather(narrow->motions, b);
    Real speed = linear_length(linear_add(linear_at(motion_b, 0), linear_at(motion_a, 0), -1.0f)) +
                 angular_length(angular_of(vec_at(motion_a, 4))) * pose_a.at[3] +
                 angular_length(angular_of(vec_at(motion_b, 4))) * pose_b.at[3];
    Real moved = linear_length(drift.linear) + angular_length(drift.angular) * pose_b.at[3];
    return moved + speed * narrow->tick->duration >= built_at.at[3];
}

INLINE Mask is_awake(const global BodyNode *graph, Index body) {
    return gather_index(&graph->activity, body * (uint)(sizeof(BodyNode) / sizeof(uint))) == BODY_AWAKE;
}

enum { KEEP, REFRESH, REMOVE };

INLINE Index actions_for(const Narrow *narrow, uint block, bool *is_dormant) {
    const global Tick *tick = narrow->tick;
    Index slot = block * LANES + LANE_NUMBERS;
    fetch_range(narrow->pairs + (block + PAIR_RUN(LANES)) * LANES, LANES * sizeof(Pair));
    Fields pair = gather(narrow->pairs, slot);
    Index a = as_index(pair.at[2]), b = as_index(pair.at[3]), flags = as_index(pair.at[4]);
    Mask stale = (flags & PAIR_STALE) != 0, moving = is_awake(narrow->graph, b);
    if (any_lane(!moving)) {
        moving |= is_awake(narrow->graph, a);
    }
    bool is_lively = any_lane(stale | moving);
    *is_dormant &= !is_lively;
    if (!is_lively && !tick->review_pairs) {
        return KEEP;
    }
    fetch_range(narrow->built_at + (block + PAIR_RUN(LANES)) * LANES, LANES * sizeof(Pose));
    Mask is_contact = (b != 0) & (as_index(pair.at[7]) == 0), ended = (flags & PAIR_DOOMED) != 0;
    if (tick->any_moved || tick->review_pairs) {
        ended |= is_contact & proxies_apart(narrow->proxies, as_index(pair.at[0]), as_index(pair.at[1]));
    }
    stale |= moving & is_contact & ((flags & PAIR_MUTED) == 0) & has_drifted(narrow, slot, a, b);
    return ended ? (Index)REMOVE : stale ? (Index)REFRESH : (Index)KEEP;
}

INLINE void fetch_for_refresh(const Narrow *narrow, uint slot) {
    const global Pair *pair = narrow->pairs + slot;
    UNROLL for (int side = 0; side < 2; side++) {
        const global Shape *shape = narrow->shapes + narrow->proxies[side ? pair->proxy_b : pair->proxy_a].shape;
        fetch_early(shape);
        fetch_early(&shape->friction);
    }
    fetch_manifold(narrow->manifolds + slot);
}

// A core sorts out a run of pairs before it collides any, so that what they need is on its way meanwhile.
KERNEL update_pairs(global Tick *tick, uint look_at_all, global Pair *pairs, global Pose *built_at,
                    global StoredManifold *manifolds, global BodyNode *graph, const global Proxy *proxies,
                    const global Shape *shapes, const global float4 *geometry, const global Pose *poses,
                    const global Motion *motions, const global ulong *muted, global AppendBufferHeader *notices,
                    global uint *free_slots, global uint *dormant) {
    Narrow narrow = {tick,   pairs,    built_at, manifolds, graph, proxies,
                     shapes, geometry, poses,    motions,   muted, notices};
    uint blocks = tick->halt ? 0 : divide_up(pair_end(tick), LANES);
    bool changed = false;
    FOR_EACH (run, divide_up(blocks, PAIR_RUN(LANES))) {
        if (!look_at_all && dormant[run]) {
            continue;
        }
        bool is_dormant = true;
        uint stale[PAIR_RUN(LANES) * LANES], stale_count = 0;
        for (uint block = run * PAIR_RUN(LANES); block < min(blocks, (run + 1) * PAIR_RUN(LANES)); block++) {
            Index action = actions_for(&narrow, block, &is_dormant);
            for (uint bits = lane_bits(action == REFRESH); bits; bits &= bits - 1) {
                stale[stale_count] = block * LANES + lowest_bit(bits);
                fetch_for_refresh(&narrow, stale[stale_count++]);
            }
            for (uint bits = lane_bits(action == REMOVE); bits; bits &= bits - 1) {
                changed |= remove_pair(&narrow, block * LANES + lowest_bit(bits), free_slots);
            }
        }
        dormant[run] = is_dormant;
        for (uint i = 0; i < stale_count; i++) {
            changed |= refresh_pair(&narrow, stale[i]);
        }
    }
    if (changed) {
        tick->graph_changed = 1;
    }
}
