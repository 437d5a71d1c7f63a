// The narrow phase. SIMD lanes find the pairs that have drifted from their manifolds, and only those are collided.
#pragma once

#include "kernels/physics/collision/manifold.cl"
#include "kernels/physics/collision/pair_filter.cl"
#include "kernels/physics/event.h"
#include "kernels/physics/graph.cl"

typedef struct NarrowPhase {
    global Tick *tick;
    global Pair *pairs;
    global Pose *built_at;
    global StoredManifold *manifolds;
    global BodyNode *graph;
    CollisionWorld world;
    const global ulong *filtered; // see PairFilter
    global AppendBufferHeader *device_events;
} NarrowPhase;

INLINE Collider collider_of(const NarrowPhase *narrow, uint proxy, uint body) {
    const global Shape *shape = narrow->world.shapes + narrow->world.proxies[proxy].shape;
    return (Collider){shape, narrow->world.poses + body, narrow->world.motions + body,
                      convex_of(shape, narrow->world.geometry, narrow->world.proxies[proxy].piece), proxy};
}

INLINE bool is_filtered(const NarrowPhase *narrow, const global Pair *pair) {
    PairFilter filter = {narrow->filtered, narrow->tick->filtered_count};
    return pair->flags & PAIR_SENSOR || bodies_filtered(filter, pair->body_a, pair->body_b);
}

