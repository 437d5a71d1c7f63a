// Gives the bodies' state between ticks, from a host copy that is read on demand.
#include "base/hash.h"
#include "physics/physics_internal.h"
#include "physics/pose.h"

static bool refresh_mirror(Physics *physics) {
    BodyMirror *mirror = &physics->mirror;
    if (mirror->is_current) {
        return true;
    }
    uint32_t count = physics_body_end(physics);
    if (!physics_apply_edits(physics) || !ARRAY_RESERVE(mirror->poses, count) ||
        !ARRAY_RESERVE(mirror->motions, count) || !ARRAY_RESERVE(mirror->graph, count)) {
        return false;
    }
    Device *device = physics->device;
    Fence fence = {0};
    buffer_read_later(device, &physics->body.poses, mirror->poses.items, count * sizeof(Pose), &fence);
    buffer_read_later(device, &physics->body.motions, mirror->motions.items, count * sizeof(Motion), &fence);
    mirror->is_current = buffer_read(device, &physics->body.graph, 0, mirror->graph.items, count * sizeof(BodyNode));
    fence_wait(&fence);
    fence_free(&fence);
    return mirror->is_current;
}

bool physics_get_body(Physics *physics, uint32_t index, keel_body_state *state) {
    if (!refresh_mirror(physics)) {
        return false;
    }
    const BodyMirror *mirror = &physics->mirror;
    *state = physics_body_state(physics, index, &mirror->poses.items[index], &mirror->motions.items[index],
                                mirror->graph.items[index].activity);
    return true;
}

bool physics_describe_body(Physics *physics, uint32_t index, keel_body_def *def) {
    keel_body_state state;
    if (!physics_get_body(physics, index, &state)) {
        return false;
    }
    *def = physics->bodies.items[index].def;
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
    if (!refresh_mirror(physics)) {
        return false;
    }
    for (uint32_t index = 1; index < physics_body_end(physics); index++) {
        keel_body body = physics_body_id(physics, index);
        if (body.id) {
            const Pose *pose = &physics->mirror.poses.items[index];
            const Motion *motion = &physics->mirror.motions.items[index];
            *hash = HASH_VALUE(HASH_VALUE(*hash, body), physics->mirror.graph.items[index].activity);
            *hash = hash_floats(hash_floats(*hash, pose->position, 3), pose->rotation, 4);
            *hash = hash_floats(hash_floats(*hash, motion->velocity, 3), motion->angular_velocity, 3);
            *hash = hash_floats(*hash, &motion->rest_time, 1);
        }
    }
    return true;
}
