// Makes a ragdoll's bodies and joints.
#include "character/character_system_internal.h"
#include "physics/pose.h"

#define MOST_BEND 2.4F // radians, for a knee or an elbow
// A joint's friction holds this share of the torque that its limb's weight makes when held out level.
#define STIFFNESS 0.25F
// What is left of its muscles draws each joint to the middle of its range, as a spring of this many hertz.
#define TONE 1.5F

// In radians, either way. The middle of the range is where a biped's left limb points; zero leaves it as it stands.
typedef struct Freedom {
    float cone, twist;
    vec3s middle;
} Freedom;

static const Freedom freedoms[] = {
    [PART_CHEST] = {.cone = 0.5F, .twist = 0.5F},
    [PART_HEAD] = {.cone = 0.7F, .twist = 1},
    [PART_THIGH] = {1.15F, 0.6F, {{0.2F, -0.9F, 0.45F}}},
    [PART_FOOT] = {.cone = 0.6F, .twist = 0.3F},
    [PART_UPPER_ARM] = {1.7F, 1.1F, {{0.75F, -0.5F, 0.4F}}},
    [PART_HAND] = {.cone = 0.7F, .twist = 0.7F},
    [PART_OTHER] = {.cone = 1.1F, .twist = 0.4F},
};

typedef struct Building {
    CharacterSystem *characters;
    Character *member;
    const HullSet *set;
    Pose poses[MAX_HULLS]; // from how each part stands to how it is built
    uint32_t *joints;
} Building;

static vec3s laid_out(const Building *building, vec3s v) {
    v = glms_mat3_mulv(building->set->layout, v);
    v.z = building->characters->is_flat ? 0 : v.z;
    return v;
}

static vec3s along_bone(const Building *building, const Part *part) {
    vec3s way = laid_out(building, glms_vec3_sub(part->middle, part->pivot));
    return glms_vec3_norm2(way) > 1e-10F ? glms_vec3_normalize(way) : GLMS_YUP;
}

// Turns a part about its pivot, from how it stands to the middle of its range.
static Pose centre_joint(const Building *building, const Part *part) {
    vec3s middle = freedoms[part->kind].middle, from = along_bone(building, part);
    middle.x *= part->pivot.x < 0 ? -1.0F : 1.0F;
    middle = glms_vec3_normalize(laid_out(building, middle));
    if (building->member->asset->rig.leg_count > 2 || glms_vec3_dot(from, middle) <= 0) {
        return POSE_IDENTITY;
    }
    vec3s axis = glms_vec3_cross(from, middle), pivot = laid_out(building, part->pivot);
    keel_quat turn = {axis.x, axis.y, axis.z, 1 + glms_vec3_dot(from, middle)};
    return pose_combine(pose_from_keel(keel_vec3_load(pivot.raw), turn, 3),
                        (Pose){{-pivot.x, -pivot.y, -pivot.z}, 0, {0, 0, 0, 1}});
}

static bool add_limb(Building *building, uint32_t index) {
    const Part *part = &building->set->anatomy->parts[index];
    const keel_controller *controller = &building->member->controller;
    const float *at = building->member->last.state.position;
    Pose *pose = &building->poses[index];
    *pose = index ? pose_combine(building->poses[part->parent], centre_joint(building, part))
                  : (Pose){{at[0], at[1], at[2]}, 0, {0, 0, 0, 1}};
    keel_body_def def = KEEL_BODY_DEFAULTS;
    def.shape = building->set->shapes[index];
    def.position = keel_vec3_load(pose_apply(*pose, laid_out(building, part->pivot)).raw);
    def.rotation = (keel_quat){pose->rotation[0], pose->rotation[1], pose->rotation[2], pose->rotation[3]};
    def.density = controller->mass * building->set->mass_shares[index] / building->set->volumes[index];
    def.friction = 0.8F;
    def.angular_damping = 1.5F;
    def.layers = controller->layers;
    def.collides_with = controller->layers | controller->character_layers | controller->body_layers |
                        controller->platform_layers | controller->ground_layers;
    building->member->doll.limbs[index] = physics_add_body(building->characters->physics, &def);
    return building->member->doll.limbs[index].id != 0;
}

// In two dimensions every joint is a hinge about z, and a knee that faces the camera hardly bends.
static void free_joint(const Building *building, uint32_t index, keel_joint_def *def) {
    const Part *part = &building->set->anatomy->parts[index];
    const Freedom *freedom = &freedoms[part->kind];
    bool is_flat = building->characters->is_flat, bends = part->kind == PART_SHIN || part->kind == PART_FOREARM;
    vec3s axis =
        bends ? glms_vec3_normalize(glms_mat3_mulv(building->set->layout, part->hinge)) : along_bone(building, part);
    def->type = bends || is_flat ? KEEL_HINGE : KEEL_BALL;
    def->axis = keel_vec3_load(glms_quat_rotatev(quat_load(building->poses[index].rotation), axis).raw);
    def->cone = def->type == KEEL_BALL ? freedom->cone : KEEL_NO_LIMIT;
    def->upper = bends ? fmaxf(MOST_BEND - part->bend, 0) : is_flat ? freedom->cone : freedom->twist;
    def->lower = bends ? -part->bend : -def->upper;
    def->upper = bends && is_flat && fabsf(axis.z) < 0.5F ? part->bend : def->upper;
}

static bool add_joint(const Building *building, uint32_t index) {
    const Part *part = &building->set->anatomy->parts[index];
    const Character *member = building->member;
    float lever = glms_vec3_norm(laid_out(building, glms_vec3_sub(part->middle, part->pivot)));
    keel_joint_def def = KEEL_JOINT_DEFAULTS;
    def.body_a = member->doll.limbs[part->parent];
    def.body_b = member->doll.limbs[index];
    def.anchor = keel_vec3_load(pose_apply(building->poses[index], laid_out(building, part->pivot)).raw);
    def.motor_force =
        STIFFNESS * member->controller.mass * building->set->mass_shares[index] * building->characters->gravity * lever;
    def.spring_hertz = TONE;
    def.spring_damping = 1;
    free_joint(building, index, &def);
    building->joints[index] = (uint32_t)physics_add_joint(building->characters->physics, &def).id;
    return building->joints[index] != 0;
}

// Outlines all overlap, so in two dimensions no limb meets another.
void ragdoll_mark_limbs(CharacterSystem *characters, const Character *member, const HullSet *set) {
    for (uint32_t i = 0; i < set->anatomy->count; i++) {
        physics_mark_limb(characters->physics, (uint32_t)member->doll.limbs[i].id, (uint32_t)member->id.id, i,
                          characters->is_flat ? UINT32_MAX : set->anatomy->parts[i].clashes);
    }
}

bool ragdoll_build(CharacterSystem *characters, Character *member, const HullSet *set, uint32_t joints[MAX_HULLS]) {
    Building building = {.characters = characters, .member = member, .set = set};
    building.joints = joints;
    for (uint32_t i = 0; i < set->anatomy->count; i++) {
        if (!add_limb(&building, i) || (i > 0 && !add_joint(&building, i))) {
            return false;
        }
    }
    ragdoll_mark_limbs(characters, member, set);
    return true;
}
