// The PART chunk of a save. Of each ring it holds the particles that may be alive, oldest first, so it does not depend
// on how the pool is laid out.
#include "world/particle/particle_system.h"

#include <math.h>

// The kernels kill a particle before it gets this far, so a larger number is damage.
static const float largest_number = 1e18F;

static void save_emitter(const WorldEmitter *emitter, const EmitterFrame *frame, const Particle *pool,
                         ByteWriter *writer) {
    keel_emitter_def numbers = emitter_numbers(emitter);
    bytes_put_block(writer, &numbers, sizeof numbers);
    bytes_put_text(writer, emitter->def.name);
    bytes_put_text(writer, emitter->def.parent.bone);
    bytes_put_path(writer, emitter->def.picture);
    bytes_put_block(writer, &emitter->emission, sizeof emitter->emission);
    BYTES_PUT(writer, emitter->is_placed);
    BYTES_PUT(writer, frame->origin);
    uint32_t count = (uint32_t)emission_window(&emitter->emission);
    size_t block = bytes_open_block(writer);
    void *room = count ? bytes_claim(writer, count * sizeof(Particle)) : NULL;
    if (room) {
        particle_ring_unroll(&emitter->ring, pool + emitter->ring.first, count, room);
    }
    bytes_close_block(writer, block);
}

void particles_save(keel_world *world, ByteWriter *writer) {
    const ParticleSystem *system = world->particles;
    slots_save(&system->emitters, writer);
    uint32_t end = particles_end(system);
    if (end == 0) {
        return;
    }
    const Buffer *places = &system->pool.frames;
    Particle *pool = NEW(Particle, end);
    EmitterFrame *frames = allocate(1, places->size);
    writer->failed |= !pool || !frames || !buffer_read(world->device, places, 0, frames, places->size) ||
                      !buffer_read(world->device, &system->pool.particles, 0, pool, end * sizeof *pool);
    for (uint32_t i = 0; pool && frames && !writer->failed && i < system->emitters.count; i++) {
        const WorldEmitter *emitter = slots_at(&system->emitters, i);
        if (emitter) {
            save_emitter(emitter, &frames[i], pool, writer);
        }
    }
    free(pool);
    free(frames);
}

static bool is_sound(const float v[3]) {
    return fabsf(v[0]) + fabsf(v[1]) + fabsf(v[2]) <= largest_number;
}

static bool particles_check(ByteReader block, uint64_t count) {
    bool ok = block.left == count * sizeof(Particle);
    while (ok && block.left) {
        Particle particle;
        BYTES_GET(&block, particle);
        ok = particle.life >= 0 && particle.life <= 1 && is_sound(particle.position) && is_sound(particle.velocity);
    }
    return ok || FAIL("its particles are damaged");
}

// Its parent may have been removed since the last tick, and then it stops, as it would have on the next.
static bool define_saved(keel_world *world, WorldEmitter *emitter, keel_emitter_def def) {
    if (emitter_has_parent(world, &def)) {
        // The model may have been edited since, and then the emitter moves to its first bone.
        const SkeletonInstance *instance =
            def.parent.figure.id ? world_figure_instance(world, def.parent.figure, &(uint32_t){0}) : NULL;
        if (instance && def.parent.bone && !world_find_mount(world, def.parent.figure, def.parent.bone, &(Mount){0}) &&
            !rig_find_bone(instance->asset->model, &instance->asset->rig, def.parent.bone, &(int32_t){0})) {
            log_warning("an emitter has lost its bone: %s", keel_last_error());
            def.parent.bone = NULL;
        }
        return emitter_define(world, emitter, def);
    }
    keel_emitter_def orphan = def;
    orphan.parent.body.id = orphan.parent.figure.id = 0;
    orphan.parent.bone = NULL;
    if (!emitter_define(world, emitter, orphan)) {
        return false;
    }
    emitter->def.parent.body = def.parent.body;
    emitter->def.parent.figure = def.parent.figure;
    return !def.parent.bone || (emitter->def.parent.bone = text_copy(def.parent.bone));
}

static bool restore_emitter(keel_world *world, WorldEmitter *emitter, RestoreContext *from) {
    ByteReader *reader = &from->state;
    keel_emitter_def def = KEEL_EMITTER_DEFAULTS;
    bytes_get_record(reader, &def, sizeof def);
    def.name = bytes_get_text(reader);
    def.parent.bone = bytes_get_text(reader);
    def.picture = bytes_get_path(reader, from->paths);
    bytes_get_record(reader, &emitter->emission, sizeof emitter->emission);
    uint32_t is_placed;
    float origin[3];
    BYTES_GET(reader, is_placed);
    BYTES_GET(reader, origin);
    ByteReader particles = bytes_get_block(reader);
    uint64_t count = emission_window(&emitter->emission);
    if (!bytes_ok(reader) || !emission_check(&emitter->emission) || !particles_check(particles, count) ||
        !(is_sound(origin) || FAIL("its position is damaged")) || !define_saved(world, emitter, def)) {
        return false;
    }
    ParticlePool *pool = &world->particles->pool;
    emitter->is_placed = is_placed != 0;
    emitter->ring.head = (uint32_t)(count % emitter->ring.capacity);
    buffer_upload(world->device, &pool->particles, emitter->ring.first * sizeof(Particle), particles.at,
                  particles.left);
    buffer_upload(world->device, &pool->frames, emitter_index(emitter) * sizeof(EmitterFrame), origin, sizeof origin);
    return device_ok(world->device);
}

bool particles_restore(keel_world *world, RestoreContext *from) {
    ParticleSystem *system = world->particles;
    bool ok = particle_pictures_share(&system->pictures, &from->old->particles->pictures) &&
              slots_load(&system->emitters, &from->state);
    for (uint32_t i = 0; ok && i < system->emitters.count; i++) {
        WorldEmitter *emitter = slots_at(&system->emitters, i);
        ok = !emitter || restore_emitter(world, emitter, from) || FAIL_IN("emitter %u", i + 1);
    }
    return ok;
}
