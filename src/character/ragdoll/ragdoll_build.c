// Builds a ragdoll's rigid bodies and joints.
#include "character/character_system_internal.h"
#include "character/ragdoll/ragdoll.h"
#include "physics/pose.h"

#define MAX_BEND 2.4F // radians, for a knee or an elbow
// A joint's friction torque, as a fraction of the torque of its limb's weight when held out horizontally.
#define JOINT_FRICTION 0.25F
#define POWERED_FRICTION 0.01F // a trace, by which the solver knows a ragdoll's joint
// A weak spring of this frequency pulls each joint to the middle of its range.
#define SPRING_HERTZ 1.5F

// Swing and twist limits, in radians either way. `middle` is the direction of a biped's left limb at the centre of its
// range; zero means its direction in the idle pose.
typedef struct JointRange {
    float cone, twist;
    vec3s middle;
} JointRange;

static const JointRange joint_ranges[] = {
    [PART_CHEST] = {.cone = 0.5F, .twist = 0.5F},
    [PART_HEAD] = {.cone = 0.7F, .twist = 1},
    [PART_THIGH] = {1.15F, 0.6F, {{0.2F, -0.9F, 0.45F}}},
    [PART_FOOT] = {.cone = 0.6F, .twist = 0.3F},
    [PART_UPPER_ARM] = {1.7F, 1.1F, {{0.75F, -0.5F, 0.4F}}},
    [PART_HAND] = {.cone = 0.7F, .twist = 0.7F},
    [PART_OTHER] = {.cone = 1.1F, .twist = 0.4F},
};

typedef struct RagdollBuilder {
    CharacterSystem *system;
    const Character *character;
    bool is_powered;
    keel_body *limbs;
    const HullSet *set;
    Pose poses[MAX_HULLS]; // from each part's idle pose to the pose that it is built in
    keel_joint *joints;
} RagdollBuilder;

static vec3s to_hull_space(const RagdollBuilder *builder, vec3s v) {
    v = glms_mat3_mulv(builder->set->layout, v);
    v.z = builder->system->is_2d ? 0 : v.z;
    return v;
}

static vec3s along_bone(const RagdollBuilder *builder, const Part *part) {
    vec3s way = to_hull_space(builder, glms_vec3_sub(part->middle, part->pivot));
    return glms_vec3_norm2(way) > 1e-10F ? glms_vec3_normalize(way) : GLMS_YUP;
}

// The rotation about a part's pivot from its idle pose to the middle of its range.
static Pose centre_joint(const RagdollBuilder *builder, const Part *part) {
    vec3s middle = joint_ranges[part->kind].middle, from = along_bone(builder, part);
    middle.x *= part->pivot.x < 0 ? -1.0F : 1.0F;
    middle = glms_vec3_normalize(to_hull_space(builder, middle));
    if (builder->character->asset->rig.leg_count > 2 || glms_vec3_dot(from, middle) <= 0) {
        return POSE_IDENTITY;
    }
    vec3s axis = glms_vec3_cross(from, middle), pivot = to_hull_space(builder, part->pivot);
    keel_quat turn = {axis.x, axis.y, axis.z, 1 + glms_vec3_dot(from, middle)};
    return pose_combine(pose_from_keel(keel_vec3_load(pivot.raw), turn, 3),
                        (Pose){{-pivot.x, -pivot.y, -pivot.z}, 0, {0, 0, 0, 1}});
}

static bool add_limb(RagdollBuilder *builder, uint32_t index) {
    const Part *part = &builder->set->anatomy->parts[index];
    const keel_controller *controller = &builder->character->controller;
    const float *at = builder->character->last.state.position;
    Pose *pose = &builder->poses[index];
    *pose = index ? pose_combine(builder->poses[part->parent], centre_joint(builder, part))
                  : (Pose){{at[0], at[1], at[2]}, 0, {0, 0, 0, 1}};
    keel_body_def def = KEEL_BODY_DEFAULTS;
    def.shape = builder->set->shapes[index];
    def.position = keel_vec3_load(pose_apply(*pose, to_hull_space(builder, part->pivot)).raw);
    def.rotation = (keel_quat){pose->rotation[0], pose->rotation[1], pose->rotation[2], pose->rotation[3]};
    def.density = controller->mass * builder->set->mass_shares[index] / builder->set->volumes[index];
    // A walker's powered feet must not catch on the ground.
    def.friction = builder->is_powered ? 0 : 0.8F;
    def.angular_damping = builder->is_powered ? 0 : 1.5F;
    def.group = builder->is_powered ? CHARACTER_GROUP : 0;
    def.layers = controller->layers;
    def.collides_with = controller->layers | controller->character_layers | controller->body_layers |
                        controller->platform_layers | controller->ground_layers;
    builder->limbs[index] = physics_add_body(builder->system->physics, &def);
    return builder->limbs[index].id != 0;
}

