// The public calls on emitters.
#include "base/vector.h"
#include "def/sized_struct.h"
#include "world/particle/particle_system.h"

#include <string.h>

static WorldEmitter *find_emitter(const keel_world *world, keel_emitter emitter) {
    return slots_find(&world->particles->emitters, IMPORTED(world, emitter).id);
}

static bool define(keel_world *world, WorldEmitter *emitter, const keel_emitter_def *given) {
    keel_emitter_def def = KEEL_EMITTER_DEFAULTS;
    if (!definition_read(&def, given, "keel_emitter_def")) {
        return false;
    }
    def.parent.body = IMPORTED(world, def.parent.body);
    def.parent.figure = IMPORTED(world, def.parent.figure);
    return emitter_define(world, emitter, def) || FAIL_IN("emitter definition");
}

keel_emitter keel_emitter_add(keel_world *world, const keel_emitter_def *def) {
    BEGIN_CALL(world, CALL_ADDS_OR_REMOVES, (keel_emitter){0});
    Slots *slots = &world->particles->emitters;
    WorldEmitter *emitter = slots_take(slots);
    if (emitter && !define(world, emitter, def)) {
        slots_untake(slots, &emitter->slot);
        emitter = NULL;
    }
    return (keel_emitter){emitter ? id_export(&world->ids, emitter->slot.id) : 0};
}

bool keel_emitter_remove(keel_world *world, keel_emitter emitter) {
    BEGIN_CALL(world, CALL_ADDS_OR_REMOVES, false);
    WorldEmitter *found = find_emitter(world, emitter);
    if (found) {
        emitter_remove(world->particles, found);
    }
    return found != NULL;
}

bool keel_emitter_stop(keel_world *world, keel_emitter emitter) {
    BEGIN_CALL(world, CALL_CHANGES, false);
    WorldEmitter *found = find_emitter(world, emitter);
    if (found) {
        found->emission.is_stopped = true;
    }
    return found != NULL;
}

bool keel_emitter_burst(keel_world *world, keel_emitter emitter, uint32_t count) {
    BEGIN_CALL(world, CALL_CHANGES, false);
    WorldEmitter *found = find_emitter(world, emitter);
    if (!found || !(!found->emission.is_stopped || FAIL("the emitter has stopped"))) {
        return false;
    }
    // Its own births must still fit, or a later step would fail.
    uint64_t room = emission_usual_window(&found->def, world_tick_duration(world)) + emission_window(&found->emission) +
                    found->emission.asked + count;
    if (!particle_ring_reserve(&world->particles->pool, emitter_index(found), &found->ring, room)) {
        return FAIL_IN("count");
    }
    found->emission.asked += count;
    return true;
}

bool keel_emitter_change(keel_world *world, keel_emitter emitter, const keel_emitter_def *def) {
    BEGIN_CALL(world, CALL_CHANGES, false);
    WorldEmitter *found = find_emitter(world, emitter);
    return found && define(world, found, def);
}

bool keel_emitter_get_def(const keel_world *world, keel_emitter emitter, keel_emitter_def *def) {
    REFUSE_NULL(world, false);
    const WorldEmitter *found = find_emitter(world, emitter);
    if (!found) {
        return false;
    }
    keel_emitter_def result = found->def;
    result.parent.body = EXPORTED(world, result.parent.body);
    result.parent.figure = EXPORTED(world, result.parent.figure);
    return definition_write(def, &result, "keel_emitter_def");
}

bool keel_emitter_exists(const keel_world *world, keel_emitter emitter) {
    REFUSE_NULL(world, false);
    return find_emitter(world, emitter) != NULL;
}

keel_emitter keel_emitter_find(const keel_world *world, const char *name) {
    REFUSE_NULL(world, (keel_emitter){0});
    REFUSE_NULL(name, (keel_emitter){0});
    const Slots *slots = &world->particles->emitters;
    for (uint32_t i = 0; i < slots->count; i++) {
        const WorldEmitter *emitter = slots_at(slots, i);
        if (emitter && emitter->def.name && strcmp(emitter->def.name, name) == 0) {
            return (keel_emitter){id_export(&world->ids, emitter->slot.id)};
        }
    }
    error_set("no emitter is named \"%s\"", name);
    return (keel_emitter){0};
}

uint32_t keel_emitter_list(const keel_world *world, keel_emitter *list, uint32_t capacity) {
    REFUSE_NULL(world, 0);
    const Slots *slots = &world->particles->emitters;
    uint32_t count = 0;
    for (uint32_t i = 0; i < slots->count; i++) {
        const Slot *slot = slots_at(slots, i);
        if (slot && list && count < capacity) {
            list[count].id = id_export(&world->ids, slot->id);
        }
        count += slot != NULL;
    }
    return count;
}

uint32_t keel_emitter_particles(keel_world *world, keel_emitter emitter, keel_vec3 *positions, keel_vec3 *velocities,
                                float *ages, uint32_t capacity) {
    BEGIN_CALL(world, CALL_READS, 0);
    const WorldEmitter *found = find_emitter(world, emitter);
    if (!found) {
        return 0;
    }
    ParticleRing ring = found->ring;
    Particle *copy = NEW(Particle, ring.capacity);
    bool ok = copy && buffer_read(world->device, &world->particles->pool.particles, ring.first * sizeof *copy, copy,
                                  ring.capacity * sizeof *copy);
    uint32_t count = 0;
    for (uint32_t i = 0; ok && i < ring.capacity; i++) {
        const Particle *particle = &copy[(ring.head + i) % ring.capacity];
        if (particle->life <= 0 || count++ >= capacity) {
            continue;
        }
        if (positions) {
            positions[count - 1] = keel_vec3_load(particle->position);
        }
        if (velocities) {
            velocities[count - 1] = keel_vec3_load(particle->velocity);
        }
        if (ages) {
            ages[count - 1] = (1 - particle->life) * particle_lifetime(&found->def, particle);
        }
    }
    free(copy);
    return count;
}
