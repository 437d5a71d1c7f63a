// Defines and removes emitters.
#include "def/emitter_def.h"
#include "platform/platform.h"
#include "world/particle/particle_system.h"

#include <string.h>

static void free_texts(const keel_emitter_def *def) {
    free((char *)def->name);
    free((char *)def->picture);
    free((char *)def->parent.bone);
}

static bool copy_texts(keel_emitter_def *def) {
    const char **texts[] = {&def->name, &def->picture, &def->parent.bone};
    bool ok = true;
    for (size_t i = 0; i < COUNT_OF(texts); i++) {
        ok = (!*texts[i] || (*texts[i] = text_copy(*texts[i]))) && ok;
    }
    return ok;
}

bool emitter_has_parent(const keel_world *world, const keel_emitter_def *def) {
    return def->parent.figure.id ? world_figure_instance(world, def->parent.figure, &(uint32_t){0}) != NULL
                                 : !def->parent.body.id || physics_has_body(world->physics, def->parent.body);
}

static bool find_parent(const keel_world *world, const keel_emitter_def *def, int32_t *node) {
    if (!def->parent.figure.id) {
        return !def->parent.body.id || physics_body_index(world->physics, def->parent.body) || FAIL_IN("body");
    }
    const SkeletonInstance *instance = world_figure_instance(world, def->parent.figure, &(uint32_t){0});
    return instance ? !def->parent.bone || world_find_mount(world, def->parent.figure, def->parent.bone, &(Mount){0}) ||
                          rig_find_bone(instance->asset->model, &instance->asset->rig, def->parent.bone, node) ||
                          FAIL_IN("bone")
                    : FAIL_IN("figure");
}

static bool load_picture(ParticleSystem *system, keel_emitter_def *def, ParticlePicture **picture) {
    if (def->picture && !platform_is_file(def->picture)) {
        log_warning("the picture %s is missing, so the particles are drawn in their shape", def->picture);
        def->picture = NULL;
    }
    return !def->picture || (*picture = particle_pictures_load(&system->pictures, def->picture)) || FAIL_IN("picture");
}

bool emitter_define(keel_world *world, WorldEmitter *emitter, keel_emitter_def def) {
    ParticleSystem *system = world->particles;
    int32_t node = 0;
    if (!emitter_def_check(&def) || !find_parent(world, &def, &node)) {
        return false;
    }
    // Unused keys would otherwise be saved, and make equal worlds differ.
    memset(def.sizes + def.size_count, 0, (KEEL_MAX_PARTICLE_KEYS - def.size_count) * sizeof *def.sizes);
    memset(def.colors + def.color_count, 0, (KEEL_MAX_PARTICLE_KEYS - def.color_count) * sizeof *def.colors);
    def.size = sizeof def;
    def.reserved = 0;
    uint64_t room = MAX(emission_usual_window(&def, world_tick_duration(world)),
                        emission_window(&emitter->emission) + emitter->emission.asked);
    ParticlePicture *picture = NULL;
    if (!load_picture(system, &def, &picture)) {
        return false;
    }
    if (!copy_texts(&def) || !particle_ring_reserve(&system->pool, emitter_index(emitter), &emitter->ring, room)) {
        free_texts(&def);
        particle_picture_release(picture);
        return false;
    }
    emitter->is_placed &= def.parent.body.id == emitter->def.parent.body.id &&
                          def.parent.figure.id == emitter->def.parent.figure.id && (uint32_t)node == emitter->node;
    free_texts(&emitter->def);
    particle_picture_release(emitter->picture);
    emitter->def = def;
    emitter->node = (uint32_t)node;
    emitter->picture = picture;
    return true;
}

void emitter_remove(ParticleSystem *system, WorldEmitter *emitter) {
    free_texts(&emitter->def);
    particle_picture_release(emitter->picture);
    particle_ring_release(&system->pool, &emitter->ring);
    slots_release(&system->emitters, &emitter->slot);
}

void emitter_retire(WorldEmitter *emitter) {
    emitter->def.parent.figure.id = UINT32_MAX; // no figure has this id
}

uint32_t particles_end(const ParticleSystem *system) {
    uint32_t end = 0;
    for (uint32_t i = 0; i < system->emitters.count; i++) {
        const WorldEmitter *emitter = slots_at(&system->emitters, i);
        end = emitter ? MAX(end, emitter->ring.first + emitter->ring.capacity) : end;
    }
    return end;
}

void particles_map_layers(ParticleSystem *system, const LayerMap *map) {
    for (uint32_t i = 0; i < system->emitters.count; i++) {
        WorldEmitter *emitter = slots_at(&system->emitters, i);
        if (emitter) {
            emitter->def.collides_with = layer_map_apply(map, emitter->def.collides_with);
        }
    }
}
