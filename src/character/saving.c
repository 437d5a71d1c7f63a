// Characters in a save. As for the physics, the logical part is in the API's terms, and the rest is for this build.
#include "asset/controller.h"
#include "asset/definitions.h"
#include "base/vector.h"
#include "character/crowd_state.h"
#include "compute/buffer_bytes.h"

#include <string.h>

extern const EmbeddedFile character_kernels[];

// Raise it when the meaning of a Member's bytes changes.
enum { HOST_LAYOUT = 2 };

typedef struct SavedCharacter {
    keel_character id;
    keel_body parent;
    uint32_t puppet; // 0 for a place that is free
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

static void save_member(const Member *member, ByteWriter *writer) {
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
        bytes_put_text(writer, member->costume->name);
        bytes_put_text(writer, input.action);
        input.action = NULL;
        bytes_put_block(writer, &member->controller, sizeof member->controller);
        bytes_put_block(writer, &input, sizeof input);
    }
}

void crowd_save(const Crowd *crowd, ByteWriter *writer) {
    BYTES_PUT(writer, crowd->wardrobe.instances.count);
    for (uint32_t i = 0; i < crowd->wardrobe.instances.count; i++) {
        bytes_put_text(writer, crowd->wardrobe.instances.items[i].costume->name);
    }
    BYTES_PUT(writer, crowd->members.count);
    FOR_MEMBERS (member, crowd) {
        save_member(member, writer);
    }
    BYTES_PUT(writer, crowd->filters.given.count);
    for (uint32_t i = 0; i < crowd->filters.given.count; i++) {
        bytes_put_block(writer, &crowd->filters.given.items[i], sizeof(keel_filter));
    }
    BYTES_PUT(writer, crowd->impulses.count);
    for (uint32_t i = 0; i < crowd->impulses.count; i++) {
        bytes_put_block(writer, &crowd->impulses.items[i], sizeof(keel_impulse));
    }
}

static bool check_saved(const Crowd *crowd, const SavedCharacter *saved) {
    return rotation_check("basis", saved->basis) && vector_check("velocity", saved->velocity) &&
           vector_check("kick", saved->kick) && character_scale_check(saved->scale) &&
           (physics_body_id(crowd->physics, saved->puppet).id || FAIL("its shape is missing"));
}

static bool resume_member(Crowd *crowd, Member *member, const SavedCharacter *saved, keel_input *input) {
    MoverState *state = &member->last.state;
    member->scale = saved->scale;
    member->last.has_moved = true;
    memcpy(state->basis, &saved->basis, sizeof state->basis);
    member_settle(member, crowd->up, crowd->is_flat);
    member->puppet = state->stature = member->statures[saved->is_crouched != 0];
    vec3_store(member->mind.locomotion.velocity, vec3_from_keel(saved->velocity));
    vec3_store(member->controls.kick, vec3_from_keel(saved->kick));
    if (input->action && layers_find_action(&member->costume->rig, input->action) == NO_INDEX) {
        input->action = NULL; // its file has lost the action since
    }
    bool ok = member_set_input(member, input);
    // They were held already.
    member->controls.jump_pressed = member->controls.action_pressed = false;
    return ok && crowd_set_parent(crowd, member, saved->parent);
}

static bool load_living(Crowd *crowd, uint32_t place, const SavedCharacter *saved, ByteReader *reader) {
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
    Member member;
    return bytes_ok(reader) && character_def_check(&def) && check_saved(crowd, saved) &&
           crowd_prepare(crowd, &def, place, &member) && resume_member(crowd, &member, saved, &input) &&
           crowd_enlist(crowd, &member, place, saved->puppet, saved->instance);
}

static bool load_member(Crowd *crowd, const Crowd *old, uint32_t place, ByteReader *reader) {
    SavedCharacter saved = {0};
    bytes_get_record(reader, &saved, sizeof saved);
    if (!((uint32_t)saved.id.id == place + 1 || FAIL("its id is damaged")) ||
        (saved.puppet && !load_living(crowd, place, &saved, reader))) {
        return false;
    }
    Member *member = &crowd->members.items[place];
    const Member *before = place < old->members.count ? &old->members.items[place] : NULL;
    member->id = saved.id;
    member->last.teleports = saved.teleports;
    if (before && before->id.id == saved.id.id) {
        member->own_locomotion = before->own_locomotion;
        member->user = before->user;
    }
    return true;
}

