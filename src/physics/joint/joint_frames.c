// Converts a joint's definition to what the device holds: frames whose x is along the axis, and settings in them.
#include "def/joint_def.h"
#include "def/range.h"
#include "physics/joint/joint_internal.h"
#include "physics/pose.h"

typedef struct JointTraits {
    JointKind kind;
    vec3s default_axis;
} JointTraits;

static JointTraits traits_of(keel_joint_type type) {
    switch (type) {
    case KEEL_WELD:
        return (JointTraits){JOINT_WELD, .default_axis.x = 1};
    case KEEL_DISTANCE:
        return (JointTraits){JOINT_DISTANCE, .default_axis.x = 1};
    case KEEL_HINGE:
        return (JointTraits){JOINT_HINGE, .default_axis.z = 1};
    case KEEL_SLIDER:
        return (JointTraits){JOINT_SLIDER, .default_axis.x = 1};
    case KEEL_BALL:
        return (JointTraits){JOINT_BALL, .default_axis.y = 1};
    case KEEL_JOINT_WHEEL:
        return (JointTraits){JOINT_WHEEL, .default_axis.y = 1};
    }
    return (JointTraits){.kind = JOINT_NONE};
}

JointKind joint_kind_of(keel_joint_type type) {
    return traits_of(type).kind;
}

static vec3s unit_or(vec3s direction, vec3s fallback) {
    return glms_vec3_normalize(glms_vec3_norm2(direction) == 0 ? fallback : direction);
}

static vec3s axis_of(const keel_joint_def *def, uint32_t dimensions) {
    vec3s axis = vec3_from_keel(def->axis);
    if (dimensions == 2) {
        bool is_angular = JOINT_DEF_TYPES[def->type].is_angular;
        axis = is_angular ? (vec3s){{0, 0, axis.z < 0 ? -1.0F : 1.0F}} : (vec3s){{axis.x, axis.y, 0}};
    }
    return unit_or(axis, traits_of(def->type).default_axis);
}

static vec3s axle_of(const keel_joint_def *def, uint32_t dimensions) {
    return dimensions == 2 ? (vec3s){{0, 0, def->axle.z > 0 ? 1.0F : -1.0F}}
                           : unit_or(vec3_from_keel(def->axle), (vec3s){{1, 0, 0}});
}

bool joint_axes_check(const keel_joint_def *def, uint32_t dimensions) {
    return def->type != KEEL_JOINT_WHEEL ||
           glms_vec3_norm(glms_vec3_cross(axis_of(def, dimensions), axle_of(def, dimensions))) > 0.01F ||
           FAIL("axle: must not be along the axis, which is the direction of the suspension");
}

Pose joint_axes(const keel_joint_def *def, uint32_t dimensions) {
    vec3s axis = axis_of(def, dimensions), x = {{1, 0, 0}};
    if (def->type == KEEL_JOINT_WHEEL) {
        // The axis gives way to make them square, since a wheel would wobble on a tilted axle.
        vec3s axle = axle_of(def, dimensions), third = glms_vec3_crossn(axis, axle);
        mat3s columns = {.col = {glms_vec3_cross(axle, third), axle, third}};
        return pose_from_parts(GLMS_VEC3_ZERO, 0, glms_quat_normalize(glms_mat3_quat(columns)));
    }
    // The shortest rotation from x to the axis. For -x it is a half turn about z, which is also valid in 2D.
    vec3s across = glms_vec3_cross(x, axis);
    keel_quat rotation = axis.x < 0 && glms_vec3_norm2(across) < 1e-10F
                             ? (keel_quat){0, 0, 1, 0}
                             : (keel_quat){across.x, across.y, across.z,
                                           axis.x < 0 ? glms_vec3_norm2(across) / (1 - axis.x) : 1 + axis.x};
    return pose_from_keel((keel_vec3){0}, rotation, 3);
}

static Pose anchor_in_world(const keel_joint_def *def, keel_vec3 point, uint32_t dimensions) {
    Pose anchor = joint_axes(def, dimensions);
    vec3_store(anchor.position, (vec3s){{point.x, point.y, dimensions == 3 ? point.z : 0}});
    return anchor;
}

