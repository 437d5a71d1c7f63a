// The locomotion steps, and the context that they share.
#pragma once

#include "base/vector.h"
#include "character/controller/locomotion.h"

typedef struct LocomotionContext {
    Locomotion *state;
    const keel_controller *settings;
    const LocomotionInput *input;
    const MoverState *mover;
    const MoverFeedback *feedback;
    LocomotionOutput output;
} LocomotionContext;

typedef void LocomotionStep(LocomotionContext *context);

LocomotionStep step_apply_feedback, step_land, step_apply_impulses;     // feedback.c
LocomotionStep step_crouch, step_drag, step_steer, step_slide_downhill; // horizontal.c
LocomotionStep step_face;                                               // heading.c
LocomotionStep step_jump, step_fall;                                    // vertical.c
LocomotionStep step_enter_water, step_swim;                             // swimming.c

// The depths of the feet, as fractions of the height, at which a character floats and at which it starts to swim.
static const float FLOATING_DEPTH = 0.75F;
static const float SWIMMING_DEPTH = 0.7F;

static inline vec3s horizontal_part(const float v[3]) {
    return (vec3s){{v[0], 0, v[2]}};
}

static inline void set_horizontal_part(float v[3], vec3s horizontal) {
    v[0] = horizontal.x, v[2] = horizontal.z;
}

// Removes the component of `v` that points into a plane.
static inline vec3s clipped(vec3s v, vec3s normal) {
    return glms_vec3_sub(v, glms_vec3_scale(normal, fminf(glms_vec3_dot(v, normal), 0)));
}

static inline uint32_t ticks_in(const LocomotionContext *context, float seconds) {
    return (uint32_t)(seconds / context->input->dt + 1e-3F);
}

// The steering direction, of length at most 1.
static inline vec3s wanted_direction(const LocomotionContext *context) {
    vec3s move = horizontal_part(context->input->move);
    return context->state->stun_ticks ? GLMS_VEC3_ZERO : glms_vec3_divs(move, fmaxf(glms_vec3_norm(move), 1));
}

static inline float gait_speed(const LocomotionContext *context) {
    const keel_controller *settings = context->settings;
    keel_gait gait = context->input->gait;
    return gait == KEEL_WALK ? settings->walk_speed : gait == KEEL_RUN ? settings->run_speed : settings->jog_speed;
}

static inline bool stays_on_ground(const LocomotionContext *context) {
    return context->mover->ground_body && !context->output.leaves_ground;
}
