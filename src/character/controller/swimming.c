// The locomotion steps for swimming.
#include "character/controller/locomotion_internal.h"

static const float leaving_depth = 0.6F; // of the height; under SWIMMING_DEPTH, as hysteresis against bobbing
static const float water_rate = 6;       // 1/s at which the velocity approaches its target
static const float buoyancy = 3;         // m/s of target rise for each metre below the floating depth
static const float idle_rise = 0.4F;     // the fastest passive rise, as a fraction of swim_speed

void step_enter_water(LocomotionContext *context) {
    Locomotion *state = context->state;
    float needed = state->is_swimming && !context->mover->grounded ? leaving_depth : SWIMMING_DEPTH;
    bool is_leaping = state->jump_ticks && state->velocity[1] > 0;
    state->is_swimming = context->feedback->water_depth > needed * context->input->height && !is_leaping;
    if (state->is_swimming) {
        state->drop = 0;
        state->stun_ticks = state->air_jumps_used = 0;
    }
}

void step_swim(LocomotionContext *context) {
    Locomotion *state = context->state;
    const LocomotionInput *input = context->input;
    if (!state->is_swimming) {
        return;
    }
    float speed = context->settings->swim_speed, share = 1 - expf(-water_rate * input->dt);
    float lift = buoyancy * (context->feedback->water_depth - FLOATING_DEPTH * input->height);
    float wanted = input->crouch_held ? -speed : fminf(lift, input->jump_held ? speed : idle_rise * speed);
    state->velocity[1] = glm_lerp(state->velocity[1], wanted, share);
    vec3_store(state->inherited, glms_vec3_lerp(vec3_load(state->inherited), vec3_load(input->flow), share));
    state->air_ticks = UINT32_MAX;
    context->output.velocity[1] = state->velocity[1];
    context->output.leaves_ground = state->velocity[1] > 0;
    context->output.swims = true;
}
