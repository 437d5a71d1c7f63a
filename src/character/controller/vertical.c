// The steps for jumping and falling.
#include "character/controller/locomotion_step.h"

static const float drop_time = 0.2F;   // s for which one-way platforms let it through
static const float leap_reach = 0.15F; // m below its floating depth from which it can leap out of water
static const float leap_share = 0.5F;  // of a jump, that its feet then clear the surface by

static float jump_height(const Stride *stride) {
    const keel_controller *settings = stride->settings;
    if (stride->state->is_swimming) {
        return stride->facts->water_depth + leap_share * settings->jump_height;
    }
    float jog = settings->jog_speed, run = settings->run_speed;
    float running = run > jog ? (glms_vec3_norm(level_part(stride->state->velocity)) - jog) / (run - jog) : 0;
    return settings->jump_height * glm_lerpc(1, settings->run_jump_factor, running);
}

static bool has_footing(const Stride *stride) {
    const Locomotion *state = stride->state;
    if (state->is_swimming) {
        return stride->facts->water_depth < FLOATING_DEPTH * stride->input->height + leap_reach;
    }
    return state->air_ticks <= ticks_in(stride, stride->settings->coyote_time);
}

static void leave_ground(Stride *stride) {
    stride->state->air_ticks = UINT32_MAX;
    stride->state->jump_wait = 0;
    stride->output.leaves_ground = true;
}

static void press_jump(Stride *stride) {
    Locomotion *state = stride->state;
    const keel_controller *settings = stride->settings;
    bool from_ground = has_footing(stride);
    bool from_air = !stride->mover->grounded && !state->is_swimming && state->air_jumps_used < settings->air_jumps;
    if (state->stun_ticks || (!from_ground && !from_air)) {
        state->jump_wait = state->jump_wait > ticks_in(stride, settings->jump_buffer) ? 0 : state->jump_wait + 1;
        return;
    }
    leave_ground(stride);
    if (stride->output.crouches && stride->facts->ground_traits & TRAIT_ONE_WAY) {
        state->drop_ticks = ticks_in(stride, drop_time);
        return;
    }
    state->air_jumps_used += !from_ground;
    state->velocity[1] = sqrtf(2 * stride->input->gravity * settings->rising_gravity * jump_height(stride));
    state->jump_ticks = 1;
    state->drop = 0;
    state->is_swimming = false;
    stride->output.jumped = true;
}

void stride_jump(Stride *stride) {
    Locomotion *state = stride->state;
    state->jump_wait = stride->input->jump_pressed ? 1 : state->jump_wait;
    if (state->jump_wait) {
        press_jump(stride);
    }
    stride->output.drops_through = state->drop_ticks > 0;
    state->drop_ticks -= state->drop_ticks > 0;
}

// Integrates exactly, through the apex too, so that a jump's height does not depend on the tick rate.
void stride_fall(Stride *stride) {
    Locomotion *state = stride->state;
    const keel_controller *settings = stride->settings;
    if (stays_on_ground(stride) || state->is_swimming) {
        return;
    }
    float dt = stride->input->dt, gravity = stride->input->gravity, speed = state->velocity[1], rise = 0, left = dt;
    state->jump_ticks = speed > 0 ? state->jump_ticks : 0;
    if (state->jump_ticks && gravity > 0) {
        float since = ((float)state->jump_ticks++ - 0.5F) * dt;
        bool held = stride->input->jump_held && since > settings->held_from && since < settings->held_until;
        float rising = gravity * settings->rising_gravity * (held ? settings->held_gravity : 1);
        float time = fminf(speed / rising, dt);
        rise = (speed - rising * time / 2) * time;
        speed -= rising * time;
        left -= time;
    }
    state->velocity[1] = speed - gravity * left;
    stride->output.velocity[1] = (rise + (speed - gravity * left / 2) * left) / dt;
}
