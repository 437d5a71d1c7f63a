// The steps that take in what happened to a character in the last tick.
#include "character/controller/locomotion_step.h"

static void follow_carrier(Locomotion *state, const MoverState *mover) {
    bool is_riding = mover->carrier || mover->ground_body;
    if (is_riding && !state->was_placed && (!state->is_riding || mover->carrier != state->carrier)) {
        // It keeps the speed that it had over the new ground, unless it was put down there.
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

// Its speed along the slope was stored as level.
static void take_off(Locomotion *state, float upwards) {
    vec3s level = level_part(state->velocity);
    float kept = sqrtf(fmaxf(glms_vec3_norm2(level) - upwards * upwards, 0));
    set_level_part(state->velocity, glms_vec3_scale_as(level, kept));
    state->velocity[1] = upwards;
}

void stride_take_in_record(Stride *stride) {
    Locomotion *state = stride->state;
    const MoverFacts *facts = stride->facts;
    vec3s given = glms_vec3_sub(level_part(stride->input->jostle), level_part(facts->recoil));
    set_level_part(state->velocity, glms_vec3_add(level_part(state->velocity), given));
    set_level_part(state->drift, clipped(level_part(state->drift), vec3_load(facts->wall_normal)));
    if (!state->is_riding || state->air_ticks > 0) {
        float sinking = state->inherited[1] - stride->mover->velocity[1];
        state->drop = fmaxf(state->drop + sinking * stride->input->dt, 0);
    }
    follow_carrier(state, stride->mover);
    if (facts->took_off) {
        take_off(state, facts->take_off_speed);
    }
    if (facts->hit_ceiling) {
        state->velocity[1] = 0;
        state->inherited[1] = fminf(state->inherited[1], 0);
    }
}

static bool is_launched(const Stride *stride) {
    return stride->mover->ground_body && glms_vec3_norm2(vec3_load(stride->facts->launch)) > 0;
}

void stride_land(Stride *stride) {
    Locomotion *state = stride->state;
    state->stun_ticks -= state->stun_ticks > 0;
    if (!stride->mover->ground_body) {
        state->air_ticks += state->air_ticks < UINT32_MAX;
        return;
    }
    if (state->drop > stride->settings->stun_height && !is_launched(stride)) {
        state->stun_ticks = ticks_in(stride, stride->settings->stun_time);
    }
    state->velocity[1] = state->drop = 0;
    state->air_ticks = state->jump_ticks = state->air_jumps_used = 0;
}

// What is thrown up by these rises under plain gravity, so that a pad's speed gives the height that one expects.
void stride_take_kicks(Stride *stride) {
    Locomotion *state = stride->state;
    vec3s kick = vec3_load(stride->input->kick);
    if (is_launched(stride)) {
        vec3_store(state->drift, GLMS_VEC3_ZERO);
        kick = glms_vec3_add(kick, vec3_load(stride->facts->launch));
    }
    set_level_part(state->drift, glms_vec3_add(level_part(state->drift), kick));
    state->velocity[1] += stride->mover->ground_body ? fmaxf(kick.y, 0) : kick.y;
    if (kick.y > 0) {
        stride->output.leaves_ground = true;
        state->air_ticks = UINT32_MAX;
        state->jump_ticks = 0;
    }
}
