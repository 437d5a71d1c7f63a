// Waking, the list of awake bodies, and falling asleep by island.
#pragma once

#include "kernels/physics/graph.cl"
#include "kernels/physics/joint/joint.h"

// Wakes the bodies of each flagged island, and marks every awake body for the prefix sum.
KERNEL wake_bodies(const global Tick *tick, const global uint *moving, global BodyNode *graph, global Motion *motions,
                   global uint *is_awake) {
    FOR_EACH (i, tick->halt ? 0 : tick->bodies_to_list) {
        uint body = moving[i];
        if (graph[body].activity == BODY_ASLEEP && graph[graph[body].island].wake) {
            graph[body].activity = BODY_AWAKE;
            motions[body].rest_time = 0;
        }
        is_awake[i] = graph[body].activity == BODY_AWAKE;
    }
}

// Compacts the awake bodies into a list, in body order. A body's place in it is its slot, counted from 1.
KERNEL list_awake(global Tick *tick, const global uint *moving, const global uint *awake_before, global BodyNode *graph,
                  global uint *awake) {
    FOR_EACH (i, tick->halt ? 0 : tick->bodies_to_list) {
        uint body = moving[i], slot = graph[body].activity == BODY_AWAKE ? awake_before[i] + 1 : 0;
        graph[body].slot = slot;
        graph[body].wake = graph[body].overflow_count = 0;
        if (slot) {
            awake[slot] = body;
        }
        if (i == 0) {
            tick->awake_count = awake_before[tick->bodies_to_list];
            tick->graph_changed = 1;
        }
    }
}

// OpenCL C 1.2 has no atomic load. An atomic that changes nothing stands in for one, but on x86 that is a locked write.
INLINE uint parent_of(global uint *parents, uint slot) {
#if ON_CPU && defined(__clang__) && defined(__x86_64__)
    return *(volatile global uint *)(parents + slot);
#else
    return atomic_min(parents + slot, slot);
#endif
}

// Islands are a lock-free union-find over slots. Parents only decrease, so each root ends as its island's lowest slot
// whatever the order of the atomics. A body that cannot sleep starts under slot 0, which keeps its island awake.
INLINE uint find_root(global uint *parents, uint slot) {
    // Slot 0 is never read, because every work-item would contend for it.
    for (uint parent = slot ? parent_of(parents, slot) : 0; parent != slot;) {
        if (parent == 0) {
            return 0;
        }
        uint grandparent = parent_of(parents, parent);
        if (grandparent == parent) {
            return parent;
        }
        atomic_min(parents + slot, grandparent);
        slot = parent, parent = grandparent;
    }
    return slot;
}

INLINE void unite(global uint *parents, uint a, uint b) {
    while ((a = find_root(parents, a)) != (b = find_root(parents, b))) {
        uint high = max(a, b), low = min(a, b);
        a = atomic_min(parents + high, low), b = low;
    }
}

INLINE void unite_pairs(const global Tick *tick, uint end, const global Pair *pairs, const global uint *dormant,
                        const global BodyNode *graph, global uint *parents) {
    FOR_AWAKE_PAIRS (slot, tick, dormant, end) {
        uint a = graph[pairs[slot].body_a].slot, b = graph[pairs[slot].body_b].slot;
        if (pairs[slot].point_count && a && b) {
            unite(parents, a, b);
        }
    }
}

// Whether a motor is moving its bodies, however slowly. One that has stalled is not.
INLINE bool is_running(const global Joint *joint, const global Motion *motions) {
    const global Motion *a = motions + joint->body_a, *b = motions + joint->body_b;
    float speed =
        norm(LOAD3(b->velocity) - LOAD3(a->velocity)) + norm(LOAD3(b->angular_velocity) - LOAD3(a->angular_velocity));
    float wanted = joint->settings.motor_force > 0 ? fabs(joint->settings.motor_speed) : 0;
    return wanted > 0 && speed > 0.5f * wanted;
}

// Merges the islands of the two awake bodies of each constraint. A running motor keeps its island awake.
KERNEL join_islands(const global Tick *tick, const global Pair *pairs, const global BodyNode *graph,
                    global uint *parents, const global Joint *joints, const global Motion *motions,
                    const global uint *dormant) {
    uint end = tick->halt ? 0 : pair_end(tick);
    unite_pairs(tick, end, pairs, dormant, graph, parents);
    FOR_AWAKE_PAIRS (slot, tick, dormant, tick->joint_count ? end : 0) {
        if (pairs[slot].joint && is_running(joints + pairs[slot].joint, motions)) {
            unite(parents, 0, graph[pairs[slot].body_b].slot);
        }
    }
}

// Puts to sleep each body whose whole island has rested for long enough.
KERNEL fall_asleep(global Tick *tick, const global uint *awake, global uint *parents, global BodyNode *graph,
                   global Motion *motions) {
    FOR_EACH (i, tick->halt ? 0 : tick->awake_count) {
        uint body = awake[i + 1], root = find_root(parents, i + 1);
        if (root) {
            graph[body].activity = BODY_ASLEEP;
            graph[body].island = awake[root];
            vstore3(0, 0, motions[body].velocity);
            vstore3(0, 0, motions[body].angular_velocity);
            tick->any_slept = 1;
        }
    }
}
