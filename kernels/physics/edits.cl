// Applies the host's edits to bodies and proxies.
#pragma once

#include "kernels/physics/graph.cl"
#include "kernels/physics/locks.cl"
#include "kernels/physics/sensor_links.cl"
#include "kernels/physics/shape/bounds.cl"

typedef struct Resultant {
    float3 linear, angular;
} Resultant;

INLINE Resultant about_centre(Wrench wrench, float3 centre) {
    float3 at_point = LOAD3(wrench.at_point);
    return (Resultant){LOAD3(wrench.at_centre) + at_point,
                       LOAD3(wrench.moment) + cross(LOAD3(wrench.point) - centre, at_point)};
}

INLINE Pose recentred(Pose old, Pose change) {
    Frame now = frame_mul(FRAME_OF(old), FRAME_OF(change));
    vstore3(now.position, 0, change.position);
    // An unchanged rotation must keep its bits. One that changes every tick must be renormalised, or it drifts.
    vstore4(LOAD4(change.rotation).w == 1 ? now.rotation : renormalized(now.rotation), 0, change.rotation);
    return change;
}

// The rotation vector that takes `from` to `to`, which is a rotation vector too, by the shorter way.
INLINE float3 turn_towards(float4 from, float3 to) {
    float half_angle = 0.5f * norm(to);
    float4 turn =
        rotation_mul((float4)(normalize_or(to, 0) * sin(half_angle), cos(half_angle)), inverse_rotation(from));
    return normalize_or(turn.xyz, 0) * (2 * sign_of(turn.w) * atan2(norm(turn.xyz), fabs(turn.w)));
}

// Sets each edited body's pose and velocity, applies its impulses and forces, and wakes its island.
KERNEL edit_bodies(uint count, const global BodyEdit *body_edits, const global Mass *masses, global Pose *poses,
                   global Motion *motions, global Load *loads, global BodyNode *graph, global BodyStrain *strains,
                   global RestRow *rests) {
    FOR_EACH (i, count) {
        BodyEdit edit = body_edits[i];
        uint body = edit.body;
        Pose pose = edit.flags & EDIT_POSE       ? edit.pose
                    : edit.flags & EDIT_RECENTRE ? recentred(poses[body], edit.pose)
                                                 : poses[body];
        if (edit.flags & EDIT_ONLY_POSE) {
            // On a CPU, rows that are never touched take no memory.
            poses[body] = pose;
            continue;
        }
        float3 velocity = LOAD3(edit.velocity), spin = LOAD3(edit.angular_velocity);
        if (edit.flags & EDIT_TARGET) {
            velocity = (velocity - LOAD3(pose.position)) / edit.seconds;
            spin = turn_towards(LOAD4(pose.rotation), spin) / edit.seconds;
        } else if (!(edit.flags & EDIT_VELOCITY)) {
            velocity = LOAD3(motions[body].velocity), spin = LOAD3(motions[body].angular_velocity);
        }
        Resultant impulse = about_centre(edit.impulse, LOAD3(pose.position)),
                  force = about_centre(edit.force, LOAD3(pose.position));
        velocity += impulse.linear * masses[body].inverse_mass;
        // The solver will carry the spin with any inertia that joints have raised, which a new mass ends.
        global JointStrain *of_joints = &strains[body].of_joints;
        if (of_joints->inverse_mass != 0 && of_joints->inverse_mass != masses[body].inverse_mass) {
            *of_joints = (JointStrain){.strain = 0};
        }
        float3 inverse = LOAD3(masses[body].inverse_inertia);
        inverse /=
            max(inverse * (DIMENSIONS == 3 ? LOAD3(of_joints->min_inertia) : (float3)of_joints->min_inertia[0]), 1.0f);
        spin += inertia_mul(LOAD4(pose.rotation), inverse, impulse.angular);
        velocity.z = DIMENSIONS == 3 ? velocity.z : 0;
        spin.xy = DIMENSIONS == 3 ? spin.xy : 0.0f;
        velocity = unlocked(velocity, edit.locks);
        spin = locked_spin(LOAD4(pose.rotation), LOAD3(masses[body].inverse_inertia), edit.locks, spin);
        loads[body].locks = edit.locks;
        float kept = masses[body].inverse_mass > 0;
        vstore3((LOAD3(loads[body].force) + force.linear) * kept, 0, loads[body].force);
        vstore3((LOAD3(loads[body].torque) + force.angular) * kept, 0, loads[body].torque);
        loads[body].added_mass = (loads[body].added_mass + edit.added_mass) * kept;
        poses[body] = pose;
        motions[body] = (Motion){{velocity.x, velocity.y, velocity.z}, 0, {spin.x, spin.y, spin.z}, 0};

        if (edit.flags & (EDIT_REMOVE | EDIT_CLEAR_STRAIN)) {
            strains[body] = (BodyStrain){0};
        }
        if (edit.flags & EDIT_KINEMATIC_PROXY) {
            rests[body].yield = (Yield){0};
        }
        wake_island(graph, body);
        bool moves = masses[body].inverse_mass > 0 || dot(velocity, velocity) + dot(spin, spin) > 0 ||
                     edit.flags & (EDIT_KINEMATIC_PROXY | EDIT_TARGET);
        graph[body].activity = moves && !(edit.flags & EDIT_REMOVE) ? BODY_AWAKE : BODY_STILL;
        if (graph[body].activity == BODY_STILL) {
            // It may have left the list of moving bodies, which is all that list_awake looks at.
            graph[body].slot = graph[body].overflow_count = 0;
        }
    }
}

