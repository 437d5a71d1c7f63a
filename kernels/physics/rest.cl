// Decides when a body is at rest and will stay so. Being slow is not enough: a wardrobe begins to topple slowly, and a
// ball may roll slowly for ever. Such a body keeps getting further from where it became slow. One that has settled, or
// only sways about its place, does not.
#pragma once

#include "kernels/physics/collision/manifold_table.cl"
#include "kernels/physics/graph.cl"

#define SLEEP_TIME 0.5f
// These three are for a body of 25 cm in radius or more, and shrink with a smaller one.
#define SLEEP_SPEED 0.05f
#define CREEP_SPEED 1e-4f // what the solver's rounding leaves in a pile
#define MAX_SWAY 0.01f
// A body must stay within its extent for this many times as long as it took to reach it. One that is only turning round
// under a steady force stays for up to 2.1 times as long.
#define PROOF_RATIO 2.25f
#define EXTENT_GROWTH 1.05f
// A body that is still getting further after this many seconds starts again, which bounds its wait.
#define MAX_SETTLING_TIME 4.0f

INLINE Real rest_scale(Real reach) {
    return lane_min(4.0f * reach, 1.0f);
}

// Adds a tick's motion to the bodies' Rest, and returns their new rest_time. Only the lanes that are slow count.
INLINE Real track_rest(global Rest *rests, const global BodyNode *graph, Index body, Mask is_slow, Real rest_time,
                       Vec step, Vec turned, Real reach, float duration) {
    Fields rest = gather(rests, body);
    UNROLL for (int i = 0; i < 8; i++) {
        rest.words[i] = rest_time == 0 ? (Real)0 : rest.words[i];
    }
    step = vec_add(step, VEC_FIELD(rest, Rest, moved)), turned = vec_add(turned, VEC_FIELD(rest, Rest, turned));
    Real age = FIELD(rest, Rest, age) + duration, extent = FIELD(rest, Rest, extent), scale = rest_scale(reach);
    // Point contacts have no friction against twist, so a ball that is wedged in a pile could spin in place for ever.
    Index colours = GATHER_FIELD(graph, colours, body);
    Real distance = vec_length(step) + ((colours & (colours - 1)) != 0 ? (Real)0 : vec_length(turned) * reach);
    extent += CREEP_SPEED * scale * duration;
    Mask is_further = distance > EXTENT_GROWTH * extent;
    extent = is_further ? distance : extent;
    scatter(rests, is_slow ? body : (Index)0, 0,
            (Fields){{PUT_VEC(Rest, moved, step), PUT(Rest, age, age), PUT_VEC(Rest, turned, turned),
                      PUT(Rest, extent, extent)}});
    rest_time += duration;
    rest_time = is_further ? lane_min(rest_time, SLEEP_TIME - PROOF_RATIO * age) : rest_time;
    Mask has_left = (distance > MAX_SWAY * scale) | (is_further & (age > MAX_SETTLING_TIME));
    return (is_slow & !has_left) ? rest_time : (Real)0;
}

// Whether enough of a manifold's points bear a load to make a face, and none of them slips.
INLINE bool is_seat(const Manifold *manifold, const global Pair *pair, const global Pose *poses,
                    const global Motion *motions, float3 normal, float reach) {
    const global Motion *a = motions + pair->body_a, *b = motions + pair->body_b;
    float3 between = LOAD3(poses[pair->body_b].position) - LOAD3(poses[pair->body_a].position);
    uint loaded = 0;
    float fastest = 0;
    for (uint i = 0; i < pair->point_count; i++) {
        float3 arm = rotate_vec(LOAD4(poses[pair->body_a].rotation), LOAD3(manifold->points[i]));
        float3 speed = LOAD3(b->velocity) + cross(LOAD3(b->angular_velocity), arm) - LOAD3(a->velocity) -
                       cross(LOAD3(a->angular_velocity), arm + between);
        loaded += manifold->impulses[i] > 0, fastest = max(fastest, norm(cross(speed, normal)));
    }
    // The solver leaves a swaying stack a slip that is small beside its sway. A sliding body's slip is all its speed.
    float sway = norm(LOAD3(b->velocity) - LOAD3(a->velocity)) +
                 norm(cross(LOAD3(b->angular_velocity) - LOAD3(a->angular_velocity), normal)) * reach;
    return loaded >= DIMENSIONS && fastest < 2 * CREEP_SPEED * min(4 * reach, 1.0f) + 0.5f * sway;
}

// A body that sits on a face can move only as what is under it does, so once it has been slow for long enough it needs
// no further proof. That spares a stack the seconds that it takes to sway back.
KERNEL find_seated_bodies(const global Tick *tick, const global Pair *pairs, const global StoredManifold *manifolds,
                          const global BodyNode *graph, const global Pose *poses, const global Rest *rests,
                          global Motion *motions, global uint *parents, const global uint *dormant) {
    float3 up = normalize_or(-LOAD3(tick->gravity), 0);
    uint end = tick->halt ? 0 : pair_end(tick);
    FOR_AWAKE_PAIRS (slot, tick, dormant, end) {
        const global Pair *pair = pairs + slot;
        if (pair->point_count < DIMENSIONS || !graph[pair->body_b].slot) {
            continue;
        }
        Manifold manifold = load_manifold(manifolds + slot);
        float3 normal = rotate_vec(LOAD4(poses[pair->body_a].rotation), LOAD3(manifold.normal));
        uint upper = dot(normal, up) > 0 ? pair->body_b : pair->body_a, place = graph[upper].slot;
        global uint *rest_time = (global uint *)&motions[upper].rest_time;
        // A body can have several seats, hence the atomics.
        if (place && fabs(dot(normal, up)) > 0.7f && rests[upper].age >= SLEEP_TIME && atomic_or(rest_time, 0) &&
            is_seat(&manifold, pair, poses, motions, normal, poses[upper].reach)) {
            atomic_xchg(rest_time, as_uint(SLEEP_TIME));
            atomic_xchg(parents + place, place);
        }
    }
}
