// The device's particles, in one pool of which each emitter has a ring, and the launches that step them.
#pragma once

#include "base/range_pool.h"
#include "kernels/particle/types.h"
#include "physics/physics.h"

// Starts zeroed. No result depends on where it lies or on its capacity.
typedef struct ParticleRing {
    uint32_t first, capacity;
    uint32_t head; // where the next particle goes, counted from `first`
} ParticleRing;

// Starts zeroed but for the first two. Emitters are known by their indices.
typedef struct ParticlePool {
    Device *device;
    uint32_t dimensions;
    Program *program; // NULL until the first emitter, so that a world without one never compiles it
    RangePool ranges;
    uint32_t taken; // particles, in all the rings
    Buffer particles, owners, emitters, frames;
} ParticlePool;

void particle_pool_free(ParticlePool *pool);
// Gives the device the program, without putting it to use.
bool particle_pool_compile(const ParticlePool *pool);

// Makes the ring hold at least `count` particles, keeping those that it has. Call it at least once for each emitter.
bool particle_ring_reserve(ParticlePool *pool, uint32_t emitter, ParticleRing *ring, uint64_t count);
void particle_ring_release(ParticlePool *pool, ParticleRing *ring);
// Copies a ring's latest `count` particles, oldest first, from a host copy of the ring.
void particle_ring_unroll(const ParticleRing *ring, const Particle *copy, uint32_t count, void *out);

// Queues a tick. `end` is past the last ring. The rows must not change until the next blocking read.
void particle_pool_enqueue(ParticlePool *pool, const EmitterRow *rows, uint32_t count, uint32_t end, PhysicsView world,
                           const Buffer *bones, float dt);