static Pose anchor_on_body(const Physics *physics, const keel_joint_def *def, uint32_t body, keel_joint_frame frame) {
    Pose on_body = pose_combine(pose_from_keel(frame.position, frame.rotation, physics->dimensions),
                                joint_axes(def, physics->dimensions));
    return pose_combine(pose_inverse(physics_body_centre(physics, body)), on_body);
}

JointEdit joint_creation(const Physics *physics, const JointRecord *record) {
    const keel_joint_def *def = &record->def;
    if (def->has_frames) {
        return (JointEdit){anchor_on_body(physics, def, record->body_a, def->frame_a),
                           anchor_on_body(physics, def, record->body_b, def->frame_b), .action = JOINT_RESTORE};
    }
    keel_vec3 on_b = JOINT_DEF_TYPES[def->type].keys & JOINT_KEY_ANCHOR_B ? def->anchor_b : def->anchor;
    return (JointEdit){anchor_in_world(def, def->anchor, physics->dimensions),
                       anchor_in_world(def, on_b, physics->dimensions), .action = JOINT_CREATE};
}

static bool frame_position(Physics *physics, uint32_t body, keel_joint_frame frame, vec3s *position) {
    keel_body_state state = {.rotation.w = 1};
    if (body && !physics_get_body(physics, body, &state)) {
        return false;
    }
    *position =
        pose_apply(pose_from_keel(state.position, state.rotation, physics->dimensions), vec3_from_keel(frame.position));
    position->z = physics->dimensions == 3 ? position->z : 0;
    return true;
}

bool joint_take_length(Physics *physics, JointRecord *record) {
    keel_joint_def *def = &record->def;
    if (def->length >= 0 || def->type != KEEL_DISTANCE) {
        def->length = MAX(def->length, 0);
        return true;
    }
    JointEdit creation = joint_creation(physics, record);
    vec3s a = vec3_load(creation.anchor_a.position), b = vec3_load(creation.anchor_b.position);
    if (def->has_frames && !(frame_position(physics, record->body_a, def->frame_a, &a) &&
                             frame_position(physics, record->body_b, def->frame_b, &b))) {
        return false;
    }
    def->length = glms_vec3_distance(a, b);
    return range_check("length", def->length, 0, LARGEST_VALUE);
}

// A ball joint's target rotation, followed by its target twist, in the device's frames.
static versors ball_target(const keel_joint_def *def, uint32_t dimensions) {
    Pose target = pose_from_keel((keel_vec3){0}, def->target_rotation, dimensions), axes = joint_axes(def, dimensions);
    vec3s turned = glms_quat_rotatev(quat_load(pose_inverse(axes).rotation), vec3_load(target.rotation));
    return glms_quat_mul((versors){{turned.x, turned.y, turned.z, target.rotation[3]}},
                         glms_quat(def->target, 1, 0, 0));
}

JointSettings joint_settings(const JointRecord *record, uint32_t dimensions) {
    const keel_joint_def *def = &record->def;
    versors rotation = def->type == KEEL_BALL ? ball_target(def, dimensions) : GLMS_QUAT_IDENTITY;
    bool is_flat_ball = def->type == KEEL_BALL && dimensions == 2;
    float twist = remainderf(2 * atan2f(rotation.x, rotation.w) - def->target, 2 * (float)M_PI);
    return (JointSettings){def->length,
                           def->lower,
                           def->upper,
                           def->cone,
                           def->spring_hertz,
                           def->spring_damping,
                           def->motor_speed,
                           def->motor_force,
                           def->break_force,
                           def->break_torque,
                           .target = def->target + (is_flat_ball ? twist : 0),
                           .target_rotation = {rotation.x, rotation.y, rotation.z, rotation.w},
                           .is_servo = def->servo != 0,
                           .brake = def->brake,
                           .steering = def->steering,
                           .steering_speed = def->steering_speed,
                           .steering_force = def->steering_force,
                           .wheel_count = record->wheel_count};
}
