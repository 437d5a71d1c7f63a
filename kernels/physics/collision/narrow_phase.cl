// The narrow phase. SIMD lanes find the pairs that have drifted from their manifolds, and only those are collided.
#pragma once

#include "kernels/physics/collision/manifold_lanes.cl"
#include "kernels/physics/collision/mesh_group.cl"
#include "kernels/physics/collision/pair_filter.cl"
#include "kernels/physics/event.h"
#include "kernels/physics/graph.cl"
#include "kernels/physics/list_batch.cl"

// Two lists of what later kernels must collide, side by side.
typedef struct StaleWork {
    // A slot. Pairs of boxes and round shapes are listed from the front, and costlier ones from pair_end back.
    uint pair;
    uint group; // the proxy of a mesh group
} StaleWork;

typedef struct NarrowPhase {
    global Tick *tick;
    global Pair *pairs;
    global Pose *built_at;
    global StoredManifold *manifolds;
    global BodyNode *graph;
    CollisionWorld world;
    const global ulong *filtered; // see PairFilter
    global AppendBufferHeader *device_events;
    global MeshGroup *mesh_groups; // by shape
    global StaleWork *stale;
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

INLINE void wake_touching(const NarrowPhase *narrow, uint a, uint b) {
    if (narrow->graph[a].activity == BODY_ASLEEP || narrow->graph[b].activity == BODY_ASLEEP) {
        wake_island(narrow->graph, a);
        wake_island(narrow->graph, b);
        narrow->tick->bodies_to_list = narrow->tick->body_count;
    }
}

// Decides how a new or edited pair is to be collided.
INLINE void classify_pair(const NarrowPhase *narrow, global Pair *pair) {
    uint flags = pair->flags & ~(PAIR_STALE | PAIR_FILTERED | (pair->flags & PAIR_BOTH_DYNAMIC ? PAIR_IN_LANES : 0));
    flags |= is_filtered(narrow, pair) ? PAIR_FILTERED : 0;
#if LANES > 1
    if ((flags & (PAIR_BOTH_DYNAMIC | PAIR_FILTERED)) == PAIR_BOTH_DYNAMIC && !pair->joint) {
        Convex a = collider_of(narrow, pair->proxy_a, 0).convex, b = collider_of(narrow, pair->proxy_b, 0).convex;
        flags |= collides_in_lanes(&a) && collides_in_lanes(&b) ? PAIR_IN_LANES : 0;
    }
#endif
    pair->flags = flags;
}

// Rebuilds a pair's manifold, and wakes its bodies if they touch. Returns whether the constraint graph changed.
CPU_OUTLINE bool refresh_pair(const NarrowPhase *narrow, uint slot) {
    global Pair *pair = narrow->pairs + slot;
    uint old_count = pair->point_count, old_class = constraint_class(pair);
    Collider a = collider_of(narrow, pair->proxy_a, pair->body_a), b = collider_of(narrow, pair->proxy_b, pair->body_b);
    if (LANES == 1) {
        pair->flags |= max(a.shape->kind, b.shape->kind) > SHAPE_BOX ? PAIR_COSTLY : 0;
    }
    // A kinematic proxy cannot be lifted, so it gets no contact with its ground body, which it would pin down. The
    // ground body can change without either moving, so its manifolds are never reused.
    bool is_kinematic_proxy = a.shape->flags & SHAPE_KINEMATIC_PROXY,
         is_ground = is_kinematic_proxy && narrow->graph[pair->body_a].island == pair->body_b;
    if (pair->joint || pair->flags & PAIR_FILTERED || is_ground) {
        pair->point_count = pair->joint != 0;
    } else {
        BuiltManifold built;
        build_manifold(&built, a, b, !(pair->flags & PAIR_BOTH_DYNAMIC), pair->flags / PAIR_AXIS, narrow->tick,
                       &narrow->world);
        pair->flags = pair->flags % PAIR_AXIS + built.axis * PAIR_AXIS;
        store_built_at(narrow->built_at + slot, built.b_in_a, built.reach);
        pair->point_count = built.point_count;
        if (built.point_count > 0) {
            if (old_count > 0) {
                transfer_impulses(&built.manifold, narrow->manifolds + slot, old_count, built.point_count);
            }
            store_manifold(narrow->manifolds + slot, built.manifold);
        }
    }
    if (is_kinematic_proxy) {
        narrow->built_at[slot].reach = 0;
    }
    if (pair->point_count == 0) {
        release_colour(pair, narrow->graph);
    }
    if (pair->point_count || a.shape->flags & SHAPE_WATER) {
        wake_touching(narrow, pair->body_a, pair->body_b);
    }
    return constraint_class(pair) != old_class || (pair->joint && !old_count);
}

#if LANES > 1
// refresh_pair, for up to a lane group of pairs that have PAIR_IN_LANES.
OUTLINE bool refresh_pairs_in_lanes(const NarrowPhase *narrow, const uint *listed, uint listed_count) {
    // Spare lanes repeat the first pair, so that they add no steps to any loop.
    Indices slots = {LANE_NUMBERS < listed_count ? WIDE(vload)(0, listed) : (Index)listed[0]};
    Fields pair = gather(narrow->pairs, slots.all);
    slots.all = LANE_NUMBERS < listed_count ? slots.all : (Index)0;
    Indices counts = {build_manifolds_in_lanes(&narrow->world, narrow->tick->duration, slots.all, &pair,
                                               narrow->built_at, narrow->manifolds)};
    Mask is_asleep = (GATHER_FIELD(narrow->graph, activity, INDEX_FIELD(pair, Pair, body_a)) == BODY_ASLEEP) |
                     (GATHER_FIELD(narrow->graph, activity, INDEX_FIELD(pair, Pair, body_b)) == BODY_ASLEEP);
    Mask differs = (counts.all != INDEX_FIELD(pair, Pair, point_count)) & (slots.all != 0);
    bool changed = false;
    for (uint bits = lane_bits(differs | (is_asleep & (counts.all != 0))); bits; bits &= bits - 1) {
        global Pair *own = narrow->pairs + slots.lane[lowest_bit(bits)];
        uint old_class = constraint_class(own);
        own->point_count = counts.lane[lowest_bit(bits)];
        if (own->point_count) {
            wake_touching(narrow, own->body_a, own->body_b);
        } else {
            release_colour(own, narrow->graph);
        }
        changed |= constraint_class(own) != old_class;
    }
    return changed;
}
#endif

// Whether a group's shape has drifted too far, or will in this tick. Its first slot holds the pose that it had. This
// follows the shape itself, which for a part of a long body may move far less than the body's furthest point.
INLINE bool group_has_drifted(const NarrowPhase *narrow, uint slot) {
    const global Pair *pair = narrow->pairs + slot;
    Collider b = collider_of(narrow, pair->proxy_b, pair->body_b);
    Frame then = FRAME_OF(narrow->built_at[slot]),
          now = frame_inv_mul(frame_of_body(narrow->world.poses, pair->body_a), FRAME_OF(*b.pose));
    float3 offset = LOAD3(b.shape->position);
    float moved = norm(transform_point(now, offset) - transform_point(then, offset));
    // A manifold's points are kept relative to the body's centre.
    moved = max(moved, pair->point_count ? norm(now.position - then.position) : 0);
    float turned = 2 * norm(rotation_mul(now.rotation, inverse_rotation(then.rotation)).xyz);
    SpinSweep sweep = sweep_of(b, narrow->tick->duration);
    return moved + turned * (own_sweep_radius(b.shape) + b.shape->radius) + norm(sweep.travel) + sweep.spread >=
           narrow->built_at[slot].reach;
}

// Whether to list a slot's group for the mid-phase: once, if the slot is stale or the group has drifted.
CPU_OUTLINE bool review_group(const NarrowPhase *narrow, uint slot) {
    const global Pair *pair = narrow->pairs + slot;
    global MeshGroup *group = narrow->mesh_groups + narrow->world.proxies[pair->proxy_b].shape;
    if (pair->flags & PAIR_STALE) {
        link_group_slot(group, pair, slot);
    }
    return (pair->flags & PAIR_STALE || group_has_drifted(narrow, slot)) && !atomic_xchg(&group->is_listed, 1);
}

INLINE void end_touch(const NarrowPhase *narrow, const global Pair *pair) {
    if (pair->flags & PAIR_TOUCHING) {
        *APPEND_BUFFER_TAKE(DeviceEvent, narrow->device_events) =
            (DeviceEvent){.kind = DEVICE_EVENT_END, .body_a = pair->body_a, .body_b = pair->body_b};
    }
}

// Where the slots that this tick frees are listed.
INLINE global uint *freed_slots(const global Tick *tick, global uint *free_slots) {
    return free_slots + sub_sat(tick->free_count, tick->found_count);
}

// The caller lists the slot in freed_slots. Returns whether the constraint graph changed.
INLINE bool remove_pair(const NarrowPhase *narrow, uint slot) {
    const global Pair *pair = narrow->pairs + slot;
    bool was_constraint = pair->point_count > 0;
    end_touch(narrow, pair);
    release_colour(narrow->pairs + slot, narrow->graph);
    narrow->pairs[slot] = (Pair){0};
    return was_constraint;
}

// Whether each pair's proxies have separated, or its triangle has become fine. A group's slot names any triangle, or
// none, so only the loss of its own shape ends it here.
INLINE Mask proxies_apart(const global Proxy *proxies, Index a, Index b, Index flags) {
    Fields first = gather(proxies, (flags & PAIR_GROUPED) != 0 ? b : a), second = gather(proxies, b);
    Mask apart = (INDEX_FIELD(first, Proxy, piece) != 0) & ((flags & PAIR_SENSOR) == 0);
    apart = DIMENSIONS == 3 && any_lane(apart) ? apart & (longest_sides(first) < FINE_FRACTION * longest_sides(second))
                                               : (Mask)0;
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

enum { KEEP, REFRESH, REVIEW_GROUP, REMOVE };

// What to do with each pair of a lane group. Clears `is_dormant` if any is stale or has an awake body.
INLINE Index actions_for(const NarrowPhase *narrow, uint block, bool all_awake, bool *is_dormant) {
    const global Tick *tick = narrow->tick;
    Index slot = block * LANES + LANE_NUMBERS;
    fetch_range(narrow->pairs + (block + PAIR_RUN(LANES)) * LANES, LANES * sizeof(Pair));
    Fields pair = gather(narrow->pairs, slot);
    Index a = INDEX_FIELD(pair, Pair, body_a), b = INDEX_FIELD(pair, Pair, body_b);
    Index flags = INDEX_FIELD(pair, Pair, flags);
    Mask stale = (flags & PAIR_STALE) != 0,
         moving = all_awake ? b != 0 : GATHER_FIELD(narrow->graph, activity, b) == BODY_AWAKE;
    if (!all_awake && any_lane(!moving)) {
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
                                            INDEX_FIELD(pair, Pair, proxy_b), flags);
    }
    Mask is_grouped = (flags & PAIR_GROUPED) != 0;
    Mask may_drift = moving & is_contact & ((flags & (PAIR_FILTERED | PAIR_GROUPED)) == 0);
    if (any_lane(may_drift)) {
        stale |= may_drift & has_drifted(narrow, slot, a, b);
    }
    stale |= moving & is_grouped & (flags < PAIR_GROUP_RANK);
    return ended ? (Index)REMOVE : !stale ? (Index)KEEP : is_grouped ? (Index)REVIEW_GROUP : (Index)REFRESH;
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

INLINE void list_stale_pair(const NarrowPhase *narrow, uint slot) {
    global Tick *tick = narrow->tick;
    uint place = narrow->pairs[slot].flags & PAIR_COSTLY ? pair_end(tick) - 1 - atomic_inc(&tick->stale_costly_count)
                                                         : atomic_inc(&tick->stale_simple_count);
    narrow->stale[place].pair = slot;
}

// The pairs that a work-item has yet to collide: one at a time, and in lane groups.
typedef struct StalePairs {
    uint single[PAIR_RUN(LANES) * LANES], single_count;
    uint in_lanes[(PAIR_RUN(LANES) + 2) * LANES], lanes_count;
} StalePairs;

INLINE void add_stale_pair(const NarrowPhase *narrow, StalePairs *stale, uint slot) {
    global Pair *pair = narrow->pairs + slot;
    if (pair->flags & PAIR_STALE) {
        classify_pair(narrow, pair);
    }
    prefetch_for_refresh(narrow, slot);
    if (LANES == 1) {
        list_stale_pair(narrow, slot);
    } else if (pair->flags & PAIR_BOTH_DYNAMIC && pair->flags & PAIR_IN_LANES) {
        stale->in_lanes[stale->lanes_count++] = slot;
    } else {
        stale->single[stale->single_count++] = slot;
    }
}

// Leaves those that do not fill a lane group for the next call, unless this is the last. Returns whether the constraint
// graph changed.
INLINE bool refresh_stale_pairs(const NarrowPhase *narrow, StalePairs *stale, bool is_last) {
    bool changed = false;
#if LANES > 1
    uint done = 0, count = stale->lanes_count;
    for (; done + (is_last ? 1 : LANES) <= count; done += LANES) {
        changed |= refresh_pairs_in_lanes(narrow, stale->in_lanes + done, count - done);
    }
    WIDE(vstore)(WIDE(vload)(0, stale->in_lanes + done), 0, stale->in_lanes);
    stale->lanes_count = sub_sat(count, done);
    for (uint i = 0; i < stale->single_count; i++) {
        changed |= refresh_pair(narrow, stale->single[i]);
    }
    stale->single_count = 0;
#else
    (void)narrow, (void)stale, (void)is_last;
#endif
    return changed;
}

// Removes the pairs whose proxies have separated, and rebuilds the manifolds that have drifted. A whole run of pairs is
// classified before any is collided, which gives the prefetches time to arrive. With one lane they are only listed:
// on a GPU one stale pair would stall its warp, and every pair's test would hold the collider's registers.
KERNEL update_pairs(global Tick *tick, uint look_at_all, global Pair *pairs, global Pose *built_at,
                    global StoredManifold *manifolds, global BodyNode *graph, COLLISION_WORLD_PARAMETERS,
                    const global ulong *filtered, global AppendBufferHeader *device_events, global uint *free_slots,
                    global uint *dormant, global MeshGroup *mesh_groups, global StaleWork *stale_work) {
    NarrowPhase narrow = {tick,     pairs,         built_at,    manifolds, graph, COLLISION_WORLD,
                          filtered, device_events, mesh_groups, stale_work};
    uint blocks = tick->halt ? 0 : divide_up(pair_end(tick), LANES), runs = divide_up(blocks, PAIR_RUN(LANES));
    bool changed = false;
    StalePairs stale;
    stale.single_count = stale.lanes_count = 0;
    ListBatch removed, groups;
    removed.count = groups.count = 0;
    global uint *freed = freed_slots(tick, free_slots);
    uint stale_stride = sizeof(StaleWork) / sizeof(uint);
    bool all_awake = !look_at_all && tick->awake_count + 1 == tick->body_count;
    FOR_EACH (run, runs) {
        if (!look_at_all && dormant[run]) {
            continue;
        }
        bool is_dormant = true;
        for (uint block = run * PAIR_RUN(LANES); block < min(blocks, (run + 1) * PAIR_RUN(LANES)); block++) {
            Index action = actions_for(&narrow, block, all_awake, &is_dormant);
            for (uint bits = lane_bits(action == REFRESH); bits; bits &= bits - 1) {
                add_stale_pair(&narrow, &stale, block * LANES + lowest_bit(bits));
            }
            for (uint bits = DIMENSIONS == 3 ? lane_bits(action == REVIEW_GROUP) : 0; bits; bits &= bits - 1) {
                uint slot = block * LANES + lowest_bit(bits);
                if (review_group(&narrow, slot)) {
                    append_batched(&groups, &tick->stale_group_count, &stale_work->group, stale_stride,
                                   pairs[slot].proxy_b);
                }
            }
            for (uint bits = lane_bits(action == REMOVE); bits; bits &= bits - 1) {
                uint slot = block * LANES + lowest_bit(bits);
                changed |= remove_pair(&narrow, slot);
                append_batched(&removed, &tick->removed_count, freed, 1, slot);
            }
        }
        dormant[run] = is_dormant;
        changed |= refresh_stale_pairs(&narrow, &stale, false);
    }
    flush_batch(&groups, &tick->stale_group_count, &stale_work->group, stale_stride);
    flush_batch(&removed, &tick->removed_count, freed, 1);
    if (refresh_stale_pairs(&narrow, &stale, true) || changed) {
        tick->graph_changed = 1;
    }
}

#if LANES == 1
// Rebuilds the manifolds that update_pairs has listed.
KERNEL collide_stale_pairs(global Tick *tick, global Pair *pairs, global Pose *built_at,
                           global StoredManifold *manifolds, global BodyNode *graph, COLLISION_WORLD_PARAMETERS,
                           const global ulong *filtered, const global StaleWork *stale_work) {
    NarrowPhase narrow = {tick, pairs, built_at, manifolds, graph, COLLISION_WORLD, filtered, 0, 0, 0};
    uint simple = tick->stale_simple_count, count = simple + tick->stale_costly_count;
    bool changed = false;
    FOR_EACH (i, count) {
        changed |= refresh_pair(&narrow, stale_work[i < simple ? i : pair_end(tick) - count + i].pair);
    }
    if (changed) {
        tick->graph_changed = 1;
    }
}
#endif
