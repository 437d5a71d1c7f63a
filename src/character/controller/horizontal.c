// The locomotion steps for horizontal movement.
#include "character/controller/locomotion_internal.h"

static const float slope_effect_angle = 0.95993F; // radians: the 55 degrees of `slope_effect`
static const float drift_time = 0.2F;             // s: the time constant of a drift's decay on the ground
static const float min_drift = 0.01F;             // m/s
static const float slide_delay = 0.1F; // s; a shorter touch is not a slide, and a shorter gap does not end one
static const float water_acceleration_ratio = 0.5F; // times air_acceleration

void step_crouch(LocomotionContext *context) {
    const MoverState *mover = context->mover;
    context->output.crouches =
        context->input->crouch_held && !context->state->is_swimming && (mover->grounded || mover->shape.is_crouched);
}

void step_drag(LocomotionContext *context) {
    Locomotion *state = context->state;
    vec3s velocity = horizontal_part(state->velocity), drift = horizontal_part(state->drift);
    float dt = context->input->dt;
    if (stays_on_ground(context) || state->is_swimming) {
        drift = glms_vec3_norm(drift) > min_drift
                    ? glms_vec3_scale(drift, expf(-dt * context->feedback->friction / drift_time))
                    : GLMS_VEC3_ZERO;
    } else if (!context->mover->grounded) {
        float slowing = 1 + context->settings->air_drag * glms_vec3_norm(glms_vec3_add(velocity, drift)) * dt;
        velocity = glms_vec3_divs(velocity, slowing);
        drift = glms_vec3_divs(drift, slowing);
    }
    set_horizontal_part(state->velocity, velocity);
    set_horizontal_part(state->drift, drift);
}

static float slope_factor(const LocomotionContext *context, vec3s direction) {
    vec3s normal = vec3_load(context->mover->ground_normal);
    float grade = -glms_vec3_dot(glms_vec3_normalize(direction), normal) / normal.y;
    return grade == 0 ? 1 : 1 - context->settings->slope_effect * atanf(grade) / slope_effect_angle;
}

static float top_speed(const LocomotionContext *context, vec3s direction) {
    const keel_controller *settings = context->settings;
    if (context->state->is_swimming) {
        return settings->swim_speed;
    }
    bool is_low = context->output.crouches || (context->mover->shape.is_crouched && context->feedback->is_cramped);
    float speed = is_low ? settings->crouch_speed : gait_speed(context);
    float wading = context->feedback->water_depth / (SWIMMING_DEPTH * context->input->height);
    return glm_lerpc(speed, fminf(speed, settings->swim_speed), wading) * slope_factor(context, direction);
}

// In m/s2. Also advances the acceleration ramp and the braking state.
static float acceleration(LocomotionContext *context, bool is_steered) {
    Locomotion *state = context->state;
    const keel_controller *settings = context->settings;
    bool is_grounded = context->mover->grounded;
    float ramp = state->moving_time >= settings->ramp_time ? 1 : state->moving_time / settings->ramp_time;
    float stopping = glms_vec3_norm(horizontal_part(state->velocity)) / fmaxf(settings->stop_time, 1e-6F);
    state->moving_time = is_steered ? fminf(state->moving_time + context->input->dt, settings->ramp_time) : 0;
    state->braking = !is_steered && is_grounded ? fmaxf(state->braking, stopping) : 0;
    if (state->is_swimming) {
        return water_acceleration_ratio * settings->air_acceleration;
    }
    float first = is_grounded ? settings->ground_acceleration : settings->air_acceleration;
    return (is_steered ? first + ramp * settings->ramp_acceleration : state->braking) * context->feedback->friction;
}

void step_steer(LocomotionContext *context) {
    vec3s direction = wanted_direction(context), velocity = horizontal_part(context->state->velocity);
    vec3s target = glms_vec3_scale(direction, top_speed(context, direction) * (1 - context->input->slowing));
    vec3s change = glms_vec3_sub(target, velocity);
    float needed = glms_vec3_norm(change),
          possible = acceleration(context, glms_vec3_norm2(target) > 0) * context->input->dt;
    set_horizontal_part(context->state->velocity,
                        needed <= possible ? target
                                           : glms_vec3_add(velocity, glms_vec3_scale(change, possible / needed)));
}

// On a slope over the limit, the fall is redirected downhill. Steering can cross the slope, but not climb it.
void step_slide_downhill(LocomotionContext *context) {
    Locomotion *state = context->state;
    vec3s normal = vec3_load(context->feedback->steep_normal);
    bool is_touching = normal.y > 0 && !state->is_swimming;
    state->slide_hold = is_touching                ? slide_delay
                        : context->mover->grounded ? 0
                                                   : fmaxf(state->slide_hold - context->input->dt, 0);
    state->slide_time = state->slide_hold > 0 ? fminf(state->slide_time + context->input->dt, 2 * slide_delay) : 0;
    context->output.slides = state->slide_time > slide_delay + context->input->dt;
    if (!is_touching) {
        return;
    }
    vec3s outward = glms_vec3_normalize(horizontal_part(normal.raw)),
          falling = clipped(horizontal_part(state->drift), outward);
    falling.y = state->velocity[1];
    falling = clipped(falling, normal);
    set_horizontal_part(state->drift, falling);
    set_horizontal_part(state->velocity, clipped(horizontal_part(state->velocity), outward));
    state->velocity[1] = falling.y;
    state->drop = 0;
}
