// The ATCH chunk of a save. Attachments' models, lights and emitters are in the chunks for those.
#include "def/range.h"
#include "world/attachment/attachments.h"

static bool has_state(const Holder *holder) {
    return holder && (holder->first || holder->grip_count || holder->has_turns || holder->issued.count ||
                      holder->own_bodies.count);
}

static void save_holder(const AttachmentSystem *system, const Holder *holder, ByteWriter *writer) {
    uint32_t count = 0;
    FOR_ATTACHMENTS (each, system, holder) {
        count++;
    }
    BYTES_PUT(writer, holder->figure);
    BYTES_PUT(writer, count);
    FOR_ATTACHMENTS (each, system, holder) {
        BYTES_PUT(writer, each->slot.id);
        bytes_put_text(writer, each->name);
        bytes_put_text(writer, each->bone);
        bytes_put_block(writer, &each->settings, sizeof each->settings);
        bytes_put_block(writer, &each->state, sizeof each->state);
    }
    BYTES_PUT(writer, holder->grip_count);
    for (uint32_t i = 0; i < holder->grip_count; i++) {
        bytes_put_block(writer, &holder->grips[i], sizeof(HandGrip));
    }
    bytes_put_block(writer, &holder->turns, holder->has_turns ? sizeof holder->turns : 0);
    BYTES_PUT(writer, holder->issued.count);
    for (uint32_t i = 0; i < holder->issued.count; i++) {
        bytes_put_block(writer, &holder->issued.items[i], sizeof(IssuedEntry));
    }
    BYTES_PUT(writer, holder->own_bodies.count);
    for (uint32_t i = 0; i < holder->own_bodies.count; i++) {
        bytes_put_block(writer, &holder->own_bodies.items[i], sizeof(OwnBody));
    }
}

void attachments_save(keel_world *world, ByteWriter *writer) {
    const AttachmentSystem *system = world->attachments;
    slots_save(&system->list, writer);
    BYTES_PUT(writer, system->dropped.count);
    for (uint32_t i = 0; i < system->dropped.count; i++) {
        bytes_put_block(writer, &system->dropped.items[i], sizeof(DroppedBody));
    }
    uint32_t count = 0;
    for (uint32_t i = 0; i < system->holders.capacity; i++) {
        count += has_state(system->holders.items[i]);
    }
    BYTES_PUT(writer, count);
    for (uint32_t i = 0; i < system->holders.capacity; i++) {
        if (has_state(system->holders.items[i])) {
            save_holder(system, system->holders.items[i], writer);
        }
    }
}

// Bones can be further out than anything can be put.
static bool point_check(const char *field, const float point[3]) {
    return fabsf(point[0]) + fabsf(point[1]) + fabsf(point[2]) <= 1e3F * LARGEST_VALUE ||
           FAIL("%s: it is damaged", field);
}

static bool pose_check(const Pose *pose) {
    return point_check("pose", pose->position) &&
           (fabsf(glms_quat_norm(quat_load(pose->rotation)) - 1) < 0.01F || FAIL("pose: it is damaged"));
}

static bool place_check(GripPlace place) {
    return point_check("grip", vec3_from_keel(place.point).raw) && vector_check("forward", place.forward);
}

// A body that is gone is dealt with by the next tick.
static bool state_check(const keel_world *world, const AttachmentState *state) {
    keel_body body = state->body;
    const Slots *list = &world->attachments->list;
    for (uint32_t i = 0; body.id && i < list->count; i++) {
        const WorldAttachment *other = slots_at(list, i);
        if (other && other->state.body.id == body.id) {
            return FAIL("its body is held twice");
        }
    }
    return ((state->pose_count <= COUNT_OF(state->poses) && state->body_type <= KEEL_KINEMATIC &&
             !(physics_has_body(world->physics, body) && physics_limb_owner(world->physics, (uint32_t)body.id))) ||
            FAIL("its state is damaged")) &&
           pose_check(&state->poses[0]) && pose_check(&state->poses[1]) && pose_check(&state->offset) &&
           pose_check(&state->from) && place_check(state->grip) && place_check(state->from_grip) &&
           range_check("elapsed", state->elapsed, 0, LARGEST_VALUE);
}

// The figure's model may have been edited since, which does not cost the player the save.
static void adapt_to_model(const CharacterAsset *asset, keel_attachment_def *def) {
    def->two_handed &= asset->rig.arm_count == MAX_ARMS;
    if (!attachment_find_bone(asset->model, &asset->rig, def, &(uint32_t){0})) {
        log_warning("the attachment \"%s\" has lost its bone: %s", def->name, keel_last_error());
        def->bone = asset->model->nodes[0].name;
    }
}

