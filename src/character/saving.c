// Saves and restores characters. The state is in the API's terms, for any build; the cache is for this build alone.
#include "base/row_check.h"
#include "base/vector.h"
#include "character/character_system_internal.h"
#include "character/ragdoll/ragdoll.h"
#include "compute/buffer_bytes.h"
#include "def/controller.h"
#include "def/definitions.h"

#include <float.h>
#include <string.h>

extern const EmbeddedFile character_kernels[];

// Raise this when the meaning of the cached structs' bytes changes.
enum { HOST_LAYOUT = 2 };

typedef struct SavedCharacter {
    keel_character id;
    keel_body parent;
    uint32_t kinematic_proxy; // 0 for a free slot
    uint32_t teleports;
    keel_vec3 position;
    float heading;
    keel_quat basis;
    keel_vec3 velocity; // in its local frame
    uint32_t is_crouched;
    keel_vec3 scale;
    keel_vec3 kick;
    uint32_t instance, reserved;
    uint64_t user_data;
} SavedCharacter;

static void save_character(const Character *character, ByteWriter *writer) {
    const MoverState *state = &character->last.state;
    const float *q = state->basis;
    SavedCharacter saved = {character->id,
                            character->parent,
                            character->mover.body,
                            character->last.teleports,
                            keel_vec3_load(state->position),
                            state->heading,
                            {q[0], q[1], q[2], q[3]},
                            keel_vec3_load(character->current.locomotion.velocity),
                            state->shape.is_crouched,
                            character->scale,
                            keel_vec3_load(character->controls.kick),
                            character->fit.instance,
                            0,
                            writer->is_for_hash ? 0 : character->user_data};
    bytes_put_block(writer, &saved, sizeof saved);
    if (character->is_alive) {
        keel_input input = character_input(character);
        bytes_put_path(writer, character->asset->name);
        bytes_put_text(writer, input.action);
        input.action = NULL;
        bytes_put_block(writer, &character->controller, sizeof character->controller);
        bytes_put_block(writer, &input, sizeof input);
    }
}

void characters_save(const CharacterSystem *system, ByteWriter *writer) {
    BYTES_PUT(writer, system->list.count);
    FOR_CHARACTERS (character, system) {
        save_character(character, writer);
    }
    BYTES_PUT(writer, system->filters.given.count);
    for (uint32_t i = 0; i < system->filters.given.count; i++) {
        bytes_put_block(writer, &system->filters.given.items[i], sizeof(keel_filter));
    }
    BYTES_PUT(writer, system->impulses.count);
    for (uint32_t i = 0; i < system->impulses.count; i++) {
        bytes_put_block(writer, &system->impulses.items[i], sizeof(keel_impulse));
    }
    FOR_CHARACTERS (character, system) {
        bytes_put_block(writer, &character->ragdoll, sizeof character->ragdoll);
    }
}

static bool is_unowned_proxy(const CharacterSystem *system, uint32_t index) {
    keel_body body = physics_body_id(system->physics, index);
    return body.id && !physics_has_body(system->physics, body) &&
           (index >= system->owners.capacity || !system->owners.items[index]);
}

static bool check_saved(const CharacterSystem *system, const SavedCharacter *saved) {
    return rotation_check("basis", saved->basis) && vector_check("velocity", saved->velocity) &&
           vector_check("kick", saved->kick) && character_scale_check(saved->scale) &&
           (is_unowned_proxy(system, saved->kinematic_proxy) || FAIL("its shape is missing"));
}

static bool restore_state(CharacterSystem *system, Character *character, const SavedCharacter *saved,
                          keel_input *input) {
    MoverState *state = &character->last.state;
    character->scale = saved->scale;
    character->last.has_moved = true;
    memcpy(state->basis, &saved->basis, sizeof state->basis);
    character_apply_settings(character, system->up, system->is_2d);
    character->proxy_shape = state->shape = saved->is_crouched ? character->crouched_shape : character->standing_shape;
    vec3_store(character->current.locomotion.velocity, vec3_from_keel(saved->velocity));
    vec3_store(character->controls.kick, vec3_from_keel(saved->kick));
    if (input->action && layers_find_action(&character->asset->rig, input->action) == NO_INDEX) {
        input->action = NULL; // the action has since been removed from its file
    }
    bool ok = character_set_input(character, input);
    // Buttons that were held at the save are not new presses.
    character->controls.jump_pressed = character->controls.action_pressed = false;
    return ok && characters_set_parent(system, character, saved->parent);
}

static bool load_character(CharacterSystem *system, uint32_t slot, const SavedCharacter *saved, PathMap *paths,
                           ByteReader *reader) {
    keel_controller controller = KEEL_CONTROLLER_DEFAULTS;
    keel_input input = KEEL_INPUT_DEFAULTS;
    keel_character_def def = {.model = bytes_get_path(reader, paths),
                              .position = saved->position,
                              .heading = saved->heading,
                              .controller = &controller,
                              .user_data = saved->user_data};
    const char *action = bytes_get_text(reader);
    bytes_get_record(reader, &controller, sizeof controller);
    bytes_get_record(reader, &input, sizeof input);
    controller.size = sizeof controller;
    input.action = action;
    Character character;
    return bytes_ok(reader) && character_def_check(&def) && check_saved(system, saved) &&
           characters_prepare(system, &def, slot, &character) && restore_state(system, &character, saved, &input) &&
           characters_insert(system, &character, slot, saved->kinematic_proxy, saved->instance);
}

