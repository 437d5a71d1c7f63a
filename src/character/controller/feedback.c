// The locomotion steps that apply the last move's feedback and outside impulses.
#include "character/controller/locomotion_internal.h"

static void follow_carrier(Locomotion *state, const MoverState *mover) {
    bool is_riding = mover->carrier || mover->ground_body;
    if (is_riding && !state->was_placed && (!state->is_riding || mover->carrier != state->carrier)) {
        // On boarding a platform the character keeps its world velocity, unless it was placed there.
        vec3s lost = glms_vec3_sub(vec3_load(state->inherited), vec3_load(mover->carrier_velocity));
        vec3_store(state->velocity, glms_vec3_add(vec3_load(state->velocity), lost));
    }
    if (is_riding) {
        vec3_store(state->inherited, vec3_load(mover->carrier_velocity));
    }
    state->is_riding = is_riding;
    state->carrier = mover->carrier;
    state->was_placed = mover->grounded && !mover->ground_body;
}

// Speed along a slope is stored as horizontal, so taking off splits it into horizontal and vertical parts.
static void take_off(Locomotion *state, float upwards) {
    vec3s horizontal = horizontal_part(state->velocity);
    float kept = sqrtf(fmaxf(glms_vec3_norm2(horizontal) - upwards * upwards, 0));
    set_horizontal_part(state->velocity, glms_vec3_scale_as(horizontal, kept));
    state->velocity[1] = upwards;
}

void step_apply_feedback(LocomotionContext *context) {
    Locomotion *state = context->state;
    const MoverFeedback *feedback = context->feedback;
    vec3s given = glms_vec3_sub(horizontal_part(context->input->jostle), horizontal_part(feedback->recoil));
    set_horizontal_part(state->velocity, glms_vec3_add(horizontal_part(state->velocity), given));
    set_horizontal_part(state->drift, clipped(horizontal_part(state->drift), vec3_load(feedback->wall_normal)));
    if (!state->is_riding || state->air_ticks > 0) {
        float sinking = state->inherited[1] - context->mover->velocity[1];
        state->drop = fmaxf(state->drop + sinking * context->input->dt, 0);
    }
    follow_carrier(state, context->mover);
    if (feedback->took_off) {
        take_off(state, feedback->take_off_speed);
    }
    if (feedback->hit_ceiling) {
        state->velocity[1] = 0;
        state->inherited[1] = fminf(state->inherited[1], 0);
    }
}

static bool is_launched(const LocomotionContext *context) {
    return context->mover->ground_body && glms_vec3_norm2(vec3_load(context->feedback->launch)) > 0;
}

void step_land(LocomotionContext *context) {
    Locomotion *state = context->state;
    state->stun_ticks -= state->stun_ticks > 0;
    if (!context->mover->ground_body) {
        state->air_ticks += state->air_ticks < UINT32_MAX;
        return;
    }
    if (state->drop > context->settings->stun_height && !is_launched(context)) {
        state->stun_ticks = ticks_in(context, context->settings->stun_time);
    }
    state->velocity[1] = state->drop = 0;
    state->air_ticks = state->jump_ticks = state->air_jumps_used = 0;
}

// These launches rise under plain gravity, so that a jump pad's speed gives the ballistic height.
void step_apply_impulses(LocomotionContext *context) {
    Locomotion *state = context->state;
    vec3s kick = vec3_load(context->input->kick);
    if (is_launched(context)) {
        vec3_store(state->drift, GLMS_VEC3_ZERO);
        kick = glms_vec3_add(kick, vec3_load(context->feedback->launch));
    }
    set_horizontal_part(state->drift, glms_vec3_add(horizontal_part(state->drift), kick));
    state->velocity[1] += context->mover->ground_body ? fmaxf(kick.y, 0) : kick.y;
    if (kick.y > 0) {
        context->output.leaves_ground = true;
        state->air_ticks = UINT32_MAX;
        state->jump_ticks = 0;
    }
}
