// The mover's side of a kinematic proxy that gives way in the solver: see kernels/physics/yield.cl. It covers the
// pushes that the mover cannot predict: a body that is knocked within a tick, or that has others behind it.
#pragma once

#include "kernels/character/controller/slide.cl"
#include "kernels/physics/yield.cl"

// In m/s2. A character that nothing is shoving stands still under a steady force of up to this times its mass.
#define FOOT_GRIP 25.0f
// In m/s. Walls are sought as far as a knock of at least this speed would take a character in a tick.
#define EXPECTED_KNOCK 6.0f

// Returns the velocity that the solver gave the proxy beyond what the character has already, and moves the feet as far.
INLINE float3 follow_knock(Mover *mover, const MoverState *state, const global Yield *yield, float3 *feet) {
    const Nearby *nearby = &mover->nearby;
    uint body = nearby->settings.body;
    float3 start = axes_inv_mul(nearby->axes, LOAD3(state->proxy_velocity)), carried = LOAD3(state->carrier_velocity);
    float3 change = horizontal_part(
        axes_inv_mul(nearby->axes, LOAD3(nearby->world.motions[body].velocity) - LOAD3(state->proxy_velocity)));
    float3 away = normalize_or(change, 0);
    float own = max(dot(LOAD3(state->shove_velocity), away), dot(mover->velocity, away));
    float gain = dot(start + change - carried, away) - own;
    if (gain <= 0 || norm(change) <= yield->grip * mover->duration) {
        return 0;
    }
    float3 moved = axes_inv_mul(nearby->axes, LOAD3(nearby->world.poses[body].position) - nearby->frame.position);
    float distance =
        clamp(dot(moved, away) - (dot(carried, away) + own) * mover->duration, 0.0f, gain * mover->duration);
    *feet = forced_move(mover, *feet, away * distance);
    return away * gain;
}

// Finds what would stop the character within `distance`. Returns false if there are more walls than a Yield holds.
OUTLINE bool find_walls(Mover *mover, float3 feet, float distance, bool is_on_pushable, global Yield *yield) {
    uint ignored_traits = mover->nearby.ignored_traits, count = 0;
    // The proxy has no contact with the body underfoot, so the solver would not stop it at that body's railing.
    mover->nearby.ignored_traits |= TRAIT_CHARACTER | (is_on_pushable ? 0 : TRAIT_PUSHABLE);
    float3 walls[2] = {0, 0};
    for (int side = 0; side < 2 * (DIMENSIONS - 1); side++) {
        float3 direction = (side < 2 ? (float3)(1, 0, 0) : (float3)(0, 0, 1)) * (side % 2 ? -1.0f : 1.0f);
        Hit hit = sweep_shape(mover, feet, direction * (distance * (DIMENSIONS == 3 ? M_SQRT2_F : 1)));
        float3 normal = normalize_or(horizontal_part(hit.normal), 0);
        if (hit.proxy && !is_walkable(mover, &hit) && max(dot(normal, walls[0]), dot(normal, walls[1])) < 0.95f) {
            walls[1] = walls[0], walls[0] = normal, count++;
        }
    }
    mover->nearby.ignored_traits = ignored_traits;
    vstore3(axes_mul(mover->nearby.axes, walls[0]), 0, yield->walls[0]);
    vstore3(axes_mul(mover->nearby.axes, walls[1]), 0, yield->walls[1]);
    return count <= 2;
}

// Lets the proxy give way in the next tick, unless a predicted shove would pin it to a wall. `mass` is the character's,
// as the body that shoves it feels it.
INLINE bool plan_yield(Mover *mover, float3 feet, float3 shove, float mass, bool is_on_pushable, global Yield *yield) {
    float distance = max(norm(shove), EXPECTED_KNOCK) * mover->duration;
    bool yields = find_walls(mover, feet, distance, is_on_pushable, yield) &&
                  mobility_of(yield, axes_mul(mover->nearby.axes, normalize_or(shove, 0))) > 0;
    yield->inverse_mass = yields ? 1 / mass : 0;
    yield->grip = dot(shove, shove) > 0 ? 0 : FOOT_GRIP;
    return yields;
}
