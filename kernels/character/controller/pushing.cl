// Pushing between a character and dynamic bodies. The recorded impulses are applied before the next tick's solver.
#pragma once

#include "kernels/character/controller/knocks.cl"

// Bodies are pushed this many times faster than needed, since friction and their neighbours take some of it back. From
// 2 upwards, a steady push judders.
#define PUSH_GAIN 1.6f
// A margin for predicted contacts. A body that is not predicted stops dead on the kinematic proxy, or blocks the
// character for a tick.
#define LOOKAHEAD_MARGIN (3 * SKIN)

INLINE bool is_listed(const uint *bodies, uint count, uint body) {
    bool found = false;
    for (uint i = 0; i < count; i++) {
        found |= bodies[i] == body;
    }
    return found;
}

// The first pushable body, other than those excluded, that a sweep hits or starts inside.
OUTLINE Hit next_pushable_body(Nearby *nearby, const Convex *probe, float3 from, float3 motion, const uint *excluded,
                               uint excluded_count) {
    Hit best = {.measure = 1};
    CandidateSearch search;
    search_begin(&search, nearby, aabb_swept(probe_bounds(probe, from, SKIN), motion));
    for (LISTED Candidate *candidate; (candidate = search_next(&search, nearby));) {
        if (!(candidate->traits & TRAIT_PUSHABLE) ||
            is_listed(excluded, excluded_count, shape_of_proxy(nearby, candidate->proxy)->body)) {
            continue;
        }
        Hit hit = {.measure = 1};
        if (plane_gap(candidate->plane, probe, from) <= 0) {
            hit = closest_point_on_piece(nearby, candidate, probe, from, 0);
        }
        hit.measure = max(hit.measure, 0.0f);
        keep_nearer_hit(&best, hit.measure == 0 ? hit : cast_at_piece(nearby, candidate, probe, from, motion, SKIN));
    }
    return best;
}

// A body's effective mass at one point, along one direction.
typedef struct EffectiveMass {
    float inverse_mass;  // with a filter's mass, if any, in place of the body's
    float impulse_scale; // converts an impulse on that mass to one on the real body
} EffectiveMass;

OUTLINE EffectiveMass effective_mass_at(const Nearby *nearby, const Hit *hit, float3 direction) {
    const global Mass *mass = nearby->world.masses + hit->body;
    const global Pose *pose = nearby->world.poses + hit->body;
    float3 lever = cross(to_world(nearby, hit->point) - LOAD3(pose->position), axes_mul(nearby->axes, direction));
    float inverse_mass =
        mass->inverse_mass + dot(lever, inertia_mul(LOAD4(pose->rotation), LOAD3(mass->inverse_inertia), lever));
    float filter_mass = response_to_proxy(nearby, hit->proxy).mass;
    float impulse_scale = filter_mass > 0 && mass->inverse_mass > 0 ? 1 / (filter_mass * mass->inverse_mass) : 1;
    return (EffectiveMass){inverse_mass * impulse_scale, impulse_scale};
}

// The impulse along `direction` of a perfectly inelastic collision between the body and a mass moving at `speed`.
INLINE float impulse_to_match(const Nearby *nearby, const Hit *hit, EffectiveMass effective, float3 direction,
                              float speed, float mass) {
    return max(speed - dot(velocity_at(nearby, hit->body, hit->point), direction), 0.0f) /
           (1 / mass + effective.inverse_mass);
}

INLINE void record_push(global Push *push, const Nearby *nearby, const Hit *hit, float3 impulse) {
    push->body = dot(impulse, impulse) > 0 ? hit->body : 0;
    vstore3(to_world(nearby, hit->point), 0, push->point);
    vstore3(axes_mul(nearby->axes, impulse), 0, push->impulse);
}

// Predicts a body's impact. The measure is minus the speed that it will give the character along the normal, or 1 for
// no impact. The kinematic proxy is at rest unless given a velocity, so a body that only follows the character counts
// too, at the character's own speed.
OUTLINE Hit incoming_impact(Mover *mover, LISTED Candidate *candidate, float3 centre, float3 velocity, float3 carried) {
    Nearby *nearby = &mover->nearby;
    float3 approach = velocity_at(nearby, shape_of_proxy(nearby, candidate->proxy)->body, centre) - carried;
    if (norm(approach) <= SHOVE_SPEED) {
        return (Hit){.measure = 1};
    }
    Hit hit = cast_at_piece(nearby, candidate, &mover->probe, centre, (velocity - approach) * mover->duration,
                            LOOKAHEAD_MARGIN);
    bool meets = hit.measure <= 1;
    if (!meets && dot(velocity, approach) > 0) {
        hit = cast_at_piece(nearby, candidate, &mover->probe, centre, -approach * mover->duration, LOOKAHEAD_MARGIN);
    }
    if (hit.measure > 1 || fabs(hit.normal.y) > SIDE_NORMAL_LIMIT) {
        return (Hit){.measure = 1};
    }
    hit.normal = normalize_or(horizontal_part(hit.normal), 0);
    float speed = dot(velocity_at(nearby, hit.body, hit.point) - carried, hit.normal), own = dot(velocity, hit.normal);
    float share =
        meets ? 1 / (1 + nearby->settings.mass * effective_mass_at(nearby, &hit, hit.normal).inverse_mass) : 0;
    hit.measure = speed > SHOVE_SPEED ? -mix(own, max(speed, own), share) : 1;
    return hit;
}

