// Gives the bodies' state between ticks. A static body's is on the host. The others are read together, when one is
// first asked for, and an edit makes only its own body's copy stale.
#include "base/hash.h"
#include "physics/physics_internal.h"
#include "physics/pose.h"

void mirror_forget(Physics *physics, uint32_t body) {
    BodyMirror *mirror = &physics->mirror;
    if (body < mirror->places.capacity) {
        mirror->places.items[body] = 0;
    }
    // Once many are stale, reading all afresh costs no more.
    bool is_worth_keeping =
        mirror->samples.count && mirror->samples.count + mirror->unread.count < 2 * physics->moving.count;
    if (!is_worth_keeping || !ARRAY_PUSH(mirror->unread, body)) {
        mirror->samples.count = 0;
    }
}

void physics_forget_states(Physics *physics) {
    physics->mirror.samples.count = 0;
    physics->joints.measured_after = 0;
}

// Reads the bodies that are stale, or all if the mirror is empty.
static bool refresh_mirror(Physics *physics) {
    BodyMirror *mirror = &physics->mirror;
    bool reads_all = mirror->samples.count == 0;
    if (reads_all && !moving_bodies_update(physics)) {
        return false;
    }
    const uint32_t *list = reads_all ? physics->moving.list.items : mirror->unread.items;
    uint32_t count = reads_all ? physics->moving.count : mirror->unread.count, first = mirror->samples.count;
    if (!ARRAY_RESERVE(mirror->samples, (size_t)first + count) ||
        !ARRAY_RESERVE(mirror->places, physics_body_end(physics))) {
        return false;
    }
    Device *device = physics->device;
    BodyBuffers *body = &physics->body;
    const Buffer *bodies = reads_all ? &body->moving : &physics->other.unread;
    if (!reads_all) {
        buffer_upload(device, &physics->other.unread, 0, list, count * sizeof *list);
    }
    storage_fit_bodies(physics); // the list may have bodies that are not on the device yet
    buffer_reserve(device, &physics->other.samples, count * sizeof(WatchedBody));
    LAUNCH(physics->program, "gather_watched", count, count, bodies, &body->poses, &body->motions, &body->graph,
           NAMED(watched, &physics->other.samples));
    if (!buffer_read(device, &physics->other.samples, 0, mirror->samples.items + first, count * sizeof(WatchedBody))) {
        return false;
    }
    for (uint32_t i = 0; i < count; i++) {
        mirror->places.items[list[i]] = ++mirror->samples.count;
    }
    mirror->unread.count = 0;
    return true;
}

static const BodyEdit *pending_edit(const Physics *physics, uint32_t body) {
    uint32_t edit = physics->bodies.items[body].edit;
    return edit ? &physics->body_edits.items[edit - 1] : NULL;
}

bool has_pending_motion(const Physics *physics, uint32_t body) {
    const BodyEdit *edit = pending_edit(physics, body);
    return edit && (edit->flags & ~EDIT_KINEMATIC_PROXY || edit_has_impulse(edit));
}

// Whether only the device can work out the state that the edit leaves.
static bool must_apply(const Physics *physics, const BodyEdit *edit) {
    return edit_has_impulse(edit) || edit->flags & (EDIT_RECENTRE | EDIT_TARGET) ||
           (edit->flags & EDIT_VELOCITY && locks_of(physics, physics_body_def(physics, edit->body)));
}

static void overlay_edit(const Physics *physics, const BodyEdit *edit, WatchedBody *sample) {
    sample->activity = BODY_AWAKE;
    sample->pose = edit->flags & EDIT_POSE ? edit->pose : sample->pose;
    if (edit->flags & EDIT_VELOCITY) {
        Motion *motion = &sample->motion;
        memcpy(motion->velocity, edit->velocity, sizeof motion->velocity);
        memcpy(motion->angular_velocity, edit->angular_velocity, sizeof motion->angular_velocity);
        if (physics->dimensions == 2) {
            motion->velocity[2] = motion->angular_velocity[0] = motion->angular_velocity[1] = 0;
        }
    }
}

