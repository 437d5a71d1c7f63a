// Switches a character to a ragdoll, and back through a get-up.
#include "character/ragdoll/ragdoll.h"

#include "character/character_system_internal.h"
#include "def/definitions.h"
#include "kernels/animation/ragdoll/tables.h"

#include <string.h>

static bool limb_exists(const CharacterSystem *system, keel_body limb) {
    return limb.id && body_is_current(system, limb);
}

static bool remove_limbs(CharacterSystem *system, const keel_body limbs[MAX_HULLS]) {
    for (const keel_body *limb = limbs; limb < limbs + MAX_HULLS; limb++) {
        if (limb_exists(system, *limb) && !physics_remove_body(system->physics, (uint32_t)limb->id)) {
            return false;
        }
    }
    return true;
}

const HullSet *ragdoll_hull_set(CharacterSystem *system, const Character *character) {
    return power_has_limbs(character->power)
               ? hull_set_of_size(&system->hull_sets, character->asset, character->power->size)
               : hull_set_find(&system->hull_sets, character);
}

bool ragdoll_drop_powered_limbs(CharacterSystem *system, Character *character) {
    RagdollPower *power = character->power;
    if (!power || !remove_limbs(system, power->limbs)) {
        return !power;
    }
    memset(power->limbs, 0, sizeof power->limbs);
    memset(power->joints, 0, sizeof power->joints);
    power->size = (HullSize){0};
    power->has_history = false;
    power->lost_time = 0;
    return true;
}

bool ragdoll_discard(CharacterSystem *system, Character *character) {
    bool was_limp = ragdoll_is_limp(&character->ragdoll);
    if (!remove_limbs(system, character->ragdoll.limbs) || !ragdoll_drop_powered_limbs(system, character)) {
        return false;
    }
    character->ragdoll = (RagdollState){0};
    return !was_limp || characters_refresh_layers(system, character);
}

static bool is_jumping(const Character *character) {
    return character->current.locomotion.jump_ticks > 0;
}

// A step up or depenetration displaces a character in one tick, but must not give the ragdoll that momentum.
static vec3s physical_velocity(const Character *character) {
    const MoverState *state = &character->last.state;
    const Locomotion *wanted = &character->current.locomotion;
    vec3s velocity = vec3_load(state->velocity), carried = vec3_load(state->carrier_velocity);
    if (state->ground_body) {
        vec3s normal = vec3_load(state->ground_normal);
        velocity.y -= glms_vec3_dot(glms_vec3_sub(velocity, carried), normal) / normal.y;
    }
    float most = glms_vec3_norm(glms_vec3_add(vec3_load(wanted->velocity), vec3_load(wanted->drift))) +
                 fmaxf(glms_vec3_norm(carried), glms_vec3_norm(vec3_load(wanted->inherited))) +
                 glms_vec3_norm(vec3_load(state->shove_velocity));
    return glms_vec3_norm(velocity) > most ? glms_vec3_scale_as(velocity, most) : velocity;
}

// A jump rises under extra gravity, which rigid bodies do not get, so its speed is reduced to reach the same apex.
static vec3s starting_velocity(const Character *character) {
    vec3s velocity = physical_velocity(character);
    velocity.y /= is_jumping(character) ? sqrtf(fmaxf(character->controller.rising_gravity, 1)) : 1;
    return vec3_from_keel(character_to_world(character, velocity.raw));
}

