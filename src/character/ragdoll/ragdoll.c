// Going limp and getting up.
#include "asset/model/names.h"
#include "character/character_system_internal.h"
#include "def/definitions.h"
#include "kernels/animation/ragdoll/tables.h"

#include <string.h>

static bool limb_lives(const CharacterSystem *characters, keel_body limb) {
    return limb.id && physics_body_id(characters->physics, (uint32_t)limb.id).id == limb.id;
}

// Its capsule is off while it is limp.
static bool switch_capsule(CharacterSystem *characters, const Character *member) {
    keel_body_def def = member_puppet(member);
    return physics_set_layers(characters->physics, member->mover.body, def.layers, def.collides_with);
}

bool ragdoll_discard(CharacterSystem *characters, Character *member) {
    bool was_limp = doll_is_limp(&member->doll);
    for (const keel_body *limb = member->doll.limbs; limb < member->doll.limbs + MAX_HULLS; limb++) {
        if (limb_lives(characters, *limb) && !physics_remove_body(characters->physics, (uint32_t)limb->id)) {
            return false;
        }
    }
    member->doll = (RagdollState){0};
    return !was_limp || switch_capsule(characters, member);
}

static bool is_jumping(const Character *member) {
    return member->mind.locomotion.jump_ticks > 0;
}

// A step, or the way out of an overlap, moves a character in one tick but gives it no momentum.
static vec3s true_velocity(const Character *member) {
    const MoverState *state = &member->last.state;
    const Locomotion *wanted = &member->mind.locomotion;
    vec3s velocity = vec3_load(state->velocity), carried = vec3_load(state->carrier_velocity);
    if (state->ground_body) {
        vec3s normal = vec3_load(state->ground_normal);
        velocity.y -= glms_vec3_dot(glms_vec3_sub(velocity, carried), normal) / normal.y;
    }
    float most = glms_vec3_norm(glms_vec3_add(vec3_load(wanted->velocity), vec3_load(wanted->drift))) +
                 fmaxf(glms_vec3_norm(carried), glms_vec3_norm(vec3_load(wanted->inherited))) +
                 glms_vec3_norm(vec3_load(member->last.facts.shove));
    return glms_vec3_norm(velocity) > most ? glms_vec3_scale_as(velocity, most) : velocity;
}

// A jump starts fast and rises under extra gravity, which bodies do not feel. Slowed, a ragdoll goes just as high.
static vec3s starting_velocity(const Character *member) {
    vec3s velocity = true_velocity(member);
    velocity.y /= is_jumping(member) ? sqrtf(fmaxf(member->controller.rising_gravity, 1)) : 1;
    return vec3_from_keel(member_to_world(member, velocity.raw));
}

// The joints take their frames from the poses that the bodies were built in. A kernel then moves the bodies to the
// bones, so nothing is read.
static bool make_limbs(CharacterSystem *characters, Character *member, const HullSet *set) {
    Hulls *hulls = &characters->acting.hulls;
    Collapse collapse = {0};
    HullCommand *order = &collapse.order;
    if (!ragdoll_build(characters, member, set, collapse.joints) || !hulls_make_order(characters, member, set, order) ||
        !physics_apply_edits(characters->physics)) {
        return false;
    }
    // The fade from an earlier fall is not a motion that it really has.
    order->has_past = member->doll.tracked_ticks > 1 && !(member->doll.settling > 0) && !is_jumping(member);
    glm_vec3_copy(member->last.state.position, collapse.position);
    vec3_store(collapse.velocity, starting_velocity(member));
    PhysicsView world = physics_view(characters->physics);
    buffer_upload(characters->device, &hulls->order_buffer, 0, &collapse, sizeof collapse);
    LAUNCH(hulls->program, "drop_limbs", order->hull_count, order->hull_count, &hulls->order_buffer,
           &hulls->hull_buffer, animator_joints(characters->asset_cache.animator), &hulls->memories, world.poses,
           world.motions);
    LAUNCH(hulls->program, "ease_joints", order->hull_count, order->hull_count - 1, &hulls->order_buffer, world.poses,
           world.joints);
    for (uint32_t i = 0; i < order->hull_count; i++) {
        const keel_body_def *def = physics_body_def(characters->physics, order->bodies[i]);
        // This has the physics fit the body's bounds afresh.
        if (!physics_set_layers(characters->physics, order->bodies[i], def->layers, def->collides_with)) {
            return false;
        }
    }
    return device_ok(characters->device);
}

static bool go_limp(CharacterSystem *characters, Character *member) {
    RagdollState *doll = &member->doll;
    const MoverState *state = &member->last.state;
    doll->size = hull_size_of(characters, member);
    doll->lying = (Lying){.heading = state->heading, .posture = state->grounded ? LIES_UPRIGHT : LIES_ON_NOTHING};
    memcpy(doll->lying.position, state->position, sizeof state->position);
    const HullSet *set = hull_set_find(characters, member, doll->size);
    if (set && make_limbs(characters, member, set) && switch_capsule(characters, member)) {
        doll->wants_limp = false;
        member->last.state.carrier = 0;
        return true;
    }
    ragdoll_discard(characters, member);
    return false;
}

