// Making and ending a world, and facts about it.
#include "base/hash.h"
#include "def/definitions.h"
#include "world/state.h"

bool world_start_systems(keel_world *world) {
    world->physics = physics_create(world->device, &world->def);
    world->characters = world->physics ? characters_create(world->device, world->physics, &world->def) : NULL;
    world->queries = world->characters ? queries_create(world->device, world->physics) : NULL;
    world->sprites = world->queries ? sprites_create() : NULL;
    return world->sprites != NULL;
}

void world_end_systems(keel_world *world) {
    sprites_destroy(world->sprites);
    queries_destroy(world->queries);
    characters_destroy(world->characters);
    physics_destroy(world->physics);
    names_free(&world->named_bodies);
    names_free(&world->joint_names);
    names_free(&world->character_names);
}

keel_world *world_create(const keel_world_def *given, const DeviceOptions *options) {
    keel_world_def def = KEEL_WORLD_DEFAULTS;
    keel_world *world =
        definition_read(&def, given, "keel_world_def") && world_def_check(&def) ? NEW(keel_world, 1) : NULL;
    if (!world) {
        return NULL;
    }
    DeviceOptions chosen = options ? *options : (DeviceOptions){0};
    chosen.choice = def.device ? def.device : chosen.choice;
    world->def = def;
    world->def.device = NULL;
    world->device = device_open(&chosen);
    if (!world->device || !world_start_systems(world)) {
        keel_world_destroy(world);
        return NULL;
    }
    return world;
}

keel_world *keel_world_create(const keel_world_def *def) {
    return world_create(def, NULL);
}

void keel_world_destroy(keel_world *world) {
    if (!world) {
        return;
    }
    if (world->is_stepping) {
        log_warning("keel_world_destroy does nothing in on_tick or a task: call it after the step");
        return;
    }
    world_end_systems(world);
    readback_free(&world->readback);
    device_close(world->device);
    script_free(&world->script);
    free(world);
}

double keel_world_time(const keel_world *world) {
    REFUSE_NULL(world, 0);
    return (double)world->tick_count / world->def.tick_rate;
}

bool keel_world_hash(keel_world *world, uint64_t *hash) {
    REFUSE_NULL(world, false);
    REFUSE_NULL(hash, false);
    *hash = characters_hash(world->characters, HASH_VALUE(HASH_START, world->tick_count));
    *hash = sprites_hash(world->sprites, *hash);
    return physics_hash(world->physics, hash);
}

Device *world_device(const keel_world *world) {
    return world->device;
}

uint64_t world_tick_count(const keel_world *world) {
    return world->tick_count;
}

double world_tick_duration(const keel_world *world) {
    return 1.0 / world->def.tick_rate;
}

bool world_apply_edits(keel_world *world) {
    return physics_apply_edits(world->physics);
}

uint32_t world_reads_per_tick(const keel_world *world) {
    return world->reads_per_tick;
}

const Named *world_named_bodies(const keel_world *world, uint32_t *count) {
    *count = world->named_bodies.count;
    return world->named_bodies.items;
}

uint32_t world_character_end(const keel_world *world) {
    return characters_end(world->characters);
}

keel_character world_character_at(const keel_world *world, uint32_t place) {
    const Character *member = characters_at(world->characters, place);
    return member->is_alive ? member->id : (keel_character){0};
}

const char *world_body_name(const keel_world *world, keel_body body) {
    return names_of(&world->named_bodies, body.id);
}

char *world_character_label(const keel_world *world, keel_character character) {
    const char *name = names_of(&world->character_names, character.id);
    return name ? text_copy(name) : text_format("characters[%u]", (uint32_t)character.id - 1);
}

uint32_t world_dimensions(const keel_world *world) {
    return world->def.dimensions;
}

const char *world_joint_name(const keel_world *world, keel_joint joint) {
    return names_of(&world->joint_names, joint.id);
}
