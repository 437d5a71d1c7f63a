// Blows: a shape on a bone is swept from its last place to its new one, and strikes each thing once.
#pragma once

#include "kernels/character/controller/pushing.cl"

// A blow is a collision with this many times the character's mass, at this speed plus its own, aimed a little upwards.
#define PUNCH_MASS 3.0f
#define PUNCH_SPEED 8.0f
#define PUNCH_LIFT 0.25f
#define PUNCH_CENTRING 0.7f
// Another character keeps its feet, and is sent back at this share of that speed, if the two weigh the same.
#define KNOCK_BACK 0.4f

// In the character's own frame.
typedef struct Swing {
    Convex convex;
    Frame from;
    float3 motion;
} Swing;

// Its measure is over 1 for a miss, and 0 if they overlap from the start.
OUTLINE Hit swing_at_piece(const Nearby *nearby, const Cached *cached, const Swing *swing) {
    Obstacle obstacle = nearby_obstacle(nearby, cached->proxy);
    Frame at = frame_inner(obstacle.frame, swing->from);
    float3 motion = turn_back(obstacle.frame.rotation, swing->motion);
    Contact contact;
    collide(&obstacle.convex, &swing->convex, at, (Range){0, SWEEP_TOLERANCE}, &contact);
    float share = contact.gap <= 0 ? 0
                  : contact.gap > -dot(motion, contact.normal)
                      ? 2
                      : cast_convex(&obstacle.convex, &swing->convex, at, motion, 0, &contact);
    float depth = convex_support(&swing->convex, -turn_back(at.rotation, contact.normal)) + contact.gap;
    float3 point = at.position + motion * share - contact.normal * depth;
    if (contact.count > 0) {
        float4 middle = (contact.points[0] + contact.points[contact.count - 1]) * 0.5f;
        point = middle.xyz - contact.normal * middle.w;
    }
    return (Hit){turn(obstacle.frame.rotation, contact.normal),
                 to_outer(obstacle.frame, point),
                 share,
                 obstacle.proxy,
                 obstacle.body,
                 cached->traits};
}

// The first thing in the way that has all of `traits` and is not listed.
OUTLINE Hit first_in_swing(Nearby *nearby, const Swing *swing, uint traits, const uint *spared, uint spared_count) {
    Hit best = {.measure = 1};
    Search search;
    search_begin(&search, nearby, bounds_swept(convex_bounds(&swing->convex, swing->from), swing->motion));
    for (Cached *cached; (cached = search_next(&search, nearby));) {
        if ((cached->traits & (traits | TRAIT_ONE_WAY)) == traits &&
            !is_listed(spared, spared_count, shape_of_proxy(nearby, cached->proxy)->body)) {
            keep_if_first(&best, swing_at_piece(nearby, cached, swing));
        }
    }
    return best;
}

// Scenery takes none.
INLINE float3 impulse_of_blow(const Nearby *nearby, Hit *hit, float3 forward, float3 velocity) {
    float mass = nearby->settings.mass;
    if (hit->traits & TRAIT_CHARACTER) {
        return forward * (KNOCK_BACK * mass * (PUNCH_SPEED + max(dot(velocity, forward), 0.0f)));
    }
    if (!(hit->traits & TRAIT_PUSHABLE)) {
        return 0;
    }
    float3 direction = direction_or(forward + UP * PUNCH_LIFT, UP);
    // Most of the blow goes through the centre, or a crate would spin on the spot instead of flying.
    float3 centre = to_inner(nearby->frame, LOAD3(nearby->collision_world.poses[hit->body].position));
    hit->point = mix(hit->point, centre, PUNCH_CENTRING);
    Heft heft = heft_of(nearby, hit, direction);
    float speed = PUNCH_SPEED + max(dot(velocity, direction), 0.0f);
    return direction * (impulse_to_match(nearby, hit, heft, direction, speed, PUNCH_MASS * mass) * heft.real_share);
}

// Adds to the record's strikes, while it has room.
OUTLINE void strike_along(Nearby *nearby, const Swing *swing, float duration, const global MoverCommand *command,
                          global MoverRecord *record) {
    float3 forward = (float3)(sin(record->state.heading), 0, DIMENSIONS == 3 ? cos(record->state.heading) : 0);
    uint spared[MAX_STRUCK + MAX_STRIKES + 1] = {record->state.ground_body};
    for (uint k = 0; k < MAX_STRUCK; k++) {
        spared[1 + k] = command->struck[k];
    }
    for (uint k = 0; k < MAX_STRIKES; k++) {
        global Strike *strike = record->strikes + k;
        if (!strike->push.body) {
            Hit hit = first_in_swing(nearby, swing, 0, spared, 1 + MAX_STRUCK + k);
            if (!hit.proxy) {
                return;
            }
            vstore3(to_world(nearby, hit.point), 0, strike->point);
            vstore3(axes_outer(nearby->axes, hit.normal), 0, strike->normal);
            strike->speed =
                max(dot(velocity_at(nearby, hit.body, hit.point) - swing->motion / duration, hit.normal), 0.0f);
            float3 impulse = impulse_of_blow(nearby, &hit, forward, LOAD3(record->state.velocity));
            record_push(&strike->push, nearby, &hit, impulse);
            strike->push.body = hit.body;
        }
        spared[1 + MAX_STRUCK + k] = strike->push.body;
    }
}
