// The row for emitters and their particles. The rest of the system is in world/particle.
#include "base/hash.h"
#include "particle/emitter_row.h"
#include "physics/pose.h"
#include "world/particle/particle_system.h"

static bool create(keel_world *world) {
    world->particles = NEW(ParticleSystem, 1);
    if (world->particles) {
        *world->particles = (ParticleSystem){.pool = {.device = world->device, .dimensions = world->def.dimensions},
                                             .emitters = {"emitter", .item_size = sizeof(WorldEmitter)}};
    }
    return world->particles != NULL;
}

static void destroy(keel_world *world) {
    ParticleSystem *system = world->particles;
    if (!system) {
        return;
    }
    for (uint32_t i = 0; i < system->emitters.count; i++) {
        WorldEmitter *emitter = slots_at(&system->emitters, i);
        if (emitter) {
            emitter_remove(system, emitter);
        }
    }
    // A failed tick can leave the upload of the rows queued.
    if (system->rows.items) {
        device_finish(world->device);
    }
    particle_pool_free(&system->pool);
    particle_pictures_free(&system->pictures);
    free(system->emitters.items);
    free(system->rows.items);
    free(system);
}

static bool compile(keel_world *world) {
    return particle_pool_compile(&world->particles->pool);
}

static void attach(const keel_world *world, const WorldEmitter *emitter, EmitterRow *row) {
    const keel_emitter_def *def = &emitter->def;
    row->has_jumped = !emitter->is_placed;
    if (def->parent.figure.id) {
        const SkeletonInstance *instance = world_figure_instance(world, def->parent.figure, &(uint32_t){0});
        uint32_t index = (uint32_t)(instance - world->skeletons->instances.items);
        Mount mount = {.node = emitter->node};
        row->parent_kind = PARENT_BONE;
        if (world_find_mount(world, def->parent.figure, def->parent.bone, &mount)) {
            row->parent_kind = PARENT_ATTACHMENT;
            vec3_store(row->position,
                       pose_apply(mount.offset, glms_vec3_scale(vec3_load(row->position), mount.growth)));
            memcpy(row->rotation, mount.offset.rotation, sizeof row->rotation);
        }
        row->parent = animator_first_bone(world->skeletons->animator, index) + mount.node;
        row->has_jumped |= !instance->is_posed;
    } else if (def->parent.body.id) {
        // The device has the pose of the body's centre of mass.
        Pose frame = pose_inverse(physics_body_centre(world->physics, (uint32_t)def->parent.body.id));
        vec3s scale = vec3_from_keel(physics_body_scale(world->physics, (uint32_t)def->parent.body.id));
        row->parent_kind = PARENT_BODY;
        row->parent = (uint32_t)def->parent.body.id;
        vec3_store(row->position, pose_apply(frame, glms_vec3_mul(vec3_load(row->position), scale)));
        memcpy(row->rotation, frame.rotation, sizeof row->rotation);
    }
}

// Works on a copy of the emitter's clock, since a tick may be repeated or refused. `conclude` advances the real one.
static bool fill_row(keel_world *world, WorldEmitter *emitter, EmitterRow *row) {
    double dt = world_tick_duration(world);
    uint32_t seed = emitter->def.seed ? emitter->def.seed : (uint32_t)HASH_VALUE(HASH_START, emitter->slot.id);
    Emission emission = emitter->emission;
    *row = emitter_row(&emitter->def, world->def.gravity, world->def.dimensions, seed, (double)emission.ticks * dt);
    if (emitter_has_parent(world, &emitter->def)) {
        attach(world, emitter, row);
    } else {
        row->parent_kind = PARENT_LOST;
        emission.is_stopped = true;
    }
    row->births = emission_advance(&emission, &emitter->def, dt);
    ParticleRing *ring = &emitter->ring;
    if (!particle_ring_reserve(&world->particles->pool, emitter_index(emitter), ring, emission_window(&emission))) {
        return FAIL_IN("emitter %u", emitter_index(emitter) + 1);
    }
    row->first = ring->first, row->capacity = ring->capacity, row->head = ring->head;
    return true;
}

static bool enqueue(keel_world *world) {
    ParticleSystem *system = world->particles;
    system->rows.count = 0;
    if (system->pool.taken == 0) {
        return true;
    }
    bool ok = ARRAY_RESERVE(system->rows, system->emitters.count);
    for (uint32_t i = 0; ok && i < system->emitters.count; i++) {
        WorldEmitter *emitter = slots_at(&system->emitters, i);
        system->rows.items[i] = (EmitterRow){.parent_kind = PARENT_LOST};
        system->rows.count = emitter ? i + 1 : system->rows.count;
        ok = !emitter || fill_row(world, emitter, &system->rows.items[i]);
    }
    if (ok) {
        const Animator *animator = world->skeletons->animator;
        particle_pool_enqueue(&system->pool, system->rows.items, system->rows.count, particles_end(system),
                              physics_view(world->physics), animator ? animator_bones(animator) : &(Buffer){0},
                              (float)world_tick_duration(world));
        stage_mark(world->timer, "particles");
    }
    return ok;
}

static bool conclude(keel_world *world) {
    ParticleSystem *system = world->particles;
    double dt = world_tick_duration(world);
    for (uint32_t i = 0; i < system->rows.count; i++) {
        WorldEmitter *emitter = slots_at(&system->emitters, i);
        if (!emitter) {
            continue;
        }
        emitter->emission.is_stopped |= system->rows.items[i].parent_kind == PARENT_LOST;
        Births births = emission_advance(&emitter->emission, &emitter->def, dt);
        emitter->ring.head = (emitter->ring.head + births.count) % emitter->ring.capacity;
        emitter->is_placed = true;
        if (emission_is_over(&emitter->emission, &emitter->def, dt)) {
            emitter_remove(system, emitter);
        }
    }
    return true;
}

const WorldSystem particle_system = {"particles",
                                     create,
                                     destroy,
                                     .compile = compile,
                                     .enqueue = enqueue,
                                     .conclude = conclude,
                                     .tag = "PART",
                                     .version = 1,
                                     .is_optional = true,
                                     .save = particles_save,
                                     .restore = particles_restore,
                                     .snapshot = particles_snapshot,
                                     .free_snapshot = particles_free_snapshot,
                                     .snapshot_memory_size = sizeof(ParticleCapture)};
