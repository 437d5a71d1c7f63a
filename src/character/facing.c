// Describes the `face` and `aim_at` inputs to the animation layers.
#include "animation/instance/skeleton_system.h"
#include "asset/model/pose.h"
#include "base/vector.h"
#include "character/character.h"

// m/s. The input decides the direction of travel while the character is too slow to have one.
#define CREEP_SPEED 0.02F

void facing_local_aim(const Character *character, float aim[3]) {
    vec3s offset = glms_vec3_sub(vec3_load(character->controls.aim_at), vec3_load(character->last.state.position));
    character_to_local(character, offset.raw, aim);
}

// The angle from the heading to a vector of the local frame, towards the character's left.
static float angle_from(float heading, vec3s v) {
    return v.x == 0 && v.z == 0 ? 0 : remainderf(atan2f(v.x, v.z) - heading, 2 * GLM_PIf);
}

// The attachment that it holds, or else the model's own weapon.
static Pointer find_weapon(const Character *character, const SkeletonSystem *skeletons) {
    uint32_t aimed = skeletons->instances.items[character->fit.instance].sockets.aimed;
    if (!aimed) {
        return character->asset->rig.pointer;
    }
    const Socket *socket = &skeletons->sockets.rows.items[aimed - 1];
    Pointer weapon = {.bone = skeletons->sockets.labels.items[aimed - 1].node};
    vec3_store(weapon.origin, vec3_load(socket->offset.position));
    vec3_store(weapon.direction, glms_quat_rotatev(quat_load(socket->offset.rotation), vec3_load(socket->forward)));
    return weapon;
}

// An aiming pose leaves a small error, which the wrist takes. With no such pose, the whole arm has to rise.
static uint32_t find_pivot(const CharacterAsset *asset, uint32_t bone) {
    const Rig *rig = &asset->rig;
    for (const RigChain *arm = rig->arms; arm < rig->arms + rig->arm_count; arm++) {
        int32_t pivot = rig->roles[ROLE_AIM].clip >= 0 ? arm->end : arm->upper;
        if (model_in_subtree(asset->model, (int32_t)bone, pivot)) {
            return (uint32_t)pivot;
        }
    }
    return bone;
}

LayerFacing facing_describe(const Character *character, const CharacterEnvironment *environment,
                            const LocomotionOutput *wanted) {
    const CharacterControls *controls = &character->controls;
    const MoverState *state = &character->last.state;
    vec3s move, aim, steered = {{wanted->velocity[0], 0, wanted->velocity[2]}};
    character_to_local(character, controls->move, move.raw);
    facing_local_aim(character, aim.raw);
    move = glms_vec3_normalize(character->custom_locomotion ? steered : move);
    vec3s travel = glms_vec3_sub(vec3_load(state->velocity), vec3_load(state->carrier_velocity));
    travel = glms_vec3_muladds(move, CREEP_SPEED, travel);
    if (environment->is_2d) {
        travel.z = aim.z = 0;
    }
    LayerFacing facing = {.is_set = facing_is_set(controls),
                          .aims = controls->aiming,
                          .travel_angle = angle_from(wanted->heading, travel),
                          .wanted_angle = angle_from(wanted->heading, steered),
                          .aim_angle = angle_from(wanted->heading, aim)};
    vec3_store(facing.aim_target, vec3_load(controls->aim_at));
    if (facing.aims && character->fit.instance != NO_INDEX) {
        facing.weapon = find_weapon(character, environment->skeletons);
        facing.pivot = find_pivot(character->asset, facing.weapon.bone);
    }
    return facing;
}
