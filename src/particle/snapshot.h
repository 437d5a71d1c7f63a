// The particles' part of a snapshot.
#pragma once

#include "keel/particle.h"
#include "kernels/particle/types.h"
#include "particle/picture.h"

typedef struct SnapshotEmitter {
    keel_emitter_def def;     // with no texts
    uint32_t first, count;    // among the particles, of which those with no life are dead
    ParticlePicture *picture; // or NULL
} SnapshotEmitter;

// A particle nearly always keeps its index from tick to tick, and its random traits tell whether it has.
typedef struct SnapshotParticles {
    uint32_t emitter_count, count;
    const SnapshotEmitter *emitters;
    const Particle *particles;
} SnapshotParticles;

// Seconds.
static inline float particle_lifetime(const keel_emitter_def *def, const Particle *particle) {
    float share = (float)(particle->traits & LIFETIME_TRAITS) / LIFETIME_TRAITS;
    return def->lifetime[0] + (def->lifetime[1] - def->lifetime[0]) * share;
}
