// The steps for swimming.
#include "character/controller/locomotion_step.h"

static const float leaving_depth = 0.6F; // of its height; less than it takes to start, so that bobbing does not end it
static const float water_rate = 6;       // 1/s at which the water brings it to the speed that it wants
static const float buoyancy = 3;         // m/s that it wants for each metre under its floating depth
static const float idle_rise = 0.4F;     // of its swimming speed

void stride_enter_water(Stride *stride) {
    Locomotion *state = stride->state;
    float needed = state->is_swimming && !stride->mover->grounded ? leaving_depth : SWIMMING_DEPTH;
    bool is_leaping = state->jump_ticks && state->velocity[1] > 0;
    state->is_swimming = stride->facts->water_depth > needed * stride->input->height && !is_leaping;
    if (state->is_swimming) {
        state->drop = 0;
        state->stun_ticks = state->air_jumps_used = 0;
    }
}

void stride_swim(Stride *stride) {
    Locomotion *state = stride->state;
    const LocomotionInput *input = stride->input;
    if (!state->is_swimming) {
        return;
    }
    float speed = stride->settings->swim_speed, share = 1 - expf(-water_rate * input->dt);
    float lift = buoyancy * (stride->facts->water_depth - FLOATING_DEPTH * input->height);
    float wanted = input->crouch_held ? -speed : fminf(lift, input->jump_held ? speed : idle_rise * speed);
    state->velocity[1] = glm_lerp(state->velocity[1], wanted, share);
    vec3_store(state->inherited, glms_vec3_lerp(vec3_load(state->inherited), vec3_load(input->flow), share));
    state->air_ticks = UINT32_MAX;
    stride->output.velocity[1] = state->velocity[1];
    stride->output.leaves_ground = state->velocity[1] > 0;
    stride->output.swims = true;
}