static bool load_filters(Crowd *crowd, ByteReader *reader) {
    for (uint32_t i = 0, count = bytes_get_count(reader, sizeof(keel_body)); i < count; i++) {
        keel_filter filter = KEEL_FILTER_DEFAULTS;
        bytes_get_record(reader, &filter, sizeof filter);
        if (!filter_check(&filter) || !ARRAY_PUSH(crowd->filters.given, filter)) {
            return FAIL_IN("filter %u", i + 1);
        }
        crowd->filters.is_stale = true;
    }
    return true;
}

static bool load_impulses(Crowd *crowd, ByteReader *reader) {
    for (uint32_t i = 0, count = bytes_get_count(reader, sizeof(keel_body)); i < count; i++) {
        keel_impulse impulse = KEEL_IMPULSE;
        bytes_get_record(reader, &impulse, sizeof impulse);
        impulse.size = sizeof impulse;
        if (!vector_check("point", impulse.point) || !strength_check("impulse", impulse.impulse) ||
            !ARRAY_PUSH(crowd->impulses, impulse)) {
            return FAIL_IN("impulse %u", i + 1);
        }
    }
    return true;
}

// They keep their order, which removals can have upset, because fades are saved by it.
static bool load_instances(Crowd *crowd, ByteReader *reader) {
    for (uint32_t i = 0, count = bytes_get_count(reader, sizeof(uint32_t)); i < count; i++) {
        const char *name = bytes_get_text(reader);
        Costume *costume = name || FAIL("a skeleton has no model") ? wardrobe_find(&crowd->wardrobe, name) : NULL;
        if (!costume || wardrobe_add_instance(&crowd->wardrobe, costume) == NO_INDEX) {
            return false;
        }
    }
    return crowd_fit_instances(crowd);
}

bool crowd_load(Crowd *crowd, const Crowd *old, ByteReader *reader) {
    if (!load_instances(crowd, reader)) {
        return false;
    }
    uint32_t count = bytes_get_count(reader, sizeof(SavedCharacter));
    if (!ARRAY_RESERVE(crowd->members, count) || !ARRAY_RESERVE(crowd->commands, count)) {
        return false;
    }
    crowd->members.count = count;
    buffer_reserve(crowd->device, &crowd->command_buffer, count * sizeof(MoverCommand));
    buffer_reserve(crowd->device, &crowd->record_buffer, count * sizeof(MoverRecord));
    for (uint32_t place = 0; place < count; place++) {
        if (!load_member(crowd, old, place, reader)) {
            return FAIL_IN("character %u", place + 1);
        }
    }
    return load_filters(crowd, reader) && load_impulses(crowd, reader) && bytes_ok(reader);
}

// A character's files may have been edited since the save.
static uint64_t fingerprint(const Crowd *crowd) {
    const size_t layout[] = {HOST_LAYOUT, sizeof(MemberControls), sizeof(Mind), sizeof(Aftermath)};
    uint64_t hash = HASH_VALUE(kernels_fingerprint(character_kernels), layout);
    for (uint32_t i = 0; i < crowd->wardrobe.instances.count; i++) {
        hash = HASH_VALUE(hash, crowd->wardrobe.instances.items[i].costume->digest);
    }
    return hash;
}

void crowd_save_cache(const Crowd *crowd, ByteWriter *writer) {
    uint64_t mark = fingerprint(crowd);

    BYTES_PUT(writer, mark);

    FOR_MEMBERS (member, crowd) {
        BYTES_PUT(writer, member->controls);
        BYTES_PUT(writer, member->mind);
        BYTES_PUT(writer, member->last);
        BYTES_PUT(writer, member->puppet);
    }
    if (crowd->controls.count) {
        animator_save(crowd->wardrobe.animator, writer);
    }
}

bool crowd_load_cache(Crowd *crowd, ByteReader *reader) {
    uint64_t mark;

    BYTES_GET(reader, mark);
    if (mark != fingerprint(crowd)) {
        return true;
    }

    FOR_MEMBERS (member, crowd) {
        BYTES_GET(reader, member->controls);
        BYTES_GET(reader, member->mind);
        BYTES_GET(reader, member->last);
        BYTES_GET(reader, member->puppet);
    }
    if (crowd->controls.count) {
        animator_load(crowd->wardrobe.animator, reader);
    }
    return bytes_ok(reader) && device_ok(crowd->device);
}