static bool load_slot(CharacterSystem *system, const CharacterSystem *old, uint32_t slot, PathMap *paths,
                      ByteReader *reader) {
    SavedCharacter saved = {0};
    bytes_get_record(reader, &saved, sizeof saved);
    if (!((uint32_t)saved.id.id == slot + 1 || FAIL("its id is damaged")) ||
        (saved.kinematic_proxy && !load_character(system, slot, &saved, paths, reader))) {
        return false;
    }
    Character *character = &system->list.items[slot];
    const Character *before = slot < old->list.count ? &old->list.items[slot] : NULL;
    character->id = saved.id;
    character->last.teleports = saved.teleports;
    if (before && before->id.id == saved.id.id) {
        character->custom_locomotion = before->custom_locomotion;
        character->user = before->user;
    }
    return true;
}

static bool load_filters(CharacterSystem *system, ByteReader *reader) {
    for (uint32_t i = 0, count = bytes_get_count(reader, sizeof(keel_body)); i < count; i++) {
        keel_filter filter = KEEL_FILTER_DEFAULTS;
        bytes_get_record(reader, &filter, sizeof filter);
        if (!filter_check(&filter) || !ARRAY_PUSH(system->filters.given, filter)) {
            return FAIL_IN("filter %u", i + 1);
        }
        system->filters.is_stale = true;
    }
    return true;
}

static bool load_impulses(CharacterSystem *system, ByteReader *reader) {
    for (uint32_t i = 0, count = bytes_get_count(reader, sizeof(keel_body)); i < count; i++) {
        keel_impulse impulse = KEEL_IMPULSE;
        bytes_get_record(reader, &impulse, sizeof impulse);
        impulse.size = sizeof impulse;
        if (!vector_check("point", impulse.point) || !strength_check("impulse", impulse.impulse) ||
            !ARRAY_PUSH(system->impulses, impulse)) {
            return FAIL_IN("impulse %u", i + 1);
        }
    }
    return true;
}

static bool saved_ragdoll_check(const CharacterSystem *system, const Character *character) {
    const RagdollState *ragdoll = &character->ragdoll;
    for (uint32_t i = 0; i < MAX_HULLS; i++) {
        keel_body limb = ragdoll->limbs[i];
        bool is_repeated = false;
        for (uint32_t other = 0; other < i; other++) {
            is_repeated |= ragdoll->limbs[other].id == limb.id;
        }
        if (limb.id && body_is_current(system, limb) &&
            (is_repeated || !physics_has_body(system->physics, limb) ||
             physics_limb_owner(system->physics, (uint32_t)limb.id))) {
            return FAIL("limb %u is a body that has another use", i);
        }
    }
    const WordRule rules[] = {RULE_RUN(RagdollState, limbs, get_up_pose, RULE_ANY, 0),
                              BELOW(RagdollState, wants_limp, character->asset && character->asset->model ? 2 : 1),
                              BELOW(RagdollState, get_up, GET_UP_FROM_BACK + 1),
                              {0}};
    return rows_check("its ragdoll", ragdoll, 1, sizeof *ragdoll, rules);
}

static bool load_ragdolls(CharacterSystem *system, ByteReader *reader) {
    FOR_CHARACTERS (character, system) {
        RagdollState ragdoll = {0};
        bytes_get_record(reader, &ragdoll, sizeof ragdoll);
        // The hulls' history is on the device, so its length comes with the cache.
        ragdoll.unused = ragdoll.tracked_ticks = 0;
        character->ragdoll = character->is_alive ? ragdoll : (RagdollState){0};
        if (!saved_ragdoll_check(system, character) || !ragdoll_resume(system, character)) {
            return FAIL_IN("character %u", (uint32_t)character->id.id);
        }
    }
    return bytes_ok(reader);
}

bool characters_load(CharacterSystem *system, const CharacterSystem *old, PathMap *paths, ByteReader *reader) {
    uint32_t count = bytes_get_count(reader, offsetof(SavedCharacter, user_data));
    if (!characters_reserve(system, count)) {
        return false;
    }
    system->list.count = count;
    for (uint32_t slot = 0; slot < count; slot++) {
        if (!load_slot(system, old, slot, paths, reader)) {
            return FAIL_IN("character %u", slot + 1);
        }
    }
    return load_filters(system, reader) && load_impulses(system, reader) && load_ragdolls(system, reader);
}

static uint64_t fingerprint(const CharacterSystem *system) {
    const uint64_t facts[] = {HOST_LAYOUT, sizeof(CharacterControls), sizeof(ControllerState), sizeof(MoveResult),
                              skeletons_digest(system->skeletons)};
    return HASH_VALUE(kernels_fingerprint(character_kernels), facts);
}

