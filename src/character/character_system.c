// Characters coming, changing and going.
#include "character/character_system_internal.h"

#include "base/vector.h"

#include <inttypes.h>

extern const EmbeddedFile character_kernels[];

static const uint64_t next_serial = UINT64_C(1) << 32;

CharacterSystem *characters_create(Device *device, Physics *physics, const keel_world_def *def) {
    CharacterSystem *system = NEW(CharacterSystem, 1);
    bool is_2d = def->dimensions == 2;
    vec3s up = {{-def->gravity.x, -def->gravity.y, is_2d ? 0 : -def->gravity.z}};
    float gravity = glms_vec3_norm(up);
    if (system) {
        *system =
            (CharacterSystem){.device = device,
                              .physics = physics,
                              .dt = 1 / def->tick_rate,
                              .gravity = gravity,
                              .up = keel_vec3_load((gravity > 1e-6F ? glms_vec3_divs(up, gravity) : GLMS_YUP).raw),
                              .is_2d = is_2d,
                              .asset_cache.device = device};
    }
    return system;
}

void characters_destroy(CharacterSystem *system) {
    if (!system) {
        return;
    }
    device_finish(system->device);
    asset_cache_free(&system->asset_cache);
    acting_free(&system->acting);
    filters_free(&system->filters);
    packed_records_free(&system->packed);
    Buffer *buffers[] = {&system->command_buffer, &system->record_buffer, &system->placements,
                         &system->trial_command,  &system->trial,         &system->static_caches};
    for (size_t i = 0; i < COUNT_OF(buffers); i++) {
        buffer_free(buffers[i]);
    }
    void *arrays[] = {system->list.items,   system->owners.items,   system->impulses.items,
                      system->events.items, system->commands.items, system->controls.items};
    for (size_t i = 0; i < COUNT_OF(arrays); i++) {
        free(arrays[i]);
    }
    free(system);
}

static bool start_kernels(CharacterSystem *system) {
    ProgramDef def = {"character", character_kernels, "kernels/character/character.cl",
                      system->is_2d ? "-DDIMENSIONS=2" : "-DDIMENSIONS=3"};
    system->program = system->program ? system->program : program_load(system->device, &def);
    return system->program != NULL;
}

bool characters_prepare(CharacterSystem *system, const keel_character_def *def, uint32_t slot, Character *character) {
    CharacterAsset *asset = asset_cache_find(&system->asset_cache, def->model);
    if (!asset || !start_kernels(system) || !ARRAY_RESERVE(system->list, slot + 1) ||
        !ARRAY_RESERVE(system->commands, slot + 1)) {
        return false;
    }
    const Character *earlier = &system->list.items[slot];
    *character = (Character){
        .id = {earlier->id.id ? earlier->id.id + next_serial : slot + 1},
        .is_alive = true,
        .asset = asset,
        .controller = def->controller ? *def->controller : asset->controller,
        .scale = {1, 1, 1},
        .last = {.state.basis = {0, 0, 0, 1}, .teleports = earlier->last.teleports + (earlier->id.id != 0)}};
    character_apply_settings(character, system->up, system->is_2d);
    character->proxy_shape = character->last.state.shape = character->standing_shape;
    character_place(character, (keel_vec3){def->position.x, def->position.y, system->is_2d ? 0 : def->position.z},
                    def->heading);
    return true;
}

bool characters_fit_instances(CharacterSystem *system) {
    uint32_t count = system->asset_cache.instances.count;
    if (!ARRAY_RESERVE(system->controls, count)) {
        return false;
    }
    while (system->controls.count < count) {
        system->controls.items[system->controls.count++] = pose_control_unset();
    }
    buffer_reserve(system->device, &system->placements, count * sizeof(Placement));
    return true;
}

