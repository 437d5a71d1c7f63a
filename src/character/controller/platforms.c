// What carries a character. The mover follows it; this notices what the mover cannot.
#include "character/character_system_internal.h"
#include "physics/pose.h"

void riding_remember(const CharacterSystem *characters, Character *member) {
    MoveResult *last = &member->last;
    uint32_t carrier = last->state.carrier;
    last->ground = characters_owner_of(characters, physics_body_id(characters->physics, last->state.ground_body)).body;
    last->carrier = physics_body_id(characters->physics, carrier);
    if (carrier) {
        last->carrier_scale = physics_body_scale(characters->physics, carrier);
        last->carrier_centre = physics_body_centre(characters->physics, carrier);
    }
}

static void follow_scale(const CharacterSystem *characters, MoveResult *last) {
    MoverState *state = &last->state;
    keel_vec3 scale = physics_body_scale(characters->physics, state->carrier);
    vec3s growth = glms_vec3_div(vec3_from_keel(scale), vec3_from_keel(last->carrier_scale));
    if (glms_vec3_eq(growth, 1)) {
        return;
    }
    Pose centre = physics_body_centre(characters->physics, state->carrier);
    vec3s in_body = glms_vec3_mul(pose_apply(last->carrier_centre, vec3_load(state->anchor)), growth);
    vec3_store(state->anchor, pose_apply(pose_inverse(centre), in_body));
    state->carrier_pose = pose_combine(pose_combine(state->carrier_pose, pose_inverse(last->carrier_centre)), centre);
    state->carrier_pose.reach = 0;
    last->carrier_scale = scale;
    last->carrier_centre = centre;
}

static bool is_alive(const CharacterSystem *characters, keel_body body) {
    return physics_body_id(characters->physics, (uint32_t)body.id).id == body.id;
}

void riding_update(const CharacterSystem *characters, Character *member) {
    MoveResult *last = &member->last;
    if (!is_alive(characters, member->parent)) {
        member->parent.id = 0;
    }
    if (!is_alive(characters, last->carrier)) {
        last->state.carrier = 0;
    } else if (last->state.carrier) {
        follow_scale(characters, last);
    }
}

bool characters_set_parent(CharacterSystem *characters, Character *member, keel_body parent) {
    MoverState *state = &member->last.state;
    keel_body_state now = KEEL_BODY_STATE;
    uint32_t index = (uint32_t)parent.id;
    if (!is_alive(characters, parent) || !index) {
        member->parent.id = 0;
        return true;
    }
    if (!physics_get_body(characters->physics, index, &now)) {
        return false;
    }
    member->parent = parent;
    state->carrier = index;
    state->carrier_pose =
        pose_combine(pose_from_keel(now.position, now.rotation, 3), physics_body_centre(characters->physics, index));
    vec3_store(state->anchor, pose_apply(pose_inverse(state->carrier_pose), vec3_load(state->position)));
    riding_remember(characters, member);
    return true;
}
