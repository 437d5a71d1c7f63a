// What a character and dynamic bodies do to each other. Its impulses act before the next tick's solver.
#pragma once

#include "kernels/character/controller/slide.cl"

// Bodies are sent ahead this much faster than is needed, for what friction and their neighbours will take back.
// From 2 upwards, a steady push would judder.
#define PUSH_GAIN 1.6f
// A body that comes at it slower than this, in m/s, is only leaning on it.
#define SHOVE_SPEED 0.1f
// Skin to spare, since a body that is not foreseen is stopped dead by the puppet, or stops the character for a tick.
#define FORESIGHT (3 * SKIN)

INLINE bool is_listed(const uint *bodies, uint count, uint body) {
    bool found = false;
    for (uint i = 0; i < count; i++) {
        found |= bodies[i] == body;
    }
    return found;
}

// The first body with one of `traits` that is not listed, along a sweep or overlapping its start.
OUTLINE Hit next_target(Nearby *nearby, const Convex *probe, float3 from, float3 motion, float skin, uint traits,
                        const uint *spared, uint spared_count) {
    Hit best = {.measure = 1};
    Search search;
    search_begin(&search, nearby, bounds_swept(probe_bounds(probe, from, skin), motion));
    for (Cached *cached; (cached = search_next(&search, nearby));) {
        if (!(cached->traits & traits) ||
            is_listed(spared, spared_count, shape_of_proxy(nearby, cached->proxy)->body)) {
            continue;
        }
        Hit hit = {.measure = 1};
        if (fence_gap(cached->fence, probe, from) <= 0) {
            hit = touch_piece(nearby, cached, probe, from, 0);
        }
        hit.measure = max(hit.measure, 0.0f);
        keep_if_first(&best, hit.measure == 0 ? hit : cast_at_piece(nearby, cached, probe, from, motion, skin));
    }
    return best;
}

// A body as a character feels it at one point, along one direction.
typedef struct Heft {
    float inverse_mass; // there, with any filter's mass in place of its own
    float real_share;   // an impulse that the character feels is this many times as much for the body
} Heft;

OUTLINE Heft heft_of(const Nearby *nearby, const Hit *hit, float3 direction) {
    const global Mass *mass = nearby->collision_world.masses + hit->body;
    const global Pose *pose = nearby->collision_world.poses + hit->body;
    float3 lever = cross(to_world(nearby, hit->point) - LOAD3(pose->position), axes_outer(nearby->axes, direction));
    float inverse_mass =
        mass->inverse_mass + dot(lever, spin_from(LOAD4(pose->rotation), LOAD3(mass->inverse_inertia), lever));
    float felt = treatment_of_proxy(nearby, hit->proxy).mass;
    float real_share = felt > 0 && mass->inverse_mass > 0 ? 1 / (felt * mass->inverse_mass) : 1;
    return (Heft){inverse_mass * real_share, real_share};
}

// The impulse along `direction` that brings a body's point to the speed of a striker of the given mass, which slows
// too.
INLINE float impulse_to_match(const Nearby *nearby, const Hit *hit, Heft heft, float3 direction, float speed,
                              float mass) {
    return max(speed - dot(velocity_at(nearby, hit->body, hit->point), direction), 0.0f) /
           (1 / mass + heft.inverse_mass);
}

INLINE void record_push(global Push *push, const Nearby *nearby, const Hit *hit, float3 impulse) {
    push->body = dot(impulse, impulse) > 0 ? hit->body : 0;
    vstore3(to_world(nearby, hit->point), 0, push->point);
    vstore3(axes_outer(nearby->axes, impulse), 0, push->impulse);
}

// The speed, as a negative measure, at which a body will drive it along the hit's normal; else a measure of 1. Its
// puppet stands still unless it is told to, so a body that only follows it counts too, at the character's own speed.
OUTLINE Hit blow_from(Mover *mover, Cached *cached, float3 centre, float3 velocity, float3 carried) {
    Nearby *nearby = &mover->nearby;
    float3 coming = velocity_at(nearby, shape_of_proxy(nearby, cached->proxy)->body, centre) - carried;
    if (norm(coming) <= SHOVE_SPEED) {
        return (Hit){.measure = 1};
    }
    Hit hit = cast_at_piece(nearby, cached, &mover->probe, centre, (velocity - coming) * mover->duration, FORESIGHT);
    bool meets = hit.measure <= 1;
    if (!meets && dot(velocity, coming) > 0) {
        hit = cast_at_piece(nearby, cached, &mover->probe, centre, -coming * mover->duration, FORESIGHT);
    }
    if (hit.measure > 1 || fabs(hit.normal.y) > 0.7f) {
        return (Hit){.measure = 1};
    }
    hit.normal = direction_or(flat(hit.normal), 0);
    float speed = dot(velocity_at(nearby, hit.body, hit.point) - carried, hit.normal), own = dot(velocity, hit.normal);
    float share = meets ? 1 / (1 + nearby->settings.mass * heft_of(nearby, &hit, hit.normal).inverse_mass) : 0;
    hit.measure = speed > SHOVE_SPEED ? -mix(own, max(speed, own), share) : 1;
    return hit;
}

