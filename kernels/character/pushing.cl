// The impulses that a character gives to dynamic bodies. They act before the next tick's solver.
#pragma once

#include "kernels/character/slide.cl"

// Bodies are sent ahead this much faster than is needed, for what friction and their neighbours will take back.
// From 2 upwards, a steady push would judder.
#define PUSH_GAIN 1.6f

INLINE bool is_listed(const uint *bodies, uint count, uint body) {
    bool found = false;
    for (uint i = 0; i < count; i++) {
        found |= bodies[i] == body;
    }
    return found;
}

// The first dynamic body that is not listed, along a sweep or overlapping its start.
OUTLINE Hit next_target(const Nearby *nearby, const Convex *probe, float3 from, float3 motion, float skin,
                        const uint *spared, uint spared_count) {
    Hit best = {.measure = 1};
    Search search;
    search_begin(&search, nearby, bounds_swept(bounds_grown(convex_bounds(probe, upright_at(from)), skin), motion));
    for (Obstacle obstacle; search_next(&search, nearby, &obstacle);) {
        if (nearby->scenery.masses[obstacle.body].inverse_mass == 0 || is_listed(spared, spared_count, obstacle.body)) {
            continue;
        }
        Frame at = frame_inner(obstacle.frame, upright_at(from));
        Contact contact;
        collide(&obstacle.convex, probe, at, (Range){0, 0}, &contact);
        float3 tried = turn_back(obstacle.frame.rotation, motion);
        float time = contact.gap <= 0 ? 0 : cast(&obstacle.convex, probe, at, tried, skin, SWEEP_TOLERANCE, &contact);
        keep_if_first(&best, &obstacle, probe, from + motion * time, time, &contact);
    }
    return best;
}

// The impulse along `direction` that brings a body's point to the speed of a striker of the given mass, which slows
// too.
INLINE float impulse_to_match(const Scenery *scenery, uint body, float3 point, float3 direction, float speed,
                              float mass) {
    const global Mass *of_body = scenery->masses + body;
    float3 lever = cross(point - LOAD3(scenery->poses[body].position), direction);
    float3 spin = spin_from(LOAD4(scenery->poses[body].rotation), LOAD3(of_body->inverse_inertia), lever);
    float closing = speed - dot(velocity_at(scenery, body, point), direction);
    return of_body->inverse_mass > 0 ? max(closing, 0.0f) / (1 / mass + of_body->inverse_mass + dot(lever, spin)) : 0;
}

INLINE void record_push(global Push *push, uint body, float3 point, float3 impulse) {
    bool is_real = dot(impulse, impulse) > 0;
    push->body = is_real ? body : 0;
    vstore3(is_real ? point : (float3)0, 0, push->point);
    vstore3(is_real ? impulse : (float3)0, 0, push->impulse);
}

// Pushes the bodies that the next move will meet, so that they are out of its way by then. Pushing only what has
// already blocked it would cost the character a tick for each crate. Returns the velocity that it has left.
INLINE float3 push_ahead(const Mover *mover, float3 feet, float3 velocity, uint ground_body, float duration,
                         global Push *pushes) {
    const Scenery *scenery = &mover->nearby.scenery;
    float3 centre = centre_above(mover, feet), motion = velocity * duration;
    float mass = mover->settings.mass;
    uint spared[PUSH_LANDING + 1] = {ground_body};
    Hit hit = {.body = dot(motion, motion) > 0};
    for (uint i = 0; i < PUSH_LANDING; i++) {
        hit = hit.body ? next_target(&mover->nearby, &mover->capsule, centre, motion, SKIN, spared, i + 1) : hit;
        spared[i + 1] = hit.body;
        float3 direction = -direction_or(flat(hit.normal), 0);
        float speed = dot(velocity - motion * (hit.measure / duration), direction);
        bool is_step =
            hit.point.y - feet.y < mover->settings.step_height && scenery->masses[hit.body].inverse_mass * mass < 4;
        float impulse =
            is_step || is_walkable(mover, hit.normal) || speed <= 0
                ? 0
                : impulse_to_match(scenery, hit.body, hit.point, direction, PUSH_GAIN * speed, mass / PUSH_GAIN);
        // It cannot give more than it has, even to a body that is coming at it.
        impulse = min(impulse, mass * max(dot(velocity, direction), 0.0f));
        record_push(pushes + i, hit.body, hit.point, direction * impulse);
        velocity -= direction * (impulse / mass);
    }
    return velocity;
}

// Landing on a body, or meeting one with its head.
INLINE void push_vertically(const Mover *mover, const Slide *moved, float vertical_speed, global Push *push) {
    Hit hit = moved->first_hit;
    float impulse = impulse_to_match(&mover->nearby.scenery, hit.body, hit.point, -hit.normal,
                                     -vertical_speed * hit.normal.y, mover->settings.mass);
    record_push(push, hit.body, hit.point, -hit.normal * impulse);
}