// The joints take their frames from the poses that the bodies are built in. A kernel then moves the bodies to the
// bones, which avoids a readback.
bool ragdoll_make_limbs(CharacterSystem *system, Character *character, const HullSet *set, RagdollPower *power) {
    RagdollStart start = {0};
    HullCommand *command = &start.hull_command;
    keel_body *limbs = power ? power->limbs : character->ragdoll.limbs;
    keel_joint limp_joints[MAX_HULLS] = {0}, *joints = power ? power->joints : limp_joints;
    if (!ragdoll_build(system, character, set, power != NULL, limbs, joints) ||
        !hulls_make_command(system, character, set, command) || !physics_apply_edits(system->physics)) {
        return false;
    }
    for (uint32_t i = 0; i < command->hull_count; i++) {
        command->bodies[i] = (uint32_t)limbs[i].id;
        start.joints[i] = (uint32_t)joints[i].id;
    }
    // Hull velocities are not real motion while the pose is blending out of an earlier ragdoll.
    command->has_history = !power && character->ragdoll.tracked_ticks > 1 &&
                           !(character->ragdoll.blend_time_left > 0) && !is_jumping(character);
    glm_vec3_copy(character->last.state.position, start.position);
    vec3_store(start.velocity, power ? GLMS_VEC3_ZERO : starting_velocity(character));
    PhysicsView world = physics_view(system->physics);
    buffer_upload(system->device, &system->buffers.start, 0, &start, sizeof start);
    const Buffer *all_bones = animator_bones(system->skeletons->animator);
    LAUNCH(system->hull_program, "place_limbs", command->hull_count, NAMED(count, command->hull_count),
           &system->buffers.start, &system->hull_sets.all_hulls, all_bones, &system->buffers.histories, world.poses,
           world.motions);
    LAUNCH(system->hull_program, "fit_joints_to_pose", command->hull_count, NAMED(count, command->hull_count - 1),
           &system->buffers.start, world.poses, world.joints);
    physics_forget_states(system->physics);
    for (uint32_t i = 0; i < command->hull_count; i++) {
        const keel_body_def *def = physics_body_def(system->physics, command->bodies[i]);
        // Setting the same layers makes the physics refit the body's AABB.
        if (!physics_set_layers(system->physics, command->bodies[i], def->layers, def->collides_with)) {
            return false;
        }
    }
    return device_ok(system->device);
}

static bool go_limp(CharacterSystem *system, Character *character) {
    RagdollState *ragdoll = &character->ragdoll;
    const MoverState *state = &character->last.state;
    ragdoll->get_up_pose =
        (GetUpPose){.heading = state->heading, .posture = state->grounded ? POSTURE_UPRIGHT : POSTURE_AIRBORNE};
    memcpy(ragdoll->get_up_pose.position, state->position, sizeof state->position);
    const HullSet *set = hull_set_find(&system->hull_sets, character);
    ragdoll->size = set ? set->size : ragdoll->size;
    if (set && ragdoll_drop_powered_limbs(system, character) && ragdoll_make_limbs(system, character, set, NULL) &&
        characters_refresh_layers(system, character)) {
        ragdoll->wants_limp = false;
        character->last.state.carrier = 0;
        return true;
    }
    ragdoll_discard(system, character);
    return false;
}

static bool get_up(CharacterSystem *system, Character *character) {
    GetUpPose pose = character->ragdoll.get_up_pose;
    vec3s velocity = vec3_load(character->last.state.velocity);
    float heading = pose.posture == POSTURE_AIRBORNE ? character->last.state.heading : pose.heading;
    if (!ragdoll_discard(system, character)) {
        return false;
    }
    character_place(character, keel_vec3_load(pose.position), heading);
    character->ragdoll.has_bones = true;
    character->ragdoll.blend_time_left = RAGDOLL_RISE_TIME;
    character->ragdoll.get_up = pose.posture == POSTURE_FACE_DOWN ? GET_UP_FROM_FRONT
                                : pose.posture == POSTURE_FACE_UP ? GET_UP_FROM_BACK
                                                                  : GET_UP_NONE;
    if (character->ragdoll.get_up == GET_UP_NONE) {
        character->last.state.grounded = pose.posture == POSTURE_UPRIGHT;
        vec3_store(character->current.locomotion.velocity, velocity);
    }
    return characters_refit_proxy(system, character) && characters_set_parent(system, character, character->parent);
}

