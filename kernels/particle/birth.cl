// New particles. Each one's random numbers are a hash of its emitter's seed and its serial number, so they do not
// depend on where in the pool it lies.
#pragma once

#include "kernels/compute/lane_math.cl"
#include "kernels/particle/types.h"

#define SPLAT(array) vec((array)[0], (array)[1], (array)[2])

typedef struct ParticleLanes {
    Vec position, velocity;
    Real life;
    Index traits;
} ParticleLanes;

INLINE Index scramble(Index bits) {
    bits = (bits ^ bits >> 16) * 0x85ebca6bU;
    bits = (bits ^ bits >> 13) * 0xc2b2ae35U;
    return bits ^ bits >> 16;
}

// From 0 up to 1.
INLINE Real next_random(Index *state) {
    *state += 0x9e3779b9U;
    return as_real(scramble(*state) >> 9 | 0x3f800000U) - 1.0f;
}

INLINE Real next_signed(Index *state) {
    return 2.0f * next_random(state) - 1.0f;
}

// Two parabolas that are within 0.06 of the sine of this many turns.
INLINE Real wave(Real turns) {
    Real part = turns - lane_round(turns);
    return part * (8.0f - 16.0f * fabs(part));
}

// Within 0.0011. The built-in sine would be most of the cost of a birth.
INLINE Real sine_of_turns(Real turns) {
    Real rough = wave(turns);
    return rough * (0.775f + 0.225f * fabs(rough));
}

// A unit vector in a cone round x, uniform over the cap; in 2D, over the arc.
INLINE Vec random_in_cone(Index *state, float angle, float cosine) {
    Real turns = DIMENSIONS == 3 ? next_random(state) : next_signed(state) * angle * (0.5f * M_1_PI_F);
    Real c = sine_of_turns(turns + 0.25f), s = sine_of_turns(turns), scale = 1.0f / sqrt(c * c + s * s);
    if (DIMENSIONS == 2) {
        return vec(c * scale, s * scale, 0.0f);
    }
    Real along = 1.0f - next_random(state) * (1.0f - cosine);
    scale *= sqrt(lane_max(1.0f - along * along, 0.0f));
    return vec(along, c * scale, s * scale);
}

// The largest of n uniform numbers is distributed as the distance from the centre of an n-dimensional ball.
INLINE Vec random_in_ball(Index *state, float radius) {
    Real distance = 0.0f;
    for (int i = 0; i < DIMENSIONS; i++) {
        distance = lane_max(distance, next_random(state));
    }
    return vec_scale(random_in_cone(state, M_PI_F, -1), distance * radius);
}

// `number` counts the tick's births from 0. Sets `age` to the seconds for which each must then be moved.
OUTLINE void give_birth(const global EmitterRow *emitter, const global EmitterFrame *place, Index number, float dt,
                        ParticleLanes *born, Real *age) {
    const global Births *births = &emitter->births;
    Index state = scramble(scramble(number + births->serial) ^ emitter->seed);
    born->traits = state & RANDOM_TRAITS;
    born->life = 1.0f;

    // Steady births are spread over the tick, and along the emitter's path, so that a trail has no clumps.
    Mask is_steady = number < births->steady_count;
    Real steady_age = births->youngest_age + to_real(births->steady_count - 1 - number) * births->interval;
    *age = is_steady ? steady_age : (Real)dt;
    Real behind = is_steady ? lane_min(steady_age / dt, 1.0f) : (Real)0.0f;
    Vec position = vec_add_scaled(SPLAT(place->origin), SPLAT(place->moved), -behind * (1 - emitter->follow));
    for (int axis = 0; axis < DIMENSIONS; axis++) {
        position = vec_add_scaled(position, SPLAT(place->box[axis]), next_signed(&state));
    }
    born->position = vec_add(position, random_in_ball(&state, emitter->radius));

    Real speed = emitter->speed[0] + (emitter->speed[1] - emitter->speed[0]) * next_random(&state);
    Vec aimed = vec_scale(random_in_cone(&state, emitter->spread, emitter->spread_cosine), speed);
    Vec velocity = vec_add_scaled(SPLAT(emitter->velocity), SPLAT(place->moved), emitter->inherit_velocity / dt);
    velocity = vec_add_scaled(velocity, SPLAT(place->aim[0]), aimed.x);
    velocity = vec_add_scaled(velocity, SPLAT(place->aim[1]), aimed.y);
    born->velocity = vec_add_scaled(velocity, SPLAT(place->aim[2]), aimed.z);
}
