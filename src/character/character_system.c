// Characters coming, changing and going.
#include "character/character_system_internal.h"

#include "base/vector.h"

#include <inttypes.h>

extern const EmbeddedFile character_kernels[];

static const uint64_t next_serial = UINT64_C(1) << 32;

CharacterSystem *characters_create(Device *device, Physics *physics, const keel_world_def *def) {
    CharacterSystem *characters = NEW(CharacterSystem, 1);
    bool is_flat = def->dimensions == 2;
    vec3s up = {{-def->gravity.x, -def->gravity.y, is_flat ? 0 : -def->gravity.z}};
    float gravity = glms_vec3_norm(up);
    if (characters) {
        *characters =
            (CharacterSystem){.device = device,
                              .physics = physics,
                              .dt = 1 / def->tick_rate,
                              .gravity = gravity,
                              .up = keel_vec3_load((gravity > 1e-6F ? glms_vec3_divs(up, gravity) : GLMS_YUP).raw),
                              .is_flat = is_flat,
                              .asset_cache.device = device};
    }
    return characters;
}

void characters_destroy(CharacterSystem *characters) {
    if (!characters) {
        return;
    }
    device_finish(characters->device);
    asset_cache_free(&characters->asset_cache);
    acting_free(&characters->acting);
    filters_free(&characters->filters);
    briefs_free(&characters->briefs);
    Buffer *buffers[] = {&characters->command_buffer, &characters->record_buffer, &characters->placements,
                         &characters->trial_command,  &characters->trial,         &characters->haunts};
    for (size_t i = 0; i < COUNT_OF(buffers); i++) {
        buffer_free(buffers[i]);
    }
    void *arrays[] = {characters->list.items,   characters->owners.items,   characters->impulses.items,
                      characters->events.items, characters->commands.items, characters->controls.items};
    for (size_t i = 0; i < COUNT_OF(arrays); i++) {
        free(arrays[i]);
    }
    free(characters);
}

static bool start_kernels(CharacterSystem *characters) {
    ProgramDef def = {"character", character_kernels, "kernels/character/character.cl",
                      characters->is_flat ? "-DDIMENSIONS=2" : "-DDIMENSIONS=3"};
    characters->program = characters->program ? characters->program : program_load(characters->device, &def);
    return characters->program != NULL;
}

bool characters_prepare(CharacterSystem *characters, const keel_character_def *def, uint32_t place, Character *member) {
    CharacterAsset *asset = asset_cache_find(&characters->asset_cache, def->model);
    if (!asset || !start_kernels(characters) || !ARRAY_RESERVE(characters->list, place + 1) ||
        !ARRAY_RESERVE(characters->commands, place + 1)) {
        return false;
    }
    const Character *earlier = &characters->list.items[place];
    *member = (Character){
        .id = {earlier->id.id ? earlier->id.id + next_serial : place + 1},
        .is_alive = true,
        .asset = asset,
        .controller = def->controller ? *def->controller : asset->controller,
        .scale = {1, 1, 1},
        .last = {.state.basis = {0, 0, 0, 1}, .teleports = earlier->last.teleports + (earlier->id.id != 0)}};
    member_settle(member, characters->up, characters->is_flat);
    member->kinematic_proxy = member->last.state.stature = member->statures[0];
    member_place(member, (keel_vec3){def->position.x, def->position.y, characters->is_flat ? 0 : def->position.z},
                 def->heading);
    return true;
}

bool characters_fit_instances(CharacterSystem *characters) {
    uint32_t count = characters->asset_cache.instances.count;
    if (!ARRAY_RESERVE(characters->controls, count)) {
        return false;
    }
    while (characters->controls.count < count) {
        characters->controls.items[characters->controls.count++] = pose_control_unset();
    }
    buffer_reserve(characters->device, &characters->placements, count * sizeof(Placement));
    return true;
}

static bool take_instance(CharacterSystem *characters, Character *member, uint32_t wanted) {
    if (!member->asset->model) {
        member_dress(member, NO_INDEX, 0);
        return true;
    }
    uint32_t instance = ARRAY_RESERVE(characters->controls, characters->controls.count + 1)
                            ? asset_cache_take_instance(&characters->asset_cache, member->asset, wanted)
                            : NO_INDEX;
    if (instance == NO_INDEX) {
        return false;
    }
    member_dress(member, instance, animator_first_joint(characters->asset_cache.animator, instance));
    return characters_fit_instances(characters);
}