// In 2D every joint is a hinge about z, and a knee that faces the camera hardly bends.
static void set_joint_limits(const RagdollBuilder *builder, uint32_t index, keel_joint_def *def) {
    const Part *part = &builder->set->anatomy->parts[index];
    const JointRange *range = &joint_ranges[part->kind];
    bool is_2d = builder->system->is_2d, bends = part->kind == PART_SHIN || part->kind == PART_FOREARM;
    vec3s axis =
        bends ? glms_vec3_normalize(glms_mat3_mulv(builder->set->layout, part->hinge)) : along_bone(builder, part);
    def->type = bends || is_2d ? KEEL_HINGE : KEEL_BALL;
    def->axis = keel_vec3_load(glms_quat_rotatev(quat_load(builder->poses[index].rotation), axis).raw);
    def->cone = def->type == KEEL_BALL ? range->cone : KEEL_NO_LIMIT;
    def->upper = bends ? fmaxf(MAX_BEND - part->bend, 0) : is_2d ? range->cone : range->twist;
    def->lower = bends ? -part->bend : -def->upper;
    def->upper = bends && is_2d && fabsf(axis.z) < 0.5F ? part->bend : def->upper;
}

static bool add_joint(const RagdollBuilder *builder, uint32_t index) {
    const Part *part = &builder->set->anatomy->parts[index];
    const Character *character = builder->character;
    float lever = glms_vec3_norm(to_hull_space(builder, glms_vec3_sub(part->middle, part->pivot)));
    keel_joint_def def = KEEL_JOINT_DEFAULTS;
    def.body_a = builder->limbs[part->parent];
    def.body_b = builder->limbs[index];
    def.anchor = keel_vec3_load(pose_apply(builder->poses[index], to_hull_space(builder, part->pivot)).raw);
    def.motor_force = (builder->is_powered ? POWERED_FRICTION : JOINT_FRICTION) * character->controller.mass *
                      builder->set->mass_shares[index] * builder->system->gravity * lever;
    def.spring_hertz = builder->is_powered ? 0 : SPRING_HERTZ;
    def.spring_damping = 1;
    set_joint_limits(builder, index, &def);
    builder->joints[index] = physics_add_joint(builder->system->physics, &def);
    return builder->joints[index].id != 0;
}

// In 2D the hulls are projected outlines, which all overlap, so no limb collides with another.
void ragdoll_mark_limbs(CharacterSystem *system, const Character *character, const HullSet *set,
                        const keel_body limbs[MAX_HULLS]) {
    for (uint32_t i = 0; i < set->anatomy->count; i++) {
        physics_mark_limb(system->physics, (uint32_t)limbs[i].id, (uint32_t)character->id.id, i,
                          system->is_2d ? UINT32_MAX : set->anatomy->parts[i].overlaps);
    }
}

bool ragdoll_build(CharacterSystem *system, const Character *character, const HullSet *set, bool is_powered,
                   keel_body limbs[MAX_HULLS], keel_joint joints[MAX_HULLS]) {
    RagdollBuilder builder = {.system = system, .character = character, .is_powered = is_powered, .set = set};
    builder.limbs = limbs;
    builder.joints = joints;
    for (uint32_t i = 0; i < set->anatomy->count; i++) {
        if (!add_limb(&builder, i) || (i > 0 && !add_joint(&builder, i))) {
            return false;
        }
    }
    ragdoll_mark_limbs(system, character, set, limbs);
    return true;
}