// The hardest blow that a dynamic body will give it in the next tick: returns the velocity that the two then share, or
// 0. It records no impulse, since the solver slows the body against a puppet that has this velocity, and bounces it
// too.
INLINE float3 yield_to_bodies(Mover *mover, float3 feet, float3 velocity, float3 carried, uint ground_body) {
    Nearby *nearby = &mover->nearby;
    float3 centre = centre_above(mover, feet);
    Hit hardest = {.measure = 0};
    Search search;
    search_begin(&search, nearby, probe_bounds(&mover->probe, centre, SKIN));
    for (Cached *cached; (cached = search_next(&search, nearby));) {
        if (cached->traits & TRAIT_PUSHABLE && shape_of_proxy(nearby, cached->proxy)->body != ground_body) {
            keep_if_first(&hardest, blow_from(mover, cached, centre, velocity, carried));
        }
    }
    float3 shove = hardest.normal * -hardest.measure;
    if (hardest.proxy) {
        float gain = -hardest.measure - dot(velocity, hardest.normal);
        if (gain > 0) {
            record_hit(mover, &hardest, mover->velocity + hardest.normal * gain);
        }
        shove = flat(shift(mover, feet, shove * mover->duration) - feet) / mover->duration;
    }
    return shove;
}

// Pushes the bodies that the next move will meet, so that they are out of its way by then. Pushing only what has
// already blocked it would cost the character a tick for each crate. Returns the velocity that it has left.
INLINE float3 push_ahead(Mover *mover, float3 feet, float3 velocity, float3 carried, uint ground_body,
                         global Push *pushes) {
    Nearby *nearby = &mover->nearby;
    // Taller, for what is about to fall in front of its face.
    Convex probe = mover->probe;
    probe.half_size.y += FORESIGHT;
    float3 centre = centre_above(mover, feet) + UP * FORESIGHT, motion = velocity * mover->duration;
    float mass = nearby->settings.mass;
    uint spared[PUSH_LANDING + 1] = {ground_body};
    for (uint i = 0; i < PUSH_LANDING && dot(motion, motion) > 0; i++) {
        Hit hit = next_target(nearby, &probe, centre, motion, SKIN, TRAIT_PUSHABLE, spared, i + 1);
        if (!hit.proxy) {
            break;
        }
        spared[i + 1] = hit.body;
        float3 direction = -direction_or(flat(hit.normal), 0);
        float speed = dot(velocity - motion * (hit.measure / mover->duration), direction);
        Heft heft = heft_of(nearby, &hit, direction);
        bool is_step = hit.point.y - feet.y < mover->step_height && !(hit.traits & TRAIT_NO_STEP) &&
                       nearby->collision_world.masses[hit.body].inverse_mass * heft.real_share * mass < 4;
        if (is_step || is_walkable(mover, &hit) || speed <= 0) {
            continue;
        }
        float impulse = impulse_to_match(nearby, &hit, heft, direction, PUSH_GAIN * speed + dot(carried, direction),
                                         mass / PUSH_GAIN);
        // It cannot give more than it has, even to a body that is coming at it.
        impulse = min(impulse, mass * max(dot(velocity, direction), 0.0f));
        record_push(pushes + i, nearby, &hit, direction * (impulse * heft.real_share));
        record_hit(mover, &hit, mover->velocity - direction * (impulse / mass));
        velocity -= direction * (impulse / mass);
    }
    return velocity;
}

// Landing on a body, or meeting one with its head.
INLINE void push_vertically(const Mover *mover, const Hit *hit, float vertical_speed, global Push *push) {
    const Nearby *nearby = &mover->nearby;
    if (hit->traits & TRAIT_PUSHABLE) {
        Heft heft = heft_of(nearby, hit, -hit->normal);
        float impulse =
            impulse_to_match(nearby, hit, heft, -hit->normal, -vertical_speed * hit->normal.y, nearby->settings.mass);
        record_push(push, nearby, hit, -hit->normal * (impulse * heft.real_share));
    }
}

// Its weight, up to what a light body can carry: a hundred times its own would press it into the floor.
INLINE void press_ground(const Mover *mover, const Hit *ground, float gravity, global Push *push) {
    const Nearby *nearby = &mover->nearby;
    if (ground->body && ground->traits & TRAIT_PUSHABLE) {
        float load = min(nearby->settings.mass * heft_of(nearby, ground, UP).real_share,
                         4 / nearby->collision_world.masses[ground->body].inverse_mass);
        record_push(push, nearby, ground, -UP * (load * gravity * mover->duration));
    }
}
