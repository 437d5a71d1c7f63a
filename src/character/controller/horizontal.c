// The steps that decide how a character moves along the ground, and where it faces.
#include "character/controller/locomotion_step.h"

static const float steepest_effect = 0.95993F; // radians: the 55 degrees of `slope_effect`
static const float drift_time = 0.2F;          // s in which the ground takes most of a drift away
static const float least_drift = 0.01F;        // m/s
static const float slide_delay = 0.1F;         // s; a shorter touch is not a slide, and a shorter gap does not end one
static const float water_grip = 0.5F;          // of its acceleration in the air

void stride_crouch(Stride *stride) {
    const MoverState *mover = stride->mover;
    stride->output.crouches =
        stride->input->crouch_held && !stride->state->is_swimming && (mover->grounded || mover->stature.is_crouched);
}

void stride_drag(Stride *stride) {
    Locomotion *state = stride->state;
    vec3s velocity = level_part(state->velocity), drift = level_part(state->drift);
    float dt = stride->input->dt;
    if (stays_on_ground(stride) || state->is_swimming) {
        drift = glms_vec3_norm(drift) > least_drift
                    ? glms_vec3_scale(drift, expf(-dt * stride->facts->friction / drift_time))
                    : GLMS_VEC3_ZERO;
    } else if (!stride->mover->grounded) {
        float slowing = 1 + stride->settings->air_drag * glms_vec3_norm(glms_vec3_add(velocity, drift)) * dt;
        velocity = glms_vec3_divs(velocity, slowing);
        drift = glms_vec3_divs(drift, slowing);
    }
    set_level_part(state->velocity, velocity);
    set_level_part(state->drift, drift);
}

static float slope_factor(const Stride *stride, vec3s direction) {
    vec3s normal = vec3_load(stride->mover->ground_normal);
    float grade = -glms_vec3_dot(glms_vec3_normalize(direction), normal) / normal.y;
    return grade == 0 ? 1 : 1 - stride->settings->slope_effect * atanf(grade) / steepest_effect;
}

static float top_speed(const Stride *stride, vec3s direction) {
    const keel_controller *settings = stride->settings;
    const float gaits[] = {
        [KEEL_WALK] = settings->walk_speed, [KEEL_JOG] = settings->jog_speed, [KEEL_RUN] = settings->run_speed};
    if (stride->state->is_swimming) {
        return settings->swim_speed;
    }
    bool is_low = stride->output.crouches || (stride->mover->stature.is_crouched && stride->facts->is_cramped);
    float speed = is_low ? settings->crouch_speed : gaits[stride->input->gait];
    float wading = stride->facts->water_depth / (SWIMMING_DEPTH * stride->input->height);
    return glm_lerpc(speed, fminf(speed, settings->swim_speed), wading) * slope_factor(stride, direction);
}

// In m/s2.
static float pace_of_change(Stride *stride, bool is_steered) {
    Locomotion *state = stride->state;
    const keel_controller *settings = stride->settings;
    bool is_grounded = stride->mover->grounded;
    float ramp = state->moving_time >= settings->ramp_time ? 1 : state->moving_time / settings->ramp_time;
    float stopping = glms_vec3_norm(level_part(state->velocity)) / fmaxf(settings->stop_time, 1e-6F);
    state->moving_time = is_steered ? fminf(state->moving_time + stride->input->dt, settings->ramp_time) : 0;
    state->braking = !is_steered && is_grounded ? fmaxf(state->braking, stopping) : 0;
    if (state->is_swimming) {
        return water_grip * settings->air_acceleration;
    }
    float first = is_grounded ? settings->ground_acceleration : settings->air_acceleration;
    return (is_steered ? first + ramp * settings->ramp_acceleration : state->braking) * stride->facts->friction;
}

void stride_steer(Stride *stride) {
    vec3s direction = wanted_direction(stride), velocity = level_part(stride->state->velocity);
    vec3s target = glms_vec3_scale(direction, top_speed(stride, direction)), change = glms_vec3_sub(target, velocity);
    float needed = glms_vec3_norm(change),
          possible = pace_of_change(stride, glms_vec3_norm2(target) > 0) * stride->input->dt;
    set_level_part(stride->state->velocity,
                   needed <= possible ? target : glms_vec3_add(velocity, glms_vec3_scale(change, possible / needed)));
}

// On ground that is too steep, its fall is turned downhill. Steering can cross the slope, but not climb it.
void stride_slip(Stride *stride) {
    Locomotion *state = stride->state;
    vec3s normal = vec3_load(stride->facts->steep_normal);
    bool is_touching = normal.y > 0 && !state->is_swimming;
    state->slide_hold = is_touching               ? slide_delay
                        : stride->mover->grounded ? 0
                                                  : fmaxf(state->slide_hold - stride->input->dt, 0);
    state->slide_time = state->slide_hold > 0 ? fminf(state->slide_time + stride->input->dt, 2 * slide_delay) : 0;
    stride->output.slides = state->slide_time > slide_delay + stride->input->dt;
    if (!is_touching) {
        return;
    }
    vec3s outward = glms_vec3_normalize(level_part(normal.raw)), falling = clipped(level_part(state->drift), outward);
    falling.y = state->velocity[1];
    falling = clipped(falling, normal);
    set_level_part(state->drift, falling);
    set_level_part(state->velocity, clipped(level_part(state->velocity), outward));
    state->velocity[1] = falling.y;
    state->drop = 0;
}

void stride_face(Stride *stride) {
    vec3s velocity = level_part(stride->state->velocity), wanted = wanted_direction(stride);
    // While it brakes to turn round, it already turns.
    vec3s towards = stride->output.slides                 ? level_part(stride->state->drift)
                    : glms_vec3_dot(velocity, wanted) > 0 ? velocity
                                                          : wanted;
    float heading = stride->mover->heading, most = stride->settings->turn_rate * stride->input->dt;
    if (glms_vec3_norm2(towards) > 0) {
        float turn = atan2f(towards.x, towards.z) - heading;
        // Seen from the side, it turns by way of the viewer.
        heading += glm_clamp(stride->input->is_flat ? turn : remainderf(turn, 2 * GLM_PIf), -most, most);
    }
    stride->output.heading = remainderf(heading, 2 * GLM_PIf);
}