// Creates, refits or removes each edited proxy and its BVH leaf.
KERNEL edit_proxies(uint count, float duration, const global ProxyEdit *proxy_edits, const global Shape *shapes,
                    const global float4 *geometry, const global Pose *poses, const global Motion *motions,
                    global Proxy *proxies, global Proxy *searched, global uint *moved, global uint *leaf_of,
                    global BvhNode *nodes) {
    FOR_EACH (i, count) {
        ProxyEdit edit = proxy_edits[i];
        const global Shape *shape = shapes + edit.shape;
        ProxyFit fit = fit_proxy(shape, geometry, edit.piece, poses[shape->body], motions[shape->body], duration);
        Aabb b = edit.shape ? aabb_grown(fit.fat, edit.margin) : EMPTY_AABB;
        proxies[edit.proxy].shape = edit.shape;
        proxies[edit.proxy].piece = edit.piece;
        set_proxy(proxies + edit.proxy, b);
        moved[edit.proxy] = edit.renew ? PROXY_RENEWED : PROXY_EDITED;
        if (edit.renew) {
            set_proxy(searched + edit.proxy, EMPTY_AABB);
        }
        if (edit.leaf) {
            leaf_of[edit.proxy] = edit.leaf;
        }
        uint leaf = leaf_of[edit.proxy];
        if (leaf != NO_INDEX) {
            nodes[leaf / 8].children[leaf % 8] = edit.proxy | BVH_LEAF;
            nodes[leaf / 8].meshes[leaf % 8] = mesh_of_leaf(proxies + edit.proxy);
            set_leaf(nodes, leaf, b);
        }
    }
}

// Marks a pair for a new manifold or for removal, and wakes the bodies that touched there. A sensor holds nothing up,
// unless it is water.
INLINE void invalidate_pair(global Pair *pair, uint slot, uint change, global BodyNode *graph, global uint *dormant) {
    pair->flags |= PAIR_STALE | (change == PROXY_RENEWED && !pair->joint ? PAIR_TO_REMOVE : 0);
    pair->flags |= pair->flags & PAIR_REPORTS ? PAIR_TO_REPORT : 0;
    atomic_and(dormant + slot / (PAIR_RUN(LANES) * LANES), 0);
    bool is_dry_sensor = (pair->flags & (PAIR_SENSOR | PAIR_WATER)) == PAIR_SENSOR;
    if (pair->point_count || (pair->flags & PAIR_TOUCHING && !is_dry_sensor)) {
        wake_island(graph, pair->body_a);
        wake_island(graph, pair->body_b);
    }
}

