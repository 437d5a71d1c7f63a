// Characters in a save. As for the physics, the logical part is in the API's terms, and the rest is for this build.
#include "asset/definitions.h"
#include "base/vector.h"
#include "character/crowd_state.h"
#include "compute/buffer_bytes.h"

extern const EmbeddedFile character_kernels[];

// Raise it when the meaning of a Member's bytes changes.
enum { HOST_LAYOUT = 1 };

typedef struct SavedCharacter {
    uint32_t body, is_acting;
    keel_vec3 velocity;
} SavedCharacter;

static keel_input input_of(const MemberControls *controls) {
    keel_input input = KEEL_INPUT_DEFAULTS;
    input.move = (keel_vec3){controls->move[0], 0, controls->move[1]};
    input.gait = controls->gait;
    input.jump = controls->jump_held;
    input.looking = controls->looking;
    input.look_at = keel_vec3_load(controls->look_at);
    return input;
}

void crowd_save(const Crowd *crowd, ByteWriter *writer) {
    BYTES_PUT(writer, crowd->members.count);
    for (const Member *member = crowd->members.items; member < crowd->members.items + crowd->members.count; member++) {
        keel_character_def def = member->def;
        def.position = keel_vec3_load(member->record.state.position);
        def.heading = member->record.state.heading;
        keel_input input = input_of(&member->controls);
        SavedCharacter saved = {member->mover.body, member->controls.action_held,
                                keel_vec3_load(member->mind.locomotion.velocity)};
        bytes_put_text(writer, member->costume->name);
        bytes_put_block(writer, &def, sizeof def);
        bytes_put_block(writer, &input, sizeof input);
        bytes_put_block(writer, &saved, sizeof saved);
    }
}

static bool load_character(Crowd *crowd, ByteReader *reader) {
    keel_character_def def = KEEL_CHARACTER_DEFAULTS;
    keel_input input = KEEL_INPUT_DEFAULTS;
    SavedCharacter saved = {0};
    const char *model = bytes_get_text(reader);
    bytes_get_record(reader, &def, sizeof def);
    bytes_get_record(reader, &input, sizeof input);
    bytes_get_record(reader, &saved, sizeof saved);
    def.size = sizeof def;
    def.model = model;
    input.action = saved.is_acting ? "punch" : NULL;
    if (!bytes_ok(reader) || !character_def_check(&def) || !vector_check("velocity", saved.velocity) ||
        !(physics_body_id(crowd->physics, saved.body).id || FAIL("its capsule is missing")) ||
        !crowd_enlist(crowd, &def, saved.body)) {
        return false;
    }
    Member *member = &crowd->members.items[crowd->members.count - 1];
    vec3_store(member->mind.locomotion.velocity, vec3_from_keel(saved.velocity));
    bool ok = member_set_input(member, &input);
    // They were held already.
    member->controls.jump_pressed = member->controls.action_pressed = false;
    return ok;
}

bool crowd_load(Crowd *crowd, ByteReader *reader) {
    for (uint32_t i = 0, count = bytes_get_count(reader, sizeof(SavedCharacter)); i < count; i++) {
        if (!load_character(crowd, reader)) {
            return FAIL_IN("character %u", i + 1);
        }
    }
    return bytes_ok(reader);
}

static uint64_t fingerprint(void) {
    const size_t layout[] = {HOST_LAYOUT, sizeof(MemberControls), sizeof(Mind)};
    return HASH_VALUE(kernels_fingerprint(character_kernels), layout);
}

void crowd_save_cache(const Crowd *crowd, ByteWriter *writer) {
    uint64_t mark = fingerprint();
    BYTES_PUT(writer, mark);
    for (const Member *member = crowd->members.items; member < crowd->members.items + crowd->members.count; member++) {
        BYTES_PUT(writer, member->controls);
        BYTES_PUT(writer, member->mind);
        BYTES_PUT(writer, member->record);
    }
    if (crowd->members.count) {
        animator_save(crowd->animator, writer);
    }
}

bool crowd_load_cache(Crowd *crowd, ByteReader *reader) {
    uint64_t mark;
    BYTES_GET(reader, mark);
    if (mark != fingerprint() || crowd->members.count == 0) {
        return true;
    }
    for (Member *member = crowd->members.items; member < crowd->members.items + crowd->members.count; member++) {
        BYTES_GET(reader, member->controls);
        BYTES_GET(reader, member->mind);
        BYTES_GET(reader, member->record);
    }
    animator_load(crowd->animator, reader);
    return bytes_ok(reader) && device_ok(crowd->device);
}
