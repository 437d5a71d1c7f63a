// Characters in a save. As for the physics, the logical part is in the API's terms, and the rest is for this build.
#include "base/vector.h"
#include "character/character_system_internal.h"
#include "compute/buffer_bytes.h"
#include "def/controller.h"
#include "def/definitions.h"

#include <string.h>

extern const EmbeddedFile character_kernels[];

// Raise it when the meaning of a Member's bytes changes.
enum { HOST_LAYOUT = 2 };

typedef struct SavedCharacter {
    keel_character id;
    keel_body parent;
    uint32_t kinematic_proxy; // 0 for a place that is free
    uint32_t teleports;
    keel_vec3 position;
    float heading;
    keel_quat basis;
    keel_vec3 velocity; // in its own frame
    uint32_t is_crouched;
    keel_vec3 scale;
    keel_vec3 kick;
    uint32_t instance, reserved;
} SavedCharacter;

static void save_member(const Character *member, ByteWriter *writer) {
    const MoverState *state = &member->last.state;
    const float *q = state->basis;
    SavedCharacter saved = {member->id,
                            member->parent,
                            member->mover.body,
                            member->last.teleports,
                            keel_vec3_load(state->position),
                            state->heading,
                            {q[0], q[1], q[2], q[3]},
                            keel_vec3_load(member->mind.locomotion.velocity),
                            state->stature.is_crouched,
                            member->scale,
                            keel_vec3_load(member->controls.kick),
                            member->fit.instance,
                            0};
    bytes_put_block(writer, &saved, sizeof saved);
    if (member->is_alive) {
        keel_input input = member_input(member);
        bytes_put_path(writer, member->asset->name);
        bytes_put_text(writer, input.action);
        input.action = NULL;
        bytes_put_block(writer, &member->controller, sizeof member->controller);
        bytes_put_block(writer, &input, sizeof input);
    }
}

void characters_save(const CharacterSystem *characters, ByteWriter *writer) {
    BYTES_PUT(writer, characters->asset_cache.instances.count);
    for (uint32_t i = 0; i < characters->asset_cache.instances.count; i++) {
        bytes_put_path(writer, characters->asset_cache.instances.items[i].asset->name);
    }
    BYTES_PUT(writer, characters->list.count);
    FOR_CHARACTERS (member, characters) {
        save_member(member, writer);
    }
    BYTES_PUT(writer, characters->filters.given.count);
    for (uint32_t i = 0; i < characters->filters.given.count; i++) {
        bytes_put_block(writer, &characters->filters.given.items[i], sizeof(keel_filter));
    }
    BYTES_PUT(writer, characters->impulses.count);
    for (uint32_t i = 0; i < characters->impulses.count; i++) {
        bytes_put_block(writer, &characters->impulses.items[i], sizeof(keel_impulse));
    }
}

static bool check_saved(const CharacterSystem *characters, const SavedCharacter *saved) {
    return rotation_check("basis", saved->basis) && vector_check("velocity", saved->velocity) &&
           vector_check("kick", saved->kick) && character_scale_check(saved->scale) &&
           (physics_body_id(characters->physics, saved->kinematic_proxy).id || FAIL("its shape is missing"));
}

static bool resume_member(CharacterSystem *characters, Character *member, const SavedCharacter *saved,
                          keel_input *input) {
    MoverState *state = &member->last.state;
    member->scale = saved->scale;
    member->last.has_moved = true;
    memcpy(state->basis, &saved->basis, sizeof state->basis);
    member_settle(member, characters->up, characters->is_flat);
    member->kinematic_proxy = state->stature = member->statures[saved->is_crouched != 0];
    vec3_store(member->mind.locomotion.velocity, vec3_from_keel(saved->velocity));
    vec3_store(member->controls.kick, vec3_from_keel(saved->kick));
    if (input->action && layers_find_action(&member->asset->rig, input->action) == NO_INDEX) {
        input->action = NULL; // its file has lost the action since
    }
    bool ok = character_set_input(member, input);
    // They were held already.
    member->controls.jump_pressed = member->controls.action_pressed = false;
    return ok && characters_set_parent(characters, member, saved->parent);
}

static bool load_living(CharacterSystem *characters, uint32_t place, const SavedCharacter *saved, ByteReader *reader) {
    keel_controller controller = KEEL_CONTROLLER_DEFAULTS;
    keel_input input = KEEL_INPUT_DEFAULTS;
    keel_character_def def = {.model = bytes_get_text(reader),
                              .position = saved->position,
                              .heading = saved->heading,
                              .controller = &controller};
    const char *action = bytes_get_text(reader);
    bytes_get_record(reader, &controller, sizeof controller);
    bytes_get_record(reader, &input, sizeof input);
    controller.size = sizeof controller;
    input.action = action;
    Character member;
    return bytes_ok(reader) && character_def_check(&def) && check_saved(characters, saved) &&
           characters_prepare(characters, &def, place, &member) && resume_member(characters, &member, saved, &input) &&
           characters_enlist(characters, &member, place, saved->kinematic_proxy, saved->instance);
}

