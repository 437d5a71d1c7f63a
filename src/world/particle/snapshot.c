// Adds the emitters and their particles to a snapshot.
#include "world/particle/particle_system.h"

static void release_pictures(ParticleCapture *own) {
    while (own->emitters.count) {
        particle_picture_release(own->emitters.items[--own->emitters.count].picture);
    }
}

bool particles_snapshot(keel_world *world, Capture *capture, void *memory) {
    const ParticleSystem *system = world->particles;
    ParticleCapture *own = memory;
    release_pictures(own);
    uint32_t end = 0;
    for (uint32_t i = 0; i < system->emitters.count; i++) {
        const WorldEmitter *emitter = slots_at(&system->emitters, i);
        if (!emitter || !emission_window(&emitter->emission)) {
            continue;
        }
        ParticleRing ring = emitter->ring;
        if (!ARRAY_PUSH(own->emitters,
                        (SnapshotEmitter){emitter_numbers(emitter), ring.first, ring.capacity, emitter->picture})) {
            return false;
        }
        particle_picture_retain(emitter->picture);
        end = MAX(end, ring.first + ring.capacity);
    }
    if (!ARRAY_RESERVE(own->particles, end)) {
        return false;
    }
    buffer_read_later(world->device, &system->pool.particles, own->particles.items, end * sizeof(Particle),
                      &capture->fence);
    capture->snapshot.particles =
        (SnapshotParticles){own->emitters.count, end, own->emitters.items, own->particles.items};
    return true;
}

void particles_free_snapshot(void *memory) {
    ParticleCapture *own = memory;
    release_pictures(own);
    free(own->emitters.items);
    free(own->particles.items);
}