bool ragdoll_set(CharacterSystem *system, Character *character, bool is_limp) {
    if (is_limp && !character->asset->model) {
        return FAIL("a character with no model cannot be a ragdoll");
    }
    if (ragdoll_is_limp(&character->ragdoll)) {
        return is_limp || get_up(system, character);
    }
    character->ragdoll.wants_limp = is_limp;
    return !is_limp || !system->skeletons->instances.items[character->fit.instance].is_posed ||
           go_limp(system, character);
}

// An impulse on the character gives every limb the same change of velocity.
static bool apply_kick_to_limbs(CharacterSystem *system, Character *character, const HullSet *set) {
    vec3s kick = vec3_load(character->controls.kick);
    glm_vec3_zero(character->controls.kick);
    for (uint32_t i = 0; glms_vec3_norm2(kick) > 0 && i < set->anatomy->count; i++) {
        vec3s impulse = glms_vec3_scale(kick, character->controller.mass * set->mass_shares[i]);
        if (!physics_push(system->physics, (uint32_t)character->ragdoll.limbs[i].id, PUSH_IMPULSE,
                          keel_vec3_load(impulse.raw), NULL, (keel_vec3){0})) {
            return false;
        }
    }
    return true;
}

// A limb may have been removed, or the model edited since it was saved.
static bool has_all_limbs(const CharacterSystem *system, const RagdollState *ragdoll, const HullSet *set) {
    bool matches = true;
    for (uint32_t i = 0; i < MAX_HULLS; i++) {
        matches &= limb_exists(system, ragdoll->limbs[i]) == (i < set->anatomy->count);
    }
    return matches;
}

static bool update_ragdoll(CharacterSystem *system, Character *character) {
    const RagdollState *ragdoll = &character->ragdoll;
    if (ragdoll->wants_limp && !ragdoll_set(system, character, true)) {
        return false;
    }
    if (!ragdoll_is_limp(ragdoll)) {
        return true;
    }
    const HullSet *set = hull_set_find(&system->hull_sets, character);
    return set && (has_all_limbs(system, ragdoll, set) ? apply_kick_to_limbs(system, character, set)
                                                       : get_up(system, character));
}

bool ragdolls_update(CharacterSystem *system) {
    bool ok = true;
    FOR_CHARACTERS (character, system) {
        ok = ok && update_ragdoll(system, character);
    }
    return ok;
}

static bool ragdoll_check(const RagdollState *ragdoll) {
    bool ok = vector_check("lying", keel_vec3_load(ragdoll->get_up_pose.position)) &&
              range_check("heading", ragdoll->get_up_pose.heading, -LARGEST_VALUE, LARGEST_VALUE);
    for (int axis = 0; axis < 3; axis++) {
        ok = ok && range_check("size", (float)ragdoll->size.steps[axis], -2000, 2000);
    }
    return ok;
}

bool ragdoll_resume(CharacterSystem *system, Character *character) {
    RagdollState *ragdoll = &character->ragdoll;
    if (!ragdoll_is_limp(ragdoll) && !ragdoll->has_bones) {
        return true;
    }
    const HullSet *set = ragdoll_check(ragdoll) && (character->asset->model || FAIL("its ragdoll has no model"))
                             ? hull_set_find(&system->hull_sets, character)
                             : NULL;
    if (!set) {
        return false;
    }
    if (has_all_limbs(system, ragdoll, set)) {
        ragdoll_mark_limbs(system, character, set, ragdoll->limbs);
    }
    HullCommand command;
    return hulls_make_command(system, character, set, &command);
}

keel_body ragdoll_limb(CharacterSystem *system, const Character *character, const char *bone) {
    int32_t node = -1;
    const keel_body *limbs = power_has_limbs(character->power) ? character->power->limbs : character->ragdoll.limbs;
    bool ok = (limbs->id || FAIL("the character is not a ragdoll, so it has no limbs")) &&
              (!bone || rig_find_bone(character->asset->model, &character->asset->rig, bone, &node));
    const HullSet *set = ok ? ragdoll_hull_set(system, character) : NULL;
    return set ? limbs[anatomy_part_of(set->anatomy, character->asset->model, node)] : (keel_body){0};
}