static bool load_member(CharacterSystem *characters, const CharacterSystem *old, uint32_t place, ByteReader *reader) {
    SavedCharacter saved = {0};
    bytes_get_record(reader, &saved, sizeof saved);
    if (!((uint32_t)saved.id.id == place + 1 || FAIL("its id is damaged")) ||
        (saved.kinematic_proxy && !load_living(characters, place, &saved, reader))) {
        return false;
    }
    Character *member = &characters->list.items[place];
    const Character *before = place < old->list.count ? &old->list.items[place] : NULL;
    member->id = saved.id;
    member->last.teleports = saved.teleports;
    if (before && before->id.id == saved.id.id) {
        member->own_locomotion = before->own_locomotion;
        member->user = before->user;
    }
    return true;
}

static bool load_filters(CharacterSystem *characters, ByteReader *reader) {
    for (uint32_t i = 0, count = bytes_get_count(reader, sizeof(keel_body)); i < count; i++) {
        keel_filter filter = KEEL_FILTER_DEFAULTS;
        bytes_get_record(reader, &filter, sizeof filter);
        if (!filter_check(&filter) || !ARRAY_PUSH(characters->filters.given, filter)) {
            return FAIL_IN("filter %u", i + 1);
        }
        characters->filters.is_stale = true;
    }
    return true;
}

static bool load_impulses(CharacterSystem *characters, ByteReader *reader) {
    for (uint32_t i = 0, count = bytes_get_count(reader, sizeof(keel_body)); i < count; i++) {
        keel_impulse impulse = KEEL_IMPULSE;
        bytes_get_record(reader, &impulse, sizeof impulse);
        impulse.size = sizeof impulse;
        if (!vector_check("point", impulse.point) || !strength_check("impulse", impulse.impulse) ||
            !ARRAY_PUSH(characters->impulses, impulse)) {
            return FAIL_IN("impulse %u", i + 1);
        }
    }
    return true;
}

// They keep their order, which removals can have upset, because fades are saved by it.
static bool load_instances(CharacterSystem *characters, ByteReader *reader) {
    for (uint32_t i = 0, count = bytes_get_count(reader, sizeof(uint32_t)); i < count; i++) {
        const char *name = bytes_get_text(reader);
        CharacterAsset *asset =
            name || FAIL("a skeleton has no model") ? asset_cache_find(&characters->asset_cache, name) : NULL;
        if (!asset || asset_cache_add_instance(&characters->asset_cache, asset) == NO_INDEX) {
            return false;
        }
    }
    return characters_fit_instances(characters);
}

bool characters_load(CharacterSystem *characters, const CharacterSystem *old, ByteReader *reader) {
    if (!load_instances(characters, reader)) {
        return false;
    }
    uint32_t count = bytes_get_count(reader, sizeof(SavedCharacter));
    if (!ARRAY_RESERVE(characters->list, count) || !ARRAY_RESERVE(characters->commands, count)) {
        return false;
    }
    characters->list.count = count;
    buffer_reserve(characters->device, &characters->command_buffer, count * sizeof(MoverCommand));
    buffer_reserve(characters->device, &characters->record_buffer, count * sizeof(MoverRecord));
    for (uint32_t place = 0; place < count; place++) {
        if (!load_member(characters, old, place, reader)) {
            return FAIL_IN("character %u", place + 1);
        }
    }
    return load_filters(characters, reader) && load_impulses(characters, reader) && bytes_ok(reader);
}

// A character's files may have been edited since the save.
static uint64_t fingerprint(const CharacterSystem *characters) {
    const size_t layout[] = {HOST_LAYOUT, sizeof(MemberControls), sizeof(ControllerState), sizeof(MoveResult)};
    uint64_t hash = HASH_VALUE(kernels_fingerprint(character_kernels), layout);
    for (uint32_t i = 0; i < characters->asset_cache.instances.count; i++) {
        hash = HASH_VALUE(hash, characters->asset_cache.instances.items[i].asset->digest);
    }
    return hash;
}

void characters_save_cache(const CharacterSystem *characters, ByteWriter *writer) {
    uint64_t mark = fingerprint(characters);

    BYTES_PUT(writer, mark);

    FOR_CHARACTERS (member, characters) {
        BYTES_PUT(writer, member->controls);
        BYTES_PUT(writer, member->mind);
        BYTES_PUT(writer, member->last);
        BYTES_PUT(writer, member->kinematic_proxy);
    }
    if (characters->controls.count) {
        animator_save(characters->asset_cache.animator, writer);
    }
}

bool characters_load_cache(CharacterSystem *characters, ByteReader *reader) {
    uint64_t mark;

    BYTES_GET(reader, mark);
    if (mark != fingerprint(characters)) {
        return true;
    }

    FOR_CHARACTERS (member, characters) {
        BYTES_GET(reader, member->controls);
        BYTES_GET(reader, member->mind);
        BYTES_GET(reader, member->last);
        BYTES_GET(reader, member->kinematic_proxy);
    }
    if (characters->controls.count) {
        animator_load(characters->asset_cache.animator, reader);
    }
    return bytes_ok(reader) && device_ok(characters->device);
}
