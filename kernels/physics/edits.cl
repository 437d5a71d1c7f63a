// Applies what the host asked for since the last tick.
#pragma once

#include "kernels/physics/bounds.cl"
#include "kernels/physics/graph.cl"

KERNEL edit_bodies(uint count, const global BodyEdit *edits, const global Mass *masses, global Pose *poses,
                   global Motion *motions, global BodyNode *graph) {
    FOR_EACH (i, count) {
        BodyEdit edit = edits[i];
        uint body = edit.body;
        Pose pose = edit.flags & EDIT_POSE ? edit.pose : poses[body];
        float3 velocity = LOAD3(edit.velocity), spin = LOAD3(edit.angular_velocity), impulse = LOAD3(edit.impulse);
        if (!(edit.flags & EDIT_VELOCITY)) {
            velocity = LOAD3(motions[body].velocity), spin = LOAD3(motions[body].angular_velocity);
        }
        float3 angular_impulse = LOAD3(edit.angular_impulse) + cross(LOAD3(edit.point) - LOAD3(pose.position), impulse);
        velocity += impulse * masses[body].inverse_mass;
        spin += spin_from(LOAD4(pose.rotation), LOAD3(masses[body].inverse_inertia), angular_impulse);
        Motion motion = {{velocity.x, velocity.y, velocity.z}, 0, {spin.x, spin.y, spin.z}, 0};
        poses[body] = pose;
        motions[body] = motion;

        wake_island(graph, body);
        bool moves =
            masses[body].inverse_mass > 0 || dot(velocity, velocity) + dot(spin, spin) > 0 || edit.flags & EDIT_PUPPET;
        graph[body].activity = moves && !(edit.flags & EDIT_REMOVE) ? BODY_AWAKE : BODY_STILL;
    }
}

KERNEL edit_proxies(uint count, float duration, const global ProxyEdit *edits, const global Shape *shapes,
                    const global float4 *geometry, const global Pose *poses, const global Motion *motions,
                    global Proxy *proxies, global Proxy *searched, global uint *moved, global uint *leaf_of,
                    global TreeNode *nodes) {
    FOR_EACH (i, count) {
        ProxyEdit edit = edits[i];
        const global Shape *shape = shapes + edit.shape;
        Forecast fit = forecast(shape, geometry, edit.piece, poses[shape->body], motions[shape->body], duration);
        Bounds b = edit.shape ? fit.loose : EMPTY_BOUNDS;
        proxies[edit.proxy].shape = edit.shape;
        proxies[edit.proxy].piece = edit.piece;
        set_proxy(proxies + edit.proxy, b);
        moved[edit.proxy] = PROXY_EDITED;
        if (edit.leaf) {
            set_proxy(searched + edit.proxy, EMPTY_BOUNDS);
            leaf_of[edit.proxy] = edit.leaf;
        }
        uint leaf = leaf_of[edit.proxy];
        if (leaf != NO_INDEX) {
            nodes[leaf / 8].children[leaf % 8] = edit.proxy | TREE_LEAF;
            set_leaf(nodes, leaf, b);
        }
    }
}

// Wakes whatever rested on an edited proxy, and has its manifolds rebuilt.
KERNEL disturb_pairs(uint pair_end, const global uint *moved, global Pair *pairs, global BodyNode *graph) {
    FOR_EACH (slot, pair_end) {
        global Pair *pair = pairs + slot;
        if (moved[pair->proxy_a] == PROXY_EDITED || moved[pair->proxy_b] == PROXY_EDITED) {
            pair->flags |= PAIR_STALE;
            if (pair->point_count) {
                wake_island(graph, pair->body_a);
                wake_island(graph, pair->body_b);
            }
        }
    }
}