static bool get_up(CharacterSystem *characters, Character *member) {
    Lying lying = member->doll.lying;
    bool was_posed = member->doll.is_posed;
    vec3s velocity = vec3_load(member->last.state.velocity);
    float heading = lying.posture == LIES_ON_NOTHING ? member->last.state.heading : lying.heading;
    if (!ragdoll_discard(characters, member)) {
        return false;
    }
    member_place(member, keel_vec3_load(lying.position), heading);
    member->doll.is_posed = was_posed;
    member->doll.has_bones = true;
    member->doll.settling = RAGDOLL_RISE_TIME;
    member->doll.get_up = lying.posture == LIES_FACE_DOWN ? GET_UP_FROM_FRONT
                          : lying.posture == LIES_FACE_UP ? GET_UP_FROM_BACK
                                                          : GET_UP_NONE;
    if (member->doll.get_up == GET_UP_NONE) {
        member->last.state.grounded = lying.posture == LIES_UPRIGHT;
        vec3_store(member->mind.locomotion.velocity, velocity);
    }
    return characters_refit_puppet(characters, member) && characters_set_parent(characters, member, member->parent);
}

bool ragdoll_set(CharacterSystem *characters, Character *member, bool is_limp) {
    if (is_limp && !member->asset->model) {
        return FAIL("a character with no model cannot be a ragdoll");
    }
    if (doll_is_limp(&member->doll)) {
        return is_limp || get_up(characters, member);
    }
    member->doll.wants_limp = is_limp;
    return !is_limp || !member->doll.is_posed || go_limp(characters, member);
}

// What would have moved the character moves every limb alike.
static bool pass_on_kick(CharacterSystem *characters, Character *member, const HullSet *set) {
    vec3s kick = vec3_load(member->controls.kick);
    glm_vec3_zero(member->controls.kick);
    for (uint32_t i = 0; glms_vec3_norm2(kick) > 0 && i < set->anatomy->count; i++) {
        vec3s impulse = glms_vec3_scale(kick, member->controller.mass * set->mass_shares[i]);
        if (!physics_push(characters->physics, (uint32_t)member->doll.limbs[i].id, PUSH_IMPULSE,
                          keel_vec3_load(impulse.raw), NULL, (keel_vec3){0})) {
            return false;
        }
    }
    return true;
}

// A limb may have been removed, or the model edited since it was saved.
static bool is_whole(const CharacterSystem *characters, const RagdollState *doll, const HullSet *set) {
    bool matches = true;
    for (uint32_t i = 0; i < MAX_HULLS; i++) {
        matches &= limb_lives(characters, doll->limbs[i]) == (i < set->anatomy->count);
    }
    return matches;
}

bool ragdoll_update(CharacterSystem *characters, Character *member) {
    const RagdollState *doll = &member->doll;
    if (doll->wants_limp && !ragdoll_set(characters, member, true)) {
        return false;
    }
    if (!doll_is_limp(doll)) {
        return true;
    }
    const HullSet *set = hull_set_find(characters, member, doll->size);
    return set &&
           (is_whole(characters, doll, set) ? pass_on_kick(characters, member, set) : get_up(characters, member));
}

static bool doll_check(const RagdollState *doll) {
    bool ok = vector_check("lying", keel_vec3_load(doll->lying.position)) &&
              range_check("heading", doll->lying.heading, -LARGEST_VALUE, LARGEST_VALUE);
    for (int axis = 0; axis < 3; axis++) {
        ok = ok && range_check("size", (float)doll->size.steps[axis], -2000, 2000);
    }
    return ok;
}

bool ragdoll_resume(CharacterSystem *characters, Character *member) {
    RagdollState *doll = &member->doll;
    if (!doll_is_limp(doll) && !doll->has_bones) {
        return true;
    }
    const HullSet *set =
        doll_check(doll) && (member->asset->model || FAIL("its ragdoll has no model"))
            ? hull_set_find(characters, member, doll_is_limp(doll) ? doll->size : hull_size_of(characters, member))
            : NULL;
    if (!set) {
        return false;
    }
    if (is_whole(characters, doll, set)) {
        ragdoll_mark_limbs(characters, member, set);
    }
    HullCommand order;
    return hulls_make_order(characters, member, set, &order);
}

keel_body ragdoll_limb(CharacterSystem *characters, const Character *member, const char *bone) {
    int32_t node = -1;
    bool ok = (doll_is_limp(&member->doll) || FAIL("the character is not a ragdoll, so it has no limbs")) &&
              (!bone || model_find_node(member->asset->model, bone, "bone", &node));
    const HullSet *set = ok ? hull_set_find(characters, member, member->doll.size) : NULL;
    return set ? member->doll.limbs[anatomy_part_of(set->anatomy, member->asset->model, node)] : (keel_body){0};
}
