// The locomotion steps for jumping, with coyote time and a jump buffer, and for falling.
#include "character/controller/locomotion_internal.h"

static const float drop_time = 0.2F;      // s for which a drop ignores one-way platforms
static const float leap_reach = 0.15F;    // m below its floating depth from which it can leap out of water
static const float leap_clearance = 0.5F; // times jump_height: how far the feet then clear the surface

static float jump_height(const LocomotionContext *context) {
    const keel_controller *settings = context->settings;
    if (context->state->is_swimming) {
        return context->feedback->water_depth + leap_clearance * settings->jump_height;
    }
    float jog = settings->jog_speed, run = settings->run_speed;
    float running = run > jog ? (glms_vec3_norm(horizontal_part(context->state->velocity)) - jog) / (run - jog) : 0;
    return settings->jump_height * glm_lerpc(1, settings->run_jump_factor, running);
}

static bool can_jump_from_ground(const LocomotionContext *context) {
    const Locomotion *state = context->state;
    if (state->is_swimming) {
        return context->feedback->water_depth < FLOATING_DEPTH * context->input->height + leap_reach;
    }
    return state->air_ticks <= ticks_in(context, context->settings->coyote_time);
}

static void leave_ground(LocomotionContext *context) {
    context->state->air_ticks = UINT32_MAX;
    context->state->jump_buffer_ticks = 0;
    context->output.leaves_ground = true;
}

static void try_jump(LocomotionContext *context) {
    Locomotion *state = context->state;
    const keel_controller *settings = context->settings;
    bool from_ground = can_jump_from_ground(context);
    bool from_air = !context->mover->grounded && !state->is_swimming && state->air_jumps_used < settings->air_jumps;
    if (state->stun_ticks || (!from_ground && !from_air)) {
        state->jump_buffer_ticks =
            state->jump_buffer_ticks > ticks_in(context, settings->jump_buffer) ? 0 : state->jump_buffer_ticks + 1;
        return;
    }
    leave_ground(context);
    if (context->output.crouches && context->feedback->ground_traits & TRAIT_ONE_WAY) {
        state->drop_ticks = ticks_in(context, drop_time);
        return;
    }
    state->air_jumps_used += !from_ground;
    state->velocity[1] = sqrtf(2 * context->input->gravity * settings->rising_gravity * jump_height(context));
    state->jump_ticks = 1;
    state->drop = 0;
    state->is_swimming = false;
    context->output.jumped = true;
}

void step_jump(LocomotionContext *context) {
    Locomotion *state = context->state;
    state->jump_buffer_ticks = context->input->jump_pressed ? 1 : state->jump_buffer_ticks;
    if (state->jump_buffer_ticks) {
        try_jump(context);
    }
    context->output.drops_through = state->drop_ticks > 0;
    state->drop_ticks -= state->drop_ticks > 0;
}

// Integrates exactly, through the apex too, so that a jump's height does not depend on the tick rate.
void step_fall(LocomotionContext *context) {
    Locomotion *state = context->state;
    const keel_controller *settings = context->settings;
    if (stays_on_ground(context) || state->is_swimming) {
        return;
    }
    float dt = context->input->dt, gravity = context->input->gravity, speed = state->velocity[1], rise = 0, left = dt;
    state->jump_ticks = speed > 0 ? state->jump_ticks : 0;
    if (state->jump_ticks && gravity > 0) {
        float since = ((float)state->jump_ticks++ - 0.5F) * dt;
        bool held = context->input->jump_held && since > settings->held_from && since < settings->held_until;
        float rising = gravity * settings->rising_gravity * (held ? settings->held_gravity : 1);
        float time = fminf(speed / rising, dt);
        rise = (speed - rising * time / 2) * time;
        speed -= rising * time;
        left -= time;
    }
    state->velocity[1] = speed - gravity * left;
    context->output.velocity[1] = (rise + (speed - gravity * left / 2) * left) / dt;
}