bool characters_enlist(CharacterSystem *characters, Character *member, uint32_t place, uint32_t kinematic_proxy,
                       uint32_t instance) {
    if (!ARRAY_RESERVE(characters->owners, kinematic_proxy + 1) || !take_instance(characters, member, instance) ||
        !acting_dress(characters, member, place)) {
        return false;
    }
    member->mover.body = kinematic_proxy;
    characters->owners.items[kinematic_proxy] = place + 1;
    characters->list.items[place] = *member;
    characters->list.count = MAX(characters->list.count, place + 1);
    characters->filters.is_stale |= characters->filters.given.count > 0;
    buffer_reserve(characters->device, &characters->command_buffer, characters->list.count * sizeof(MoverCommand));
    buffer_reserve(characters->device, &characters->record_buffer, characters->list.count * sizeof(MoverRecord));
    buffer_reserve(characters->device, &characters->haunts, characters->list.count * sizeof(StaticProxyCache));
    return device_ok(characters->device);
}

keel_character characters_add(CharacterSystem *characters, const keel_character_def *def) {
    while (characters->first_free < characters->list.count && characters->list.items[characters->first_free].is_alive) {
        characters->first_free++;
    }
    // The model comes first, so that a bad one leaves the physics untouched.
    Character member;
    if (!characters_prepare(characters, def, characters->first_free, &member)) {
        return (keel_character){0};
    }
    keel_body_def kinematic_proxy = member_puppet(&member);
    uint32_t body = (uint32_t)physics_add_kinematic_proxy(characters->physics, &kinematic_proxy).id;
    if (body && !characters_enlist(characters, &member, characters->first_free, body, NO_INDEX)) {
        physics_remove_body(characters->physics, body);
        body = 0;
    }
    return body ? member.id : (keel_character){0};
}

bool characters_remove(CharacterSystem *characters, Character *member) {
    if (!ragdoll_discard(characters, member) || !physics_remove_body(characters->physics, member->mover.body)) {
        return false;
    }
    if (member->fit.instance != NO_INDEX) {
        asset_cache_return_instance(&characters->asset_cache, member->fit.instance);
        characters->controls.items[member->fit.instance] = pose_control_unset();
    }
    characters->owners.items[member->mover.body] = 0;
    characters->first_free = MIN(characters->first_free, (uint32_t)(member - characters->list.items));
    characters->filters.is_stale |= characters->filters.given.count > 0;
    *member = (Character){.id = member->id, .last.teleports = member->last.teleports};
    return true;
}

Character *characters_find(const CharacterSystem *characters, keel_character character) {
    uint32_t place = (uint32_t)character.id - 1;
    Character *member = place < characters->list.count ? &characters->list.items[place] : NULL;
    if (!member || !member->is_alive || member->id.id != character.id) {
        error_set(member ? "character %" PRIu64 " has been removed" : "character %" PRIu64 " is not in this world",
                  character.id);
        return NULL;
    }
    return member;
}

uint32_t characters_end(const CharacterSystem *characters) {
    return characters->list.count;
}

const Character *characters_at(const CharacterSystem *characters, uint32_t place) {
    return &characters->list.items[place];
}

BodyOrCharacter characters_owner_of(const CharacterSystem *characters, keel_body body) {
    uint32_t index = (uint32_t)body.id,
             owner = index < characters->owners.capacity ? characters->owners.items[index] : 0;
    // The place of a body that has gone may be a puppet's by now.
    return owner && physics_body_id(characters->physics, index).id == body.id
               ? (BodyOrCharacter){.character = characters->list.items[owner - 1].id}
               : (BodyOrCharacter){.body = body};
}

bool characters_refit_puppet(CharacterSystem *characters, Character *member) {
    keel_body_def def = member_puppet(member);
    member->kinematic_proxy = member->last.state.stature;
    return physics_resize_kinematic_proxy(characters->physics, member->mover.body, def.shape, def.position,
                                          def.rotation);
}

bool characters_refresh_layers(CharacterSystem *characters, const Character *member) {
    const keel_body_def *old = physics_body_def(characters->physics, member->mover.body);
    keel_body_def def = member_puppet(member);
    return (def.layers == old->layers && def.collides_with == old->collides_with) ||
           physics_set_layers(characters->physics, member->mover.body, def.layers, def.collides_with);
}

bool characters_settle(CharacterSystem *characters, Character *member) {
    member_settle(member, characters->up, characters->is_flat);
    // Before its first move it takes its size at once, and gets out of whatever it is in.
    if (!member->last.has_moved) {
        member->last.state.stature = member->statures[0];
    }
    return characters_refresh_layers(characters, member);
}

bool characters_teleport(CharacterSystem *characters, Character *member, keel_vec3 position, float heading) {
    position.z = characters->is_flat ? 0 : position.z;
    member_place(member, position, heading);
    member->last.teleports++;
    return acting_restart(characters, member) && characters_refit_puppet(characters, member) &&
           characters_set_parent(characters, member, member->parent);
}

const Animator *characters_animator(const CharacterSystem *characters) {
    return characters->asset_cache.animator;
}
