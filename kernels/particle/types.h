// The particle tables, shared by the host, the kernels and the renderer.
#ifndef KERNELS_PARTICLE_TYPES_H
#define KERNELS_PARTICLE_TYPES_H

#include "kernels/compute/shared.h"

// Emitters own the pool in blocks of this many particles, so that a lane group has one emitter.
#define PARTICLE_BLOCK 8U

// Particle.traits: random bits from its birth, and above them how far it has settled on a surface, up to FULLY_SETTLED.
#define RANDOM_TRAITS 0xffffffU
#define LIFETIME_TRAITS 0xfffU // these choose its lifetime
#define SETTLED_SHIFT 24
#define FULLY_SETTLED 255U

// One row of eight words. A dead particle is all zeros. Saves hold these.
typedef struct Particle {
    float position[3];
    float life; // the fraction that is left
    float velocity[3];
    uint32_t traits;
} Particle;

enum { PARENT_NONE, PARENT_BODY, PARENT_BONE, PARENT_LOST, PARENT_ATTACHMENT };

// The particles that an emitter gives birth to in one tick: first the steady ones, oldest first, and then the bursts.
typedef struct Births {
    uint32_t count, steady_count;
    uint32_t serial;              // of the first; with the seed, it gives all of a particle's random numbers
    uint32_t steps;               // that their first motion is split into: 1, unless the emitter is prewarmed
    float interval, youngest_age; // s, of the steady ones
} Births;

// What the host tells the kernels about an emitter, on every tick. The fields are keel_emitter_def's, scaled.
typedef struct EmitterRow {
    uint32_t first, capacity, head; // its ring in the pool, and where in the ring the next particle goes
    Births births;
    uint32_t seed;
    uint32_t parent_kind, parent;   // the second is an index into the poses or the bones
    uint32_t has_jumped;            // it did not travel here from its last origin
    float position[3], rotation[4]; // relative to the parent
    float box[3], radius;
    float direction[3], spread, spread_cosine;
    float lifetime[2], speed[2];
    float velocity[3], inherit_velocity, follow;
    float acceleration[3]; // with gravity
    float drag, wind[3];
    float turbulence, eddies_per_metre, eddy_phases[2];
    float taper, taper_axis[3]; // the axis is 0 to use the direction
    uint32_t collides_with;
    float restitution, friction;
} EmitterRow;

// Where an emitter is. Only the origin lasts from tick to tick.
typedef struct EmitterFrame {
    float origin[3];
    float moved[3];  // since the last tick
    float box[3][3]; // half of each side
    float aim[3][3]; // the direction, and two axes across it
} EmitterFrame;

#endif
