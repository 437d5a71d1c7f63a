#include "particle/pool.h"

#include "def/emitter_def.h"

#include <string.h>

extern const EmbeddedFile particle_kernels[];

static Program *load_program(const ParticlePool *pool) {
    return program_load(pool->device, &(ProgramDef){"particles", particle_kernels, "kernels/particle/particles.cl",
                                                    pool->dimensions == 2 ? "-DDIMENSIONS=2" : "-DDIMENSIONS=3"});
}

bool particle_pool_compile(const ParticlePool *pool) {
    return load_program(pool) != NULL;
}

void particle_pool_free(ParticlePool *pool) {
    free(pool->ranges.gaps.items);
    buffer_free(&pool->particles);
    buffer_free(&pool->owners);
    buffer_free(&pool->emitters);
    buffer_free(&pool->frames);
}

static size_t owner_bytes(uint32_t particles) {
    return particles / PARTICLE_BLOCK * sizeof(uint32_t);
}

static void set_owner(const ParticlePool *pool, const ParticleRing *ring, uint32_t owner) {
    buffer_fill(pool->device, &pool->owners, owner_bytes(ring->first), owner, owner_bytes(ring->capacity));
}

void particle_ring_release(ParticlePool *pool, ParticleRing *ring) {
    set_owner(pool, ring, 0);
    range_pool_give(&pool->ranges, ring->first, ring->capacity);
    pool->taken -= ring->capacity;
    *ring = (ParticleRing){0};
}

static void copy_particles(const ParticlePool *pool, uint32_t to, uint32_t from, uint32_t count) {
    buffer_copy(pool->device, &pool->particles, to * sizeof(Particle), &pool->particles, from * sizeof(Particle),
                count * sizeof(Particle));
}

bool particle_ring_reserve(ParticlePool *pool, uint32_t emitter, ParticleRing *ring, uint64_t count) {
    if (ring->capacity && count <= ring->capacity) {
        return true;
    }
    uint32_t room = MAX_PARTICLES - (pool->taken - ring->capacity);
    if (MAX(count, 1) > room) {
        return FAIL("it needs room for %llu particles, and the world has %u left of its %d", (unsigned long long)count,
                    room, MAX_PARTICLES);
    }
    // Geometric growth keeps a rate that rises on every tick from moving the ring as often.
    uint32_t wanted = MAX(MAX((uint32_t)count, 1), ring->capacity + ring->capacity / 4);
    ParticleRing grown = {.capacity = MIN(round_up(wanted, PARTICLE_BLOCK), room), .head = ring->capacity};
    pool->program = pool->program ? pool->program : load_program(pool);
    if (!pool->program ||
        !(range_pool_take(&pool->ranges, grown.capacity, &grown.first) || FAIL("there are too many particles"))) {
        return false;
    }
    Device *device = pool->device;
    buffer_reserve(device, &pool->particles, pool->ranges.end * sizeof(Particle));
    buffer_reserve(device, &pool->owners, owner_bytes(pool->ranges.end));
    buffer_reserve(device, &pool->emitters, (emitter + 1) * sizeof(EmitterRow));
    buffer_reserve(device, &pool->frames, (emitter + 1) * sizeof(EmitterFrame));
    // The oldest particle is at the head, and goes first in the new ring.
    uint32_t older = ring->capacity - ring->head;
    copy_particles(pool, grown.first, ring->first + ring->head, older);
    copy_particles(pool, grown.first + older, ring->first, ring->head);
    buffer_fill(device, &pool->particles, (grown.first + ring->capacity) * sizeof(Particle), 0,
                (grown.capacity - ring->capacity) * sizeof(Particle));
    buffer_fill(device, &pool->frames, emitter * sizeof(EmitterFrame), 0, ring->capacity ? 0 : sizeof(EmitterFrame));
    particle_ring_release(pool, ring);
    set_owner(pool, &grown, emitter + 1);
    pool->taken += grown.capacity;
    *ring = grown;
    return device_ok(device);
}

void particle_ring_unroll(const ParticleRing *ring, const Particle *copy, uint32_t count, void *out) {
    uint32_t newer = MIN(count, ring->head), older = count - newer;
    memcpy(out, copy + ring->capacity - older, older * sizeof *copy);
    memcpy((char *)out + older * sizeof *copy, copy + ring->head - newer, newer * sizeof *copy);
}

void particle_pool_enqueue(ParticlePool *pool, const EmitterRow *rows, uint32_t count, uint32_t end, PhysicsView world,
                           const Buffer *bones, float dt) {
    const Buffer *halt = world.tick;
    buffer_write(pool->device, &pool->emitters, 0, rows, count * sizeof *rows);
    LAUNCH(pool->program, "place_emitters", count, halt, count, dt, &pool->emitters, world.poses, bones, &pool->frames);
    LAUNCH(pool->program, "step_particles", end / device_lanes(pool->device), halt, NAMED(count, end), dt,
           &pool->owners, &pool->emitters, &pool->frames, world.nodes, world.proxies, world.shapes, world.geometry,
           world.poses, world.motions, &pool->particles);
}