// Applying edits early changes their rounding. So whether this does depends only on the body's own edit, never on what
// the mirror holds, which a save does not keep.
static bool sample_body(Physics *physics, uint32_t index, WatchedBody *sample) {
    const BodyRecord *record = &physics->bodies.items[index];
    *sample = (WatchedBody){.pose = record->placed, .activity = BODY_STILL};
    if (physics_body_type(physics, index) == KEEL_STATIC) {
        return true;
    }
    if (!physics_prepare_get(physics, index)) {
        return false;
    }
    const BodyEdit *edit = pending_edit(physics, index);
    if (!edit || !(edit->flags & EDIT_POSE) || !(edit->flags & EDIT_VELOCITY)) {
        const BodyMirror *mirror = &physics->mirror;
        bool is_read = mirror->samples.count && index < mirror->places.capacity && mirror->places.items[index];
        if (!is_read && !refresh_mirror(physics)) {
            return false;
        }
        *sample = mirror->samples.items[mirror->places.items[index] - 1];
    }
    if (edit) {
        overlay_edit(physics, edit, sample);
    }
    return true;
}

bool physics_prepare_get(Physics *physics, uint32_t index) {
    const BodyEdit *edit = pending_edit(physics, index);
    return !edit || physics_body_type(physics, index) == KEEL_STATIC || !must_apply(physics, edit) ||
           physics_apply_edits(physics);
}

bool physics_get_body(Physics *physics, uint32_t index, keel_body_state *state) {
    WatchedBody sample;
    if (!sample_body(physics, index, &sample)) {
        return false;
    }
    *state = physics_body_state(physics, index, &sample.pose, &sample.motion, sample.activity);
    return true;
}

bool physics_describe_body(Physics *physics, uint32_t index, keel_body_def *def) {
    keel_body_state state;
    if (!physics_get_body(physics, index, &state)) {
        return false;
    }
    *def = *physics_body_def(physics, index);
    def->user_data = physics_user_data(physics, index);
    physics->hooks.put_back(physics->hooks.user, index, def);
    def->position = state.position;
    def->rotation = state.rotation;
    def->velocity = state.velocity;
    def->angular_velocity = state.angular_velocity;
    return true;
}

Pose physics_body_centre(const Physics *physics, uint32_t index) {
    return index ? physics->bodies.items[index].centre : POSE_IDENTITY;
}

Pose physics_body_frame(const Physics *physics, uint32_t index, Pose centre) {
    return pose_combine(centre, pose_inverse(physics_body_centre(physics, index)));
}

keel_body_state physics_body_state(const Physics *physics, uint32_t index, const Pose *centre, const Motion *motion,
                                   uint32_t activity) {
    Pose pose = physics_body_frame(physics, index, *centre);
    keel_body_state state = KEEL_BODY_STATE;
    state.position = keel_vec3_load(pose.position);
    state.rotation = (keel_quat){pose.rotation[0], pose.rotation[1], pose.rotation[2], pose.rotation[3]};
    state.velocity = keel_vec3_load(motion->velocity);
    state.angular_velocity = keel_vec3_load(motion->angular_velocity);
    state.asleep = activity == BODY_ASLEEP;
    return state;
}

// Hashes -0 as 0: the sign of a zero can depend on which constraints shared a SIMD group, and affects nothing.
static uint64_t hash_floats(uint64_t hash, const float *values, int count) {
    for (int i = 0; i < count; i++) {
        float value = values[i] == 0 ? 0 : values[i];
        hash = HASH_VALUE(hash, value);
    }
    return hash;
}

bool physics_hash(Physics *physics, uint64_t *hash) {
    if (!physics_apply_edits(physics)) {
        return false;
    }
    for (uint32_t index = 1; index < physics_body_end(physics); index++) {
        keel_body body = physics_body_id(physics, index);
        if (body.id) {
            WatchedBody sample;
            if (!sample_body(physics, index, &sample)) {
                return false;
            }
            const Pose *pose = &sample.pose;
            const Motion *motion = &sample.motion;
            *hash = HASH_VALUE(HASH_VALUE(*hash, body), sample.activity);
            *hash = hash_floats(hash_floats(*hash, pose->position, 3), pose->rotation, 4);
            *hash = hash_floats(hash_floats(*hash, motion->velocity, 3), motion->angular_velocity, 3);
            *hash = hash_floats(*hash, &motion->rest_time, 1);
        }
    }
    return true;
}