void characters_save_cache(const CharacterSystem *system, ByteWriter *writer) {
    uint64_t mark = writer->is_for_hash ? 0 : fingerprint(system);
    BYTES_PUT(writer, mark);
    FOR_CHARACTERS (character, system) {
        BYTES_PUT(writer, character->controls);
        BYTES_PUT(writer, character->current);
        BYTES_PUT(writer, character->last);
        BYTES_PUT(writer, character->proxy_shape);
        BYTES_PUT(writer, character->ragdoll.tracked_ticks);
    }
    // A hash leaves out the hulls' history, which keeps stale entries for characters that have no hulls now.
    if (!writer->is_for_hash) {
        buffer_save(system->device, &system->buffers.histories, system->list.count * sizeof(HullHistory), writer);
    }
}

// The mover's shape becomes the kinematic proxy's, and its scale sizes the hulls.
static bool shape_check(const CharacterShape *shape) {
    bool ok = true;
    for (int axis = 0; axis < 3; axis++) {
        ok = ok && range_check("half_size", shape->half_size[axis], 0, LARGEST_VALUE) &&
             range_check("scale", shape->scale[axis], 1 / LARGEST_VALUE, LARGEST_VALUE);
    }
    return ok;
}

static bool cached_check(const CharacterSystem *system, const Character *character) {
    uint32_t body_end = physics_body_end(system->physics);
    const Rig *rig = &character->asset->rig;
    const MoveResult *last = &character->last;
    const WordRule control_rules[] = {BELOW(CharacterControls, gait, KEEL_RUN + 1), {0}};
    const WordRule state_rules[] = {RULE_RUN(ControllerState, locomotion.air_ticks, move, RULE_ANY, 0),
                                    BELOW(ControllerState, move.own_states, FIRST_CUSTOM_ACTION + rig->action_count),
                                    BELOW(ControllerState, struck, body_end),
                                    {0}};
    const WordRule result_rules[] = {BELOW(MoveResult, state.carrier, body_end),
                                     BELOW(MoveResult, state.ground_body, body_end),
                                     BELOW(MoveResult, feedback.water_body, body_end),
                                     BELOW(MoveResult, feedback.crushing_body, body_end),
                                     ANY_BITS(MoveResult, teleports),
                                     RULE_RUN(MoveResult, carrier_centre, hit_count, RULE_ANY, 0),
                                     WITHIN(MoveResult, carrier_centre, FLT_MAX),
                                     RULE_RUN(MoveResult, hit_count, hits, RULE_BELOW, MAX_HITS + 1),
                                     {"hits", offsetof(MoveResult, hits), sizeof(MoveResult), RULE_ANY, 0},
                                     {0}};
    const WordRule hit_rules[] = {BELOW(MoverHit, body, body_end), {0}};
    return rows_check("its controls", &character->controls, 1, sizeof(CharacterControls), control_rules) &&
           rows_check("its state", &character->current, 1, sizeof(ControllerState), state_rules) &&
           rows_check("its last move", last, 1, sizeof *last, result_rules) &&
           rows_check("hit", last->hits, last->hit_count, sizeof(MoverHit), hit_rules) &&
           (rig_has_action(rig, KIND_ACTION, character->controls.action) || FAIL("its action does not exist")) &&
           layers_check(&character->current.layers, rig) && shape_check(&last->state.shape);
}

// A free slot keeps nothing of the cache.
static bool load_cached(const CharacterSystem *system, Character *character, bool has_poses, ByteReader *reader) {
    Character loaded = *character;
    BYTES_GET(reader, loaded.controls);
    BYTES_GET(reader, loaded.current);
    BYTES_GET(reader, loaded.last);
    BYTES_GET(reader, loaded.proxy_shape);
    BYTES_GET(reader, loaded.ragdoll.tracked_ticks);
    loaded.ragdoll.tracked_ticks *= has_poses;
    *character = character->is_alive ? loaded : *character;
    return !character->is_alive || cached_check(system, character);
}

static bool load_histories(CharacterSystem *system, ByteReader block) {
    size_t size = MIN(block.left, system->list.count * sizeof(HullHistory));
    void *histories = allocate(size, 1);
    if (histories) {
        bytes_get(&block, histories, size);
        floats_clear_non_finite(histories, size);
        buffer_upload(system->device, &system->buffers.histories, 0, histories, size);
    }
    free(histories);
    return histories != NULL;
}

bool characters_load_cache(CharacterSystem *system, ByteReader *reader) {
    uint64_t mark;
    BYTES_GET(reader, mark);
    if (mark != fingerprint(system)) {
        return true;
    }
    // The hulls' history is of use only if the poses that it continues were restored.
    bool has_poses = system->skeletons->animator && animator_was_loaded(system->skeletons->animator);
    FOR_CHARACTERS (character, system) {
        if (!load_cached(system, character, has_poses, reader)) {
            return FAIL_IN("character %u", (uint32_t)character->id.id);
        }
    }
    return (!has_poses || load_histories(system, bytes_get_block(reader))) && bytes_ok(reader) &&
           device_ok(system->device);
}