static bool take_instance(CharacterSystem *system, Character *character, uint32_t wanted) {
    if (!character->asset->model) {
        character_set_instance(character, NO_INDEX, 0);
        return true;
    }
    uint32_t instance = ARRAY_RESERVE(system->controls, system->controls.count + 1)
                            ? asset_cache_take_instance(&system->asset_cache, character->asset, wanted)
                            : NO_INDEX;
    if (instance == NO_INDEX) {
        return false;
    }
    character_set_instance(character, instance, animator_first_joint(system->asset_cache.animator, instance));
    return characters_fit_instances(system);
}

bool characters_insert(CharacterSystem *system, Character *character, uint32_t slot, uint32_t kinematic_proxy,
                       uint32_t instance) {
    if (!ARRAY_RESERVE(system->owners, kinematic_proxy + 1) || !take_instance(system, character, instance) ||
        !acting_dress(system, character, slot)) {
        return false;
    }
    character->mover.body = kinematic_proxy;
    system->owners.items[kinematic_proxy] = slot + 1;
    system->list.items[slot] = *character;
    system->list.count = MAX(system->list.count, slot + 1);
    system->filters.is_stale |= system->filters.given.count > 0;
    buffer_reserve(system->device, &system->command_buffer, system->list.count * sizeof(MoverCommand));
    buffer_reserve(system->device, &system->record_buffer, system->list.count * sizeof(MoverRecord));
    buffer_reserve(system->device, &system->static_caches, system->list.count * sizeof(StaticProxyCache));
    return device_ok(system->device);
}

keel_character characters_add(CharacterSystem *system, const keel_character_def *def) {
    while (system->first_free < system->list.count && system->list.items[system->first_free].is_alive) {
        system->first_free++;
    }
    // The model comes first, so that a bad one leaves the physics untouched.
    Character character;
    if (!characters_prepare(system, def, system->first_free, &character)) {
        return (keel_character){0};
    }
    keel_body_def kinematic_proxy = character_proxy_def(&character);
    uint32_t body = (uint32_t)physics_add_kinematic_proxy(system->physics, &kinematic_proxy).id;
    if (body && !characters_insert(system, &character, system->first_free, body, NO_INDEX)) {
        physics_remove_body(system->physics, body);
        body = 0;
    }
    return body ? character.id : (keel_character){0};
}

bool characters_remove(CharacterSystem *system, Character *character) {
    if (!ragdoll_discard(system, character) || !physics_remove_body(system->physics, character->mover.body)) {
        return false;
    }
    if (character->fit.instance != NO_INDEX) {
        asset_cache_return_instance(&system->asset_cache, character->fit.instance);
        system->controls.items[character->fit.instance] = pose_control_unset();
    }
    system->owners.items[character->mover.body] = 0;
    system->first_free = MIN(system->first_free, (uint32_t)(character - system->list.items));
    system->filters.is_stale |= system->filters.given.count > 0;
    *character = (Character){.id = character->id, .last.teleports = character->last.teleports};
    return true;
}

Character *characters_find(const CharacterSystem *system, keel_character id) {
    uint32_t slot = (uint32_t)id.id - 1;
    Character *character = slot < system->list.count ? &system->list.items[slot] : NULL;
    if (!character || !character->is_alive || character->id.id != id.id) {
        error_set(character ? "character %" PRIu64 " has been removed" : "character %" PRIu64 " is not in this world",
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
    // The place of a body that has gone may be a puppet's by now.
    return owner && physics_body_id(system->physics, index).id == body.id
               ? (BodyOrCharacter){.character = system->list.items[owner - 1].id}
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
    // Before its first move it takes its size at once, and gets out of whatever it is in.
    if (!character->last.has_moved) {
        character->last.state.shape = character->standing_shape;
    }
    return characters_refresh_layers(system, character);
}

bool characters_teleport(CharacterSystem *system, Character *character, keel_vec3 position, float heading) {
    position.z = system->is_2d ? 0 : position.z;
    character_place(character, position, heading);
    character->last.teleports++;
    return acting_restart(system, character) && characters_refit_proxy(system, character) &&
           characters_set_parent(system, character, character->parent);
}

const Animator *characters_animator(const CharacterSystem *system) {
    return system->asset_cache.animator;
}