static bool restore_attachment(keel_world *world, Holder *holder, ByteReader *reader) {
    uint64_t id;
    AttachmentSettings settings = {0};
    AttachmentState state = {0};
    BYTES_GET(reader, id);
    const char *name = bytes_get_text(reader), *bone = bytes_get_text(reader);
    bytes_get_record(reader, &settings, sizeof settings);
    bytes_get_record(reader, &state, sizeof state);
    keel_attachment_def def = attachment_settings_def(&settings, name, bone);
    WorldAttachment *attachment = slots_find(&world->attachments->list, id);
    if (!bytes_ok(reader) || !attachment || !(!attachment->holder || FAIL("it is there twice")) ||
        !attachment_def_check(&def) || !state_check(world, &state)) {
        return false;
    }
    adapt_to_model(holder_instance(world, holder)->asset, &def);
    bool ok = attachment_define(world, holder, attachment, &def);
    attachment->state = state;
    return ok;
}

static bool restore_grip(const keel_world *world, Holder *holder, ByteReader *reader) {
    const CharacterAsset *asset = holder_instance(world, holder)->asset;
    HandGrip grip = {0};
    bytes_get_record(reader, &grip, sizeof grip);
    if (!(holder->grip_count < MAX_GRIPS || FAIL("it has too many grips")) || !place_check(grip.place) ||
        !range_check("progress", grip.progress, 0, 1) || !range_check("aiming", grip.aiming, 0, 1)) {
        return false;
    }
    grip.next = grip.progress;
    grip.next_aiming = grip.aiming;
    if (asset->rig.arm_count == MAX_ARMS && grip.node < asset->model->node_count) {
        holder->grips[holder->grip_count++] = grip;
    }
    return true;
}

// All zeros stands for none.
static bool restore_turns(const keel_world *world, Holder *holder, ByteReader *reader) {
    bytes_get_record(reader, &holder->turns, sizeof holder->turns);
    uint32_t unit_count = 0;
    for (int i = 0; i < 6; i++) {
        unit_count += glms_vec3_norm(vec3_load(holder->turns.steps[i / 3][i % 3])) < 2 &&
                      glms_vec3_norm(vec3_load(holder->turns.lags[i / 3][i % 3])) < 2 &&
                      fabsf(glms_quat_norm(quat_load(holder->turns.turns[i / 3][i % 3])) - 1) < 0.01F;
    }
    holder->has_turns = unit_count == 6 && holder_instance(world, holder)->asset->rig.arm_count == MAX_ARMS;
    return bytes_ok(reader);
}

static bool restore_holder(keel_world *world, ByteReader *reader) {
    keel_figure figure;
    BYTES_GET(reader, figure);
    Holder *holder = holder_make(world, figure);
    bool ok = holder != NULL;
    for (uint32_t count = bytes_get_count(reader, sizeof(uint64_t)); ok && count > 0; count--) {
        ok = restore_attachment(world, holder, reader);
    }
    for (uint32_t count = bytes_get_count(reader, sizeof(uint32_t)); ok && count > 0; count--) {
        ok = restore_grip(world, holder, reader);
    }
    ok = ok && restore_turns(world, holder, reader);
    for (uint32_t count = bytes_get_count(reader, sizeof(uint32_t)); ok && count > 0; count--) {
        IssuedEntry issued = {0};
        bytes_get_record(reader, &issued, sizeof issued);
        ok = ARRAY_PUSH(holder->issued, issued);
    }
    for (uint32_t count = bytes_get_count(reader, sizeof(uint32_t)); ok && count > 0; count--) {
        OwnBody own = {0};
        bytes_get_record(reader, &own, sizeof own);
        ok = ARRAY_PUSH(holder->own_bodies, own);
    }
    return ok && bytes_ok(reader);
}

bool attachments_restore(keel_world *world, RestoreContext *from) {
    AttachmentSystem *system = world->attachments;
    ByteReader *reader = &from->state;
    bool ok = slots_load(&system->list, reader);
    for (uint32_t count = bytes_get_count(reader, sizeof(uint32_t)); ok && count > 0; count--) {
        DroppedBody dropped = {0};
        bytes_get_record(reader, &dropped, sizeof dropped);
        ok = ARRAY_PUSH(system->dropped, dropped);
    }
    for (uint32_t count = bytes_get_count(reader, sizeof(keel_figure)); ok && count > 0; count--) {
        ok = restore_holder(world, reader);
    }
    for (uint32_t i = 0; ok && i < system->list.count; i++) {
        const WorldAttachment *attachment = slots_at(&system->list, i);
        ok = !attachment || attachment->holder || FAIL("one has no figure");
    }
    return ok || FAIL_IN("attachments");
}