OUTLINE Hit strongest_impact(Mover *mover, float3 centre, float3 velocity, float3 carried, uint ground_body) {
    Nearby *nearby = &mover->nearby;
    Hit strongest = {.measure = 0};
    CandidateSearch search;
    search_begin(&search, nearby, probe_bounds(&mover->probe, centre, SKIN));
    for (LISTED Candidate *candidate; (candidate = search_next(&search, nearby));) {
        if (candidate->traits & TRAIT_PUSHABLE && shape_of_proxy(nearby, candidate->proxy)->body != ground_body) {
            keep_nearer_hit(&strongest, incoming_impact(mover, candidate, centre, velocity, carried));
        }
    }
    return strongest;
}

// Returns the kinematic proxy's velocity for the strongest impact predicted for the next tick, or 0. No impulse is
// recorded: the solver slows and bounces the body against the proxy. One that can give way has the character's own
// speed, and one that a wall pins has their common speed, as far as there is room.
INLINE float3 yield_to_bodies(Mover *mover, float3 feet, float3 velocity, float3 carried, const Hit *ground,
                              global Yield *yield) {
    Hit strongest = strongest_impact(mover, centre_above(mover, feet), velocity, carried, ground->body);
    float3 shove = strongest.normal * -strongest.measure;
    float mass = mover->nearby.settings.mass *
                 (strongest.proxy ? effective_mass_at(&mover->nearby, &strongest, strongest.normal).impulse_scale : 1);
    bool yields = plan_yield(mover, feet, shove, mass, ground->body && ground->traits & TRAIT_PUSHABLE, yield);
    if (!strongest.proxy) {
        return 0;
    }
    float own = dot(velocity, strongest.normal), gain = -strongest.measure - own;
    if (gain > 0) {
        record_hit(mover, &strongest, mover->velocity + strongest.normal * gain);
    }
    shove = yields ? strongest.normal * max(own, 0.0f) : shove;
    return horizontal_part(forced_move(mover, feet, shove * mover->duration) - feet) / mover->duration;
}

// Pushes the bodies that the next move will hit, so that they are out of the way by then. Pushing only on contact would
// stall the character for a tick at each crate. Returns the character's remaining velocity.
INLINE float3 push_ahead(Mover *mover, float3 feet, float3 velocity, float3 carried, uint ground_body,
                         global Push *pushes) {
    Nearby *nearby = &mover->nearby;
    // The probe is taller, to catch a body that is about to fall in front of the character.
    Convex probe = mover->probe;
    probe.half_size.y += LOOKAHEAD_MARGIN;
    float3 centre = centre_above(mover, feet) + UP * LOOKAHEAD_MARGIN, motion = velocity * mover->duration;
    float mass = nearby->settings.mass;
    uint excluded[PUSH_LANDING + 1] = {ground_body};
    for (uint i = 0; i < PUSH_LANDING && dot(motion, motion) > 0; i++) {
        Hit hit = next_pushable_body(nearby, &probe, centre, motion, excluded, i + 1);
        if (!hit.proxy) {
            break;
        }
        excluded[i + 1] = hit.body;
        float3 direction = -normalize_or(horizontal_part(hit.normal), 0);
        float speed = dot(velocity - motion * (hit.measure / mover->duration), direction);
        EffectiveMass effective = effective_mass_at(nearby, &hit, direction);
        bool is_step = hit.point.y - feet.y < mover->step_height && !(hit.traits & TRAIT_NO_STEP) &&
                       nearby->world.masses[hit.body].inverse_mass * effective.impulse_scale * mass < LIGHT_MASS_RATIO;
        if (is_step || is_walkable(mover, &hit) || speed <= 0) {
            continue;
        }
        float impulse = impulse_to_match(nearby, &hit, effective, direction,
                                         PUSH_GAIN * speed + dot(carried, direction), mass / PUSH_GAIN);
        // The impulse is limited to the character's momentum, even against an approaching body.
        impulse = min(impulse, mass * max(dot(velocity, direction), 0.0f));
        record_push(pushes + i, nearby, &hit, direction * (impulse * effective.impulse_scale));
        record_hit(mover, &hit, mover->velocity - direction * (impulse / mass));
        velocity -= direction * (impulse / mass);
    }
    return velocity;
}

// The impulse from landing on a body, or hitting one from below.
INLINE void push_vertically(const Mover *mover, const Hit *hit, float vertical_speed, global Push *push) {
    const Nearby *nearby = &mover->nearby;
    if (hit->traits & TRAIT_PUSHABLE) {
        EffectiveMass effective = effective_mass_at(nearby, hit, -hit->normal);
        float impulse = impulse_to_match(nearby, hit, effective, -hit->normal, -vertical_speed * hit->normal.y,
                                         nearby->settings.mass);
        record_push(push, nearby, hit, -hit->normal * (impulse * effective.impulse_scale));
    }
}

// Loads the ground body with the character's weight.
INLINE void apply_weight(const Mover *mover, const Hit *ground, float gravity, global Push *push) {
    const Nearby *nearby = &mover->nearby;
    if (ground->body && ground->traits & TRAIT_PUSHABLE) {
        float load = nearby->settings.mass * effective_mass_at(nearby, ground, UP).impulse_scale;
        record_push(push, nearby, ground, -UP * (load * gravity * mover->duration));
    }
}
