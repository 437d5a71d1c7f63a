// The host's side of moving platforms. The mover follows a carrier's pose; this handles parenting, removal and scaling.
#include "character/character_system_internal.h"
#include "physics/pose.h"

void platform_remember(const CharacterSystem *system, Character *character) {
    MoveResult *last = &character->last;
    uint32_t carrier = last->state.carrier;
    last->ground = characters_owner_at(system, last->state.ground_body).body;
    last->carrier = physics_body_id(system->physics, carrier);
    if (carrier) {
        last->carrier_scale = physics_body_scale(system->physics, carrier);
        last->carrier_centre = physics_body_centre(system->physics, carrier);
    }
}

static void follow_scale(const CharacterSystem *system, MoveResult *last) {
    MoverState *state = &last->state;
    keel_vec3 scale = physics_body_scale(system->physics, state->carrier);
    vec3s growth = glms_vec3_div(vec3_from_keel(scale), vec3_from_keel(last->carrier_scale));
    if (glms_vec3_eq(growth, 1)) {
        return;
    }
    Pose centre = physics_body_centre(system->physics, state->carrier);
    vec3s in_body = glms_vec3_mul(pose_apply(last->carrier_centre, vec3_load(state->anchor)), growth);
    vec3_store(state->anchor, pose_apply(pose_inverse(centre), in_body));
    state->carrier_pose = pose_combine(pose_combine(state->carrier_pose, pose_inverse(last->carrier_centre)), centre);
    state->carrier_pose.reach = 0;
    last->carrier_scale = scale;
    last->carrier_centre = centre;
}

void platform_update(const CharacterSystem *system, Character *character) {
    MoveResult *last = &character->last;
    if (!body_is_current(system, character->parent)) {
        character->parent.id = 0;
    }
    if (!body_is_current(system, last->carrier)) {
        last->state.carrier = 0;
    } else if (last->state.carrier) {
        follow_scale(system, last);
    }
}

bool characters_set_parent(CharacterSystem *system, Character *character, keel_body parent) {
    MoverState *state = &character->last.state;
    keel_body_state now = KEEL_BODY_STATE;
    uint32_t index = (uint32_t)parent.id;
    if (!body_is_current(system, parent) || !index) {
        character->parent.id = 0;
        return true;
    }
    if (!physics_get_body(system->physics, index, &now)) {
        return false;
    }
    character->parent = parent;
    state->carrier = index;
    state->carrier_pose =
        pose_combine(pose_from_keel(now.position, now.rotation, 3), physics_body_centre(system->physics, index));
    vec3_store(state->anchor, pose_apply(pose_inverse(state->carrier_pose), vec3_load(state->position)));
    platform_remember(system, character);
    return true;
}
