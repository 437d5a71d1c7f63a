// Strikes: a hitbox on a bone is swept from its last position to its new one, and hits each body once.
#pragma once

#include "kernels/character/swing.cl"

// A strike is an inelastic collision with PUNCH_MASS times the character's mass, at PUNCH_SPEED plus the character's
// speed, aimed slightly upwards.
#define PUNCH_MASS 3.0f
#define PUNCH_SPEED 8.0f
#define PUNCH_LIFT 0.25f
#define PUNCH_CENTRING 0.7f
// A struck character stays standing, and is knocked back at this fraction of that speed if their masses are equal.
#define KNOCK_BACK 0.4f
// A blow that lands further from the heading than this cosine drives its target outwards instead.
#define AHEAD_COSINE 0.35f

// The hit's measure is over 1 for a miss, and 0 for an initial overlap.
OUTLINE Hit sweep_hitbox_at_piece(const Nearby *nearby, const LISTED Candidate *candidate, const HitboxSweep *hitbox) {
    Obstacle obstacle = nearby_obstacle(nearby, candidate->proxy);
    Frame at = frame_inv_mul(obstacle.frame, hitbox->from);
    float3 motion = inv_rotate_vec(obstacle.frame.rotation, hitbox->motion);
    Contact contact;
    collide(&obstacle.convex, &hitbox->convex, at, (Range){0, SWEEP_TOLERANCE}, &contact);
    float share = contact.gap <= 0 ? 0
                  : contact.gap > -dot(motion, contact.normal)
                      ? 2
                      : cast_convex(&obstacle.convex, &hitbox->convex, at, motion, 0, &contact);
    float depth = convex_support(&hitbox->convex, -inv_rotate_vec(at.rotation, contact.normal)) + contact.gap;
    float3 point = at.position + motion * share - contact.normal * depth;
    if (contact.count > 0) {
        float4 middle = (contact.points[0] + contact.points[contact.count - 1]) * 0.5f;
        point = middle.xyz - contact.normal * SEPARATION(middle);
    }
    return (Hit){rotate_vec(obstacle.frame.rotation, contact.normal),
                 transform_point(obstacle.frame, point),
                 share,
                 obstacle.proxy,
                 obstacle.body,
                 candidate->traits};
}

// The first hit that has all of `traits` and is not excluded.
OUTLINE Hit first_hitbox_hit(Nearby *nearby, const HitboxSweep *hitbox, uint traits, const uint *excluded,
                             uint excluded_count) {
    Hit best = {.measure = 1};
    CandidateSearch search;
    bool swings = hitbox->convex.kind == SHAPE_BOX;
    search_begin(&search, nearby,
                 swings ? swing_bounds(hitbox)
                        : aabb_swept(convex_aabb(&hitbox->convex, hitbox->from), hitbox->motion));
    for (LISTED Candidate *candidate; (candidate = search_next(&search, nearby));) {
        if ((candidate->traits & (traits | TRAIT_ONE_WAY)) == traits &&
            !is_listed(excluded, excluded_count, shape_of_proxy(nearby, candidate->proxy)->body)) {
            keep_nearer_hit(&best, swings ? swing_at_piece(nearby, candidate, hitbox)
                                          : sweep_hitbox_at_piece(nearby, candidate, hitbox));
        }
    }
    return best;
}

// Zero for a body that cannot be pushed.
INLINE float3 strike_impulse(const Nearby *nearby, Hit *hit, float3 forward, float3 velocity) {
    float mass = nearby->settings.mass;
    if (hit->traits & TRAIT_CHARACTER) {
        return forward * (KNOCK_BACK * mass * (PUNCH_SPEED + max(dot(velocity, forward), 0.0f)));
    }
    if (!(hit->traits & TRAIT_PUSHABLE)) {
        return 0;
    }
    float3 direction = normalize_or(forward + UP * PUNCH_LIFT, UP);
    // The point moves most of the way to the centre of mass, or a crate would spin on the spot instead of flying.
    float3 centre = inv_transform_point(nearby->frame, LOAD3(nearby->world.poses[hit->body].position));
    hit->point = mix(hit->point, centre, PUNCH_CENTRING);
    EffectiveMass effective = effective_mass_at(nearby, hit, direction);
    float speed = PUNCH_SPEED + max(dot(velocity, direction), 0.0f);
    return direction *
           (impulse_to_match(nearby, hit, effective, direction, speed, PUNCH_MASS * mass) * effective.impulse_scale);
}

// Appends to the record's strikes until they are full.
OUTLINE void record_strikes(Nearby *nearby, const HitboxSweep *hitbox, float duration,
                            const global MoverCommand *command, global MoverRecord *record) {
    float3 forward = (float3)(sin(record->state.heading), 0, DIMENSIONS == 3 ? cos(record->state.heading) : 0);
    uint excluded[MAX_STRUCK + MAX_STRIKES + 1] = {record->state.ground_body};
    for (uint k = 0; k < MAX_STRUCK; k++) {
        excluded[1 + k] = command->struck[k];
    }
    for (uint k = 0; k < MAX_STRIKES; k++) {
        global Strike *strike = record->strikes + k;
        if (!strike->push.body) {
            Hit hit = first_hitbox_hit(nearby, hitbox, 0, excluded, 1 + MAX_STRUCK + k);
            if (!hit.proxy) {
                return;
            }
            vstore3(to_world(nearby, hit.point), 0, strike->point);
            vstore3(axes_mul(nearby->axes, hit.normal), 0, strike->normal);
            float3 velocity = swing_travel_at(hitbox, hit.measure, hit.point) / duration;
            strike->speed = max(dot(velocity_at(nearby, hit.body, hit.point) - velocity, hit.normal), 0.0f);
            float3 outward = normalize_or((float3)(hit.point.x, 0, hit.point.z), forward);
            bool is_aside = command->flags & MOVE_STRIKES_AROUND && dot(outward, forward) < AHEAD_COSINE;
            float3 impulse = strike_impulse(nearby, &hit, is_aside ? outward : forward, LOAD3(record->state.velocity));
            record_push(&strike->push, nearby, &hit, impulse);
            strike->push.body = hit.body;
        }
        excluded[1 + MAX_STRUCK + k] = strike->push.body;
    }
}
