// Adds, removes and teleports characters.
#include "animation/ik.h"
#include "animation/secondary.h"
#include "character/character_system_internal.h"
#include "character/ragdoll/power.h"
#include "character/ragdoll/ragdoll.h"

static const uint64_t next_generation = UINT64_C(1) << 32;

bool characters_reserve(CharacterSystem *system, uint32_t count) {
    buffer_reserve(system->device, &system->buffers.commands, count * sizeof(MoverCommand));
    buffer_reserve(system->device, &system->buffers.records, count * sizeof(MoverRecord));
    buffer_reserve(system->device, &system->buffers.static_caches, count * sizeof(StaticProxyCache));
    size_t list_count = device_is_cpu_shaped(system->device) ? 0 : count;
    buffer_reserve(system->device, &system->buffers.candidate_lists,
                   list_count * CANDIDATE_LIST_LENGTH * CANDIDATE_SIZE);
    return ARRAY_RESERVE(system->list, count) && ARRAY_RESERVE(system->commands, count);
}

// A figure may well be a statue, so only a character is worth the warning.
static void warn_if_lifeless(CharacterAsset *asset) {
    if (asset->model && !asset->has_had_character && asset->rig.roles[ROLE_WALK].clip < 0) {
        char reason[HUMAN_REASON_SIZE];
        human_explain(&asset->rig.human, reason);
        log_warning(
            "%s will glide without walking: it has no walk or run clip, and cannot borrow the hero's, since it is "
            "no humanoid (%s). A character file can give it \"states\", \"clip_files\" or \"humanoid\" bones",
            asset->name, reason);
    }
    asset->has_had_character = true;
}

bool characters_prepare(CharacterSystem *system, const keel_character_def *def, uint32_t slot, Character *character) {
    CharacterAsset *asset = skeletons_find_asset(system->skeletons, def->model);
    if (!asset || !characters_load_program(system, &system->program, CHARACTER_PROGRAM) ||
        !characters_reserve(system, slot + 1)) {
        return false;
    }
    warn_if_lifeless(asset);
    const Character *earlier = &system->list.items[slot];
    *character = (Character){
        .id = {earlier->id.id ? earlier->id.id + next_generation : slot + 1},
        .is_alive = true,
        .asset = asset,
        .controller = def->controller ? *def->controller : asset->controller,
        .scale = {1, 1, 1},
        .user_data = def->user_data,
        .last = {.state.basis = {0, 0, 0, 1}, .teleports = earlier->last.teleports + (earlier->id.id != 0)}};
    character_apply_settings(character, system->up, system->is_2d);
    character->proxy_shape = character->last.state.shape = character->standing_shape;
    character_place(character, (keel_vec3){def->position.x, def->position.y, system->is_2d ? 0 : def->position.z},
                    def->heading);
    return true;
}

static bool acquire_skeleton(CharacterSystem *system, Character *character, uint32_t slot, uint32_t wanted) {
    character->fit.instance = NO_INDEX;
    if (!character->asset->model) {
        return true;
    }
    uint32_t instance = skeletons_acquire(system->skeletons, character->asset, wanted);
    if (instance == NO_INDEX) {
        return false;
    }
    const Rig *rig = &character->asset->rig;
    Animator *animator = system->skeletons->animator;
    character->fit.instance = instance;
    animator_mark_character(animator, instance);
    buffer_upload(system->device, &system->buffers.instance_owners, instance * sizeof slot, &slot, sizeof slot);
    return !(rig->foot_ik || rig->hand_ik) || animator_use_ik(animator, instance);
}

bool characters_insert(CharacterSystem *system, Character *character, uint32_t slot, uint32_t kinematic_proxy,
                       uint32_t instance) {
    if (!ARRAY_RESERVE(system->owners, kinematic_proxy + 1) || !acquire_skeleton(system, character, slot, instance)) {
        return false;
    }
    character->mover.body = kinematic_proxy;
    system->owners.items[kinematic_proxy] = slot + 1;
    system->list.items[slot] = *character;
    system->list.count = MAX(system->list.count, slot + 1);
    system->filters.is_stale |= system->filters.given.count > 0;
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
    if (!power_end(system, character) || !ragdoll_discard(system, character) ||
        !physics_remove_body(system->physics, character->mover.body)) {
        return false;
    }
    if (character->fit.instance != NO_INDEX) {
        skeletons_release(system->skeletons, character->fit.instance);
    }
    system->owners.items[character->mover.body] = 0;
    system->first_free = MIN(system->first_free, (uint32_t)(character - system->list.items));
    system->filters.is_stale |= system->filters.given.count > 0;
    *character = (Character){.id = character->id, .last.teleports = character->last.teleports};
    return true;
}

bool characters_teleport(CharacterSystem *system, Character *character, keel_vec3 position, float heading) {
    position.z = system->is_2d ? 0 : position.z;
    character_place(character, position, heading);
    character->last.teleports++;
    if (character->fit.instance != NO_INDEX) {
        skeletons_restart(system->skeletons, character->fit.instance);
    }
    return ragdoll_discard(system, character) && characters_refit_proxy(system, character) &&
           characters_set_parent(system, character, character->parent);
}
