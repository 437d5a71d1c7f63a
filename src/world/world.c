// Creates and destroys a world, and answers simple questions about it.
#include "def/definitions.h"
#include "world/scenery/library.h"
#include "world/world_internal.h"

static bool create_systems(keel_world *world) {
    for (uint32_t i = 0; i < world_system_count; i++) {
        if (world_systems[i]->create && !world_systems[i]->create(world)) {
            return false;
        }
    }
    return true;
}

void world_destroy_systems(keel_world *world) {
    for (uint32_t i = world_system_count; i-- > 0;) {
        if (world_systems[i]->destroy) {
            world_systems[i]->destroy(world);
        }
    }
}

keel_world world_without_systems(const keel_world *world) {
    return (keel_world){world->def,
                        world->device,
                        world->script,
                        world->readback,
                        world->reads_per_tick,
                        .profile = world->profile,
                        .surfaces = world->surfaces,
                        .models = world->models,
                        .ids = world->ids,
                        .has_session = world->has_session};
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
    chosen.reuses_context = true;
    world->ids = world_ids_open();
    world->def = def;
    world->def.device = NULL;
    world->device = device_open(&chosen);
    world->models = world->device ? NEW(ModelLibrary, 1) : NULL;
    if (!world->models || !create_systems(world)) {
        keel_world_destroy(world);
        return NULL;
    }
    return world;
}

keel_world *keel_world_create(const keel_world_def *def) {
    return world_allows(NULL, CALL_READS, __func__) ? world_create(def, NULL) : NULL;
}

void keel_world_destroy(keel_world *world) {
    if (!world) {
        return;
    }
    if (!world_allows(world, CALL_CONTROLS, __func__) ||
        (world->has_session && !FAIL("%s: this world belongs to a session, and ends with it", __func__))) {
        log_warning("%s", keel_last_error());
        return;
    }
    world_destroy_systems(world);
    shared_surfaces_free(&world->surfaces);
    model_library_destroy(world->models);
    readback_free(&world->readback);
    device_close(world->device);
    script_free(&world->script);
    world_ids_close(&world->ids);
    free(world);
}

void world_set_has_session(keel_world *world, bool has_session) {
    if (world) {
        world->has_session = has_session;
    }
}

bool keel_world_compile(keel_world *world) {
    BEGIN_CALL(world, CALL_READS, false);
    for (uint32_t i = 0; i < world_system_count; i++) {
        if (world_systems[i]->compile && !world_systems[i]->compile(world)) {
            return false;
        }
    }
    return true;
}

bool keel_world_get_def(const keel_world *world, keel_world_def *def) {
    REFUSE_NULL(world, false);
    return definition_write(def, &world->def, "keel_world_def");
}

double keel_world_time(const keel_world *world) {
    REFUSE_NULL(world, 0);
    return (double)world->tick_count / world->def.tick_rate;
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

uint64_t world_public_id(const keel_world *world, uint64_t plain_id) {
    return id_export(&world->ids, plain_id);
}

const Named *world_named_bodies(keel_world *world, uint32_t *count) {
    return names_list(&world->named_bodies, count);
}

uint32_t world_character_end(const keel_world *world) {
    return characters_end(world->characters);
}

keel_character world_character_at(const keel_world *world, uint32_t index) {
    const Character *character = characters_at(world->characters, index);
    return character->is_alive ? EXPORTED(world, character->id) : (keel_character){0};
}

const char *world_body_name(const keel_world *world, keel_body body) {
    return names_of(&world->named_bodies, IMPORTED(world, body).id);
}

char *world_character_label(const keel_world *world, keel_character character) {
    const char *name = names_of(&world->character_names, IMPORTED(world, character).id);
    return name ? text_copy(name) : text_format("characters[%u]", (uint32_t)character.id - 1);
}

uint32_t world_dimensions(const keel_world *world) {
    return world->def.dimensions;
}

const Named *world_named_joints(keel_world *world, uint32_t *count) {
    return names_list(&world->joint_names, count);
}

const char *world_joint_name(const keel_world *world, keel_joint joint) {
    return names_of(&world->joint_names, IMPORTED(world, joint).id);
}