// For edits of bodies that were awake in the last tick, whose pairs are in no dormant run.
KERNEL invalidate_awake_pairs(uint pair_end, const global uint *moved, global Pair *pairs, global BodyNode *graph,
                              global uint *dormant) {
    uint length = PAIR_RUN(LANES) * LANES;
    FOR_EACH (run, divide_up(pair_end, length)) {
        for (uint slot = run * length, end = dormant[run] ? 0 : min(pair_end, slot + length); slot < end; slot++) {
            uint change = max(moved[pairs[slot].proxy_a], moved[pairs[slot].proxy_b]);
            if (change >= PROXY_EDITED) {
                invalidate_pair(pairs + slot, slot, change, graph, dormant);
            }
        }
    }
}

// For edits of sensors alone: follows their links, and drops those that are out of date. If a sensor had too many pairs
// to link, the null proxy's count gets the `stamp`, which asks for invalidate_pairs.
KERNEL invalidate_sensor_pairs(uint count, uint stamp, const global ProxyEdit *proxy_edits, const global uint *moved,
                               global Pair *pairs, global BodyNode *graph, global uint *dormant,
                               global SensorLinks *sensor_links) {
    FOR_EACH (i, count) {
        uint proxy = proxy_edits[i].proxy, kept = 0;
        global SensorLinks *links = sensor_links + proxy;
        uint linked = links->count;
        if (linked > SENSOR_LINKS) {
            atomic_xchg(&sensor_links->count, stamp);
            linked = 0;
        }
        for (uint k = 0; k < linked; k++) {
            uint slot = links->slots[k];
            bool is_current = pairs[slot].proxy_a == proxy;
            for (uint earlier = 0; earlier < kept; earlier++) {
                is_current &= links->slots[earlier] != slot;
            }
            if (is_current) {
                invalidate_pair(pairs + slot, slot, moved[proxy], graph, dormant);
                links->slots[kept++] = slot;
            }
        }
        links->count = kept;
    }
}

// Looks at every pair for edited proxies. With a `stamp`, it does so only if invalidate_sensor_pairs asked, and links
// their pairs again.
KERNEL invalidate_pairs(uint pair_end, uint stamp, const global uint *moved, global Pair *pairs, global BodyNode *graph,
                        global uint *dormant, global SensorLinks *sensor_links) {
    FOR_EACH (slot, !stamp || sensor_links->count == stamp ? pair_end : 0) {
        global Pair *pair = pairs + slot;
        uint change = max(moved[pair->proxy_a], moved[pair->proxy_b]);
        if (change >= PROXY_EDITED) {
            invalidate_pair(pair, slot, change, graph, dormant);
            if (stamp) {
                link_sensor_pair(sensor_links, pair, slot);
            }
        }
    }
}

// Copies the listed proxies' rows into a save, or out of one.
KERNEL copy_proxy_rows(uint count, uint restores, const global uint *members, global Proxy *proxies,
                       global Proxy *searched, global uint *moved, global SavedProxy *saved_proxies) {
    FOR_EACH (i, count) {
        uint proxy = members[i];
        global SavedProxy *saved = saved_proxies + i;
        if (restores) {
            proxies[proxy] = saved->now, searched[proxy] = saved->searched, moved[proxy] = saved->moved;
        } else {
            saved->now = proxies[proxy], saved->searched = searched[proxy], saved->moved = moved[proxy];
        }
    }
}

// Copies the listed bodies' rows of one table into a save, or out of one.
KERNEL copy_body_rows(uint count, uint restores, uint row_words, const global uint *saved_bodies, global uint *table,
                      global uint *saved_rows) {
    FOR_EACH (i, count) {
        global uint *row = table + (size_t)saved_bodies[i] * row_words, *saved = saved_rows + (size_t)i * row_words;
        for (uint word = 0; word < row_words; word++) {
            (restores ? row : saved)[word] = (restores ? saved : row)[word];
        }
    }
}