// Rebuilds a pair's manifold, and wakes its bodies if they touch. Returns whether the constraint graph changed.
OUTLINE bool refresh_pair(const NarrowPhase *narrow, uint slot) {
    global Pair *pair = narrow->pairs + slot;
    uint old_count = pair->point_count, old_class = constraint_class(pair);
    if (pair->flags & PAIR_STALE) {
        pair->flags = (pair->flags & ~(PAIR_STALE | PAIR_FILTERED)) | (is_filtered(narrow, pair) ? PAIR_FILTERED : 0);
    }
    Collider a = collider_of(narrow, pair->proxy_a, pair->body_a), b = collider_of(narrow, pair->proxy_b, pair->body_b);
    // A kinematic proxy has infinite mass, so it gets no contact with its ground body, which it would pin down. The
    // ground body can change without either moving, so its manifolds are never reused.
    bool is_kinematic_proxy = a.shape->flags & SHAPE_KINEMATIC_PROXY,
         is_ground = is_kinematic_proxy && narrow->graph[pair->body_a].island == pair->body_b;
    if (pair->joint || pair->flags & PAIR_FILTERED || is_ground) {
        pair->point_count = pair->joint != 0;
    } else {
        pair->point_count = build_manifold(narrow->manifolds + slot, narrow->built_at + slot, old_count, a, b,
                                           !(pair->flags & PAIR_BOTH_DYNAMIC), narrow->tick, &narrow->world);
    }
    if (is_kinematic_proxy) {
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
    return constraint_class(pair) != old_class || (pair->joint && !old_count);
}

INLINE bool remove_pair(const NarrowPhase *narrow, uint slot, global uint *free_slots) {
    global Tick *tick = narrow->tick;
    const global Pair *pair = narrow->pairs + slot;
    bool was_constraint = pair->point_count > 0;
    if (pair->flags & PAIR_TOUCHING) {
        *APPEND_BUFFER_TAKE(DeviceEvent, narrow->device_events) =
            (DeviceEvent){.kind = DEVICE_EVENT_END, .body_a = pair->body_a, .body_b = pair->body_b};
    }
    release_colour(narrow->pairs + slot, narrow->graph);
    narrow->pairs[slot] = (Pair){0};
    free_slots[sub_sat(tick->free_count, tick->found_count) + atomic_inc(&tick->removed_count)] = slot;
    return was_constraint;
}

INLINE Mask proxies_apart(const global Proxy *proxies, Index a, Index b) {
    Fields first = gather(proxies, a), second = gather(proxies, b);
    Mask apart = 0;
    UNROLL for (int axis = 0; axis < DIMENSIONS; axis++) {
        apart |= (FIELD_AT(first, Proxy, low, axis) > FIELD_AT(second, Proxy, high, axis)) |
                 (FIELD_AT(second, Proxy, low, axis) > FIELD_AT(first, Proxy, high, axis));
    }
    return apart;
}

// Whether the drift so far, and the motion to come in this tick, are more than the manifold allows.
INLINE Mask has_drifted(const NarrowPhase *narrow, Index slot, Index a, Index b) {
    Fields built_at = gather(narrow->built_at, slot);
    Fields pose_a = gather(narrow->world.poses, a), pose_b = gather(narrow->world.poses, b);
    Twist drift = drift_since(built_at, pose_a, pose_b);
    Fields motion_a = gather(narrow->world.motions, a), motion_b = gather(narrow->world.motions, b);
    Real speed =
        linear_length(linear_sub(LINEAR_FIELD(motion_b, Motion, velocity), LINEAR_FIELD(motion_a, Motion, velocity))) +
        angular_length(ANGULAR_FIELD(motion_a, Motion, angular_velocity)) * FIELD(pose_a, Pose, reach) +
        angular_length(ANGULAR_FIELD(motion_b, Motion, angular_velocity)) * FIELD(pose_b, Pose, reach);
    Real moved = linear_length(drift.linear) + angular_length(drift.angular) * FIELD(pose_b, Pose, reach);
    return moved + speed * narrow->tick->duration >= FIELD(built_at, Pose, reach);
}

enum { KEEP, REFRESH, REMOVE };

// What to do with each pair of a lane group. Clears `is_dormant` if any is stale or has an awake body.
INLINE Index actions_for(const NarrowPhase *narrow, uint block, bool *is_dormant) {
    const global Tick *tick = narrow->tick;
    Index slot = block * LANES + LANE_NUMBERS;
    fetch_range(narrow->pairs + (block + PAIR_RUN(LANES)) * LANES, LANES * sizeof(Pair));
    Fields pair = gather(narrow->pairs, slot);
    Index a = INDEX_FIELD(pair, Pair, body_a), b = INDEX_FIELD(pair, Pair, body_b);
    Index flags = INDEX_FIELD(pair, Pair, flags);
    Mask stale = (flags & PAIR_STALE) != 0, moving = GATHER_FIELD(narrow->graph, activity, b) == BODY_AWAKE;
    if (any_lane(!moving)) {
        moving |= GATHER_FIELD(narrow->graph, activity, a) == BODY_AWAKE;
    }
    bool is_active = any_lane(stale | moving);
    *is_dormant &= !is_active;
    if (!is_active && !tick->review_pairs) {
        return KEEP;
    }
    fetch_range(narrow->built_at + (block + PAIR_RUN(LANES)) * LANES, LANES * sizeof(Pose));
    Mask is_contact = (b != 0) & (INDEX_FIELD(pair, Pair, joint) == 0), ended = (flags & PAIR_TO_REMOVE) != 0;
    if (tick->any_moved || tick->review_pairs) {
        ended |= is_contact & proxies_apart(narrow->world.proxies, INDEX_FIELD(pair, Pair, proxy_a),
                                            INDEX_FIELD(pair, Pair, proxy_b));
    }
    stale |= moving & is_contact & ((flags & PAIR_FILTERED) == 0) & has_drifted(narrow, slot, a, b);
    return ended ? (Index)REMOVE : stale ? (Index)REFRESH : (Index)KEEP;
}

INLINE void prefetch_for_refresh(const NarrowPhase *narrow, uint slot) {
    const global Pair *pair = narrow->pairs + slot;
    UNROLL for (int side = 0; side < 2; side++) {
        const global Shape *shape =
            narrow->world.shapes + narrow->world.proxies[side ? pair->proxy_b : pair->proxy_a].shape;
        fetch_early(shape);
        fetch_early(&shape->friction);
    }
    prefetch_manifold(narrow->manifolds + slot);
}

// Removes the pairs whose proxies have separated, and rebuilds the manifolds that have drifted. A whole run of pairs is
// classified before any is collided, which gives the prefetches time to arrive.
KERNEL update_pairs(global Tick *tick, uint look_at_all, global Pair *pairs, global Pose *built_at,
                    global StoredManifold *manifolds, global BodyNode *graph, COLLISION_WORLD_PARAMETERS,
                    const global ulong *filtered, global AppendBufferHeader *device_events, global uint *free_slots,
                    global uint *dormant) {
    NarrowPhase narrow = {tick, pairs, built_at, manifolds, graph, COLLISION_WORLD, filtered, device_events};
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
                prefetch_for_refresh(&narrow, stale[stale_count++]);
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
