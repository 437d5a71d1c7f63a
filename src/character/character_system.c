// Creates the character system, finds characters, and keeps their kinematic proxies up to date.
#include "character/character_system_internal.h"

#include "base/vector.h"

#include <inttypes.h>

extern const EmbeddedFile character_kernels[];

CharacterSystem *characters_create(Device *device, Physics *physics, SkeletonSystem *skeletons,
                                   const keel_world_def *def) {
    CharacterSystem *system = NEW(CharacterSystem, 1);
    bool is_2d = def->dimensions == 2;
    vec3s up = {{-def->gravity.x, -def->gravity.y, is_2d ? 0 : -def->gravity.z}};
    float gravity = glms_vec3_norm(up);
    if (system) {
        *system =
            (CharacterSystem){.device = device,
                              .physics = physics,
                              .skeletons = skeletons,
                              .dt = 1 / def->tick_rate,
                              .gravity = gravity,
                              .up = keel_vec3_load((gravity > 1e-6F ? glms_vec3_divs(up, gravity) : GLMS_YUP).raw),
                              .is_2d = is_2d,
                              .hull_sets = {device, physics, .is_2d = is_2d}};
    }
    return system;
}

static void powers_free(CharacterSystem *system) {
    FOR_CHARACTERS (character, system) {
        free(character->power);
    }
    free(system->power.commands.items);
    buffer_free(&system->power.power_commands);
    buffer_free(&system->power.snags);
    buffer_free(&system->power.power_histories);
}

void characters_destroy(CharacterSystem *system) {
    if (!system) {
        return;
    }
    device_finish(system->device);
    hull_sets_free(&system->hull_sets);
    powers_free(system);
    packed_records_free(&system->packed);
    buffer_free(&system->buffers.blows);
    buffer_free(&system->buffers.strikers);
    free(system->blows.items);
    free(system->strikers.items);
    Buffer *buffers[] = {
        &system->buffers.commands,        &system->buffers.records,         &system->buffers.static_caches,
        &system->buffers.instance_owners, &system->buffers.trial_command,   &system->buffers.trial,
        &system->buffers.hull_commands,   &system->buffers.hull_records,    &system->buffers.histories,
        &system->buffers.start,           &system->buffers.candidate_lists, &system->filters.filter_entries,
        &system->filters.filter_of_body};
    for (size_t i = 0; i < COUNT_OF(buffers); i++) {
        buffer_free(buffers[i]);
    }
    void *arrays[] = {system->list.items,          system->owners.items,        system->impulses.items,
                      system->events.items,        system->commands.items,      system->clip_events.items,
                      system->hull_commands.items, system->filters.given.items, system->filters.index.slots};
    for (size_t i = 0; i < COUNT_OF(arrays); i++) {
        free(arrays[i]);
    }
    free(system);
}

bool characters_load_program(const CharacterSystem *system, Program **program, const char *title, const char *main) {
    const ProgramDef def = {title, character_kernels, main, system->is_2d ? "-DDIMENSIONS=2" : "-DDIMENSIONS=3"};
    *program = *program ? *program : program_load(system->device, &def);
    return *program != NULL;
}

bool characters_compile(const CharacterSystem *system) {
    return characters_load_program(system, &(Program *){0}, CHARACTER_PROGRAM) &&
           characters_load_program(system, &(Program *){0}, HULL_PROGRAM);
}

Character *characters_find(const CharacterSystem *system, keel_character id) {
    uint32_t slot = (uint32_t)id.id - 1;
    Character *character = slot < system->list.count ? &system->list.items[slot] : NULL;
    if (!character || !character->is_alive || character->id.id != id.id) {
        error_set(character ? "character %" PRIu64 " has been removed, or is not in this world"
                            : "character %" PRIu64 " is not in this world",
                  id.id);
        return NULL;
    }
    return character;
}

uint32_t characters_end(const CharacterSystem *system) {
    return system->list.count;
}

const Character *characters_at(const CharacterSystem *system, uint32_t slot) {
    return &system->list.items[slot];
}

BodyOrCharacter characters_owner_of(const CharacterSystem *system, keel_body body) {
    uint32_t index = (uint32_t)body.id, owner = index < system->owners.capacity ? system->owners.items[index] : 0;
    // A removed body's index may have been reused by a kinematic proxy.
    return owner && body_is_current(system, body) ? (BodyOrCharacter){.character = system->list.items[owner - 1].id}
                                                  : (BodyOrCharacter){.body = body};
}

bool characters_refit_proxy(CharacterSystem *system, Character *character) {
    keel_body_def def = character_proxy_def(character);
    character->proxy_shape = character->last.state.shape;
    return physics_resize_kinematic_proxy(system->physics, character->mover.body, def.shape, def.position,
                                          def.rotation);
}

bool characters_refresh_layers(CharacterSystem *system, const Character *character) {
    const keel_body_def *old = physics_body_def(system->physics, character->mover.body);
    keel_body_def def = character_proxy_def(character);
    return (def.layers == old->layers && def.collides_with == old->collides_with) ||
           physics_set_layers(system->physics, character->mover.body, def.layers, def.collides_with);
}

bool characters_apply_settings(CharacterSystem *system, Character *character) {
    character_apply_settings(character, system->up, system->is_2d);
    // Before its first move a character takes its size without a test for room, and is then depenetrated.
    if (!character->last.has_moved) {
        character->last.state.shape = character->standing_shape;
    }
    return characters_refresh_layers(system, character);
}
