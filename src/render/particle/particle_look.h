// What one particle looks like at the moment that is drawn.
#pragma once

#include "gfx/gfx.h"
#include "world/interpolation.h"

typedef struct ParticleLook {
    vec3s position, velocity;
    float age, progress; // in seconds, and as a fraction of its life
    float settled;       // from 0 in flight to 1 at rest
    float width;         // m
    GfxColor color;
    uint32_t traits;
} ParticleLook;

// False if the particle is dead or not yet born. The index is among the current snapshot's particles.
bool particle_look(const InterpolatedSnapshot *interpolated, const keel_emitter_def *def, uint32_t index,
                   ParticleLook *look);

typedef enum Trait { TRAIT_SIZE, TRAIT_SHADE, TRAIT_TILT, TRAIT_SPIN, TRAIT_VARIANT, TRAIT_AXIS } Trait;

// One of a particle's own random numbers, from 0 up to 1.
static inline float particle_trait(uint32_t traits, uint32_t trait) {
    uint32_t bits = ((traits & RANDOM_TRAITS) + (trait << SETTLED_SHIFT)) * 0x9e3779b1U;
    bits = (bits ^ bits >> 15) * 0x85ebca6bU;
    return (float)((bits ^ bits >> 13) >> 8) * 0x1p-24f;
}

// Radians.
static inline float particle_angle(const keel_emitter_def *def, const ParticleLook *look) {
    return def->tilt * (2 * particle_trait(look->traits, TRAIT_TILT) - 1) +
           def->spin * (2 * particle_trait(look->traits, TRAIT_SPIN) - 1) * look->age;
}
