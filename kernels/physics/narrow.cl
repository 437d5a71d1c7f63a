// The narrow phase: lanes decide which pairs have moved enough to matter, and only those are collided again.
#pragma once

#include "kernels/physics/drift.cl"
#include "kernels/physics/graph.cl"
#include "kernels/physics/manifold.cl"

typedef struct Narrow {
    global Tick *tick;
    global Pair *pairs;
    global Manifold *manifolds;
    global BodyNode *graph;
    const global Proxy *proxies;
    const global Shape *shapes;
    const global float4 *geometry;
    const global Pose *poses;
    const global Motion *motions;
} Narrow;

INLINE Collider collider_of(const Narrow *narrow, uint proxy, uint body) {
    const global Shape *shape = narrow->shapes + narrow->proxies[proxy].shape;
    Collider side = {shape, narrow->poses + body, narrow->motions + body,
                     convex_of(shape, narrow->geometry, narrow->proxies[proxy].piece)};
    return side;
}

// Returns whether the constraint graph changed.
OUTLINE bool refresh_pair(const Narrow *narrow, uint slot) {
    global Pair *pair = narrow->pairs + slot;
    uint old_count = pair->point_count;
    uint count = build_manifold(narrow->manifolds + slot, old_count, collider_of(narrow, pair->proxy_a, pair->body_a),
                                collider_of(narrow, pair->proxy_b, pair->body_b), narrow->tick->duration);
    pair->point_count = count;
    pair->flags &= ~PAIR_STALE;
    if (count == 0) {
        release_colour(pair, narrow->graph);
    } else if (narrow->graph[pair->body_a].activity == BODY_ASLEEP ||
               narrow->graph[pair->body_b].activity == BODY_ASLEEP) {
        wake_island(narrow->graph, pair->body_a);
        wake_island(narrow->graph, pair->body_b);
        narrow->tick->bodies_to_list = narrow->tick->body_count;
    }
    return point_class(count) != point_class(old_count);
}

INLINE bool remove_pair(const Narrow *narrow, uint slot, global uint *free_slots) {
    global Tick *tick = narrow->tick;
    bool was_constraint = narrow->pairs[slot].point_count > 0;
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
    Fields built_at = gather(narrow->manifolds, slot * MANIFOLD_ROWS + ROW_BUILT_AT);
    Fields pose_a = gather(narrow->poses, a), pose_b = gather(narrow->poses, b);
    Drift drift = drift_since(built_at, pose_a, pose_b);
    Fields motion_a = gather(narrow->motions, a), motion_b = gather(narrow->motions, b);
    Real speed = vec_length(vec_sub(vec_at(motion_b, 0), vec_at(motion_a, 0))) +
                 vec_length(vec_at(motion_a, 4)) * pose_a.at[3] + vec_length(vec_at(motion_b, 4)) * pose_b.at[3];
    Real moved = vec_length(drift.position) + vec_length(drift.angle) * pose_b.at[3];
    return moved + speed * narrow->tick->duration >= built_at.at[3];
}

INLINE Mask is_awake(const global BodyNode *graph, Index body) {
    return gather_index(&graph->activity, body * (uint)(sizeof(BodyNode) / sizeof(uint))) == BODY_AWAKE;
}

enum { KEEP, REFRESH, REMOVE };

KERNEL update_pairs(global Tick *tick, global Pair *pairs, global Manifold *manifolds, global BodyNode *graph,
                    const global Proxy *proxies, const global Shape *shapes, const global float4 *geometry,
                    const global Pose *poses, const global Motion *motions, global uint *free_slots) {
    Narrow narrow = {tick, pairs, manifolds, graph, proxies, shapes, geometry, poses, motions};
    bool changed = false;
    FOR_EACH (block, tick->halt ? 0 : divide_up(pair_end(tick), LANES)) {
        Index slot = block * LANES + LANE_NUMBERS;
        Fields pair = gather(pairs, slot);
        Index a = as_index(pair.at[2]), b = as_index(pair.at[3]);
        Mask stale = (as_index(pair.at[4]) & PAIR_STALE) != 0, moving = is_awake(graph, a) | is_awake(graph, b);
        if (!any_lane(stale | moving) && !tick->review_pairs) {
            continue;
        }
        Indices action = {(stale | (moving & has_drifted(&narrow, slot, a, b))) ? (Index)REFRESH : (Index)KEEP};
        if (tick->any_moved) {
            Mask apart = (b != 0) & proxies_apart(proxies, as_index(pair.at[0]), as_index(pair.at[1]));
            action.all = apart ? (Index)REMOVE : action.all;
        }
        for (uint lane = 0; lane < LANES && any_lane(action.all != KEEP); lane++) {
            if (action.lane[lane] == REFRESH) {
                changed |= refresh_pair(&narrow, block * LANES + lane);
            } else if (action.lane[lane] == REMOVE) {
                changed |= remove_pair(&narrow, block * LANES + lane, free_slots);
            }
        }
    }
    if (changed) {
        tick->graph_changed = 1;
    }
}
