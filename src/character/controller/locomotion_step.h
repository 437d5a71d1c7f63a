// Locomotion's steps, and what they all read and write.
#pragma once

#include "base/vector.h"
#include "character/controller/locomotion.h"

typedef struct Stride {
    Locomotion *state;
    const keel_controller *settings;
    const LocomotionInput *input;
    const MoverState *mover;
    const MoverFacts *facts;
    LocomotionOutput output;
} Stride;

typedef void StrideStep(Stride *stride);

StrideStep stride_take_in_record, stride_land, stride_take_kicks;              // stride_record.c
StrideStep stride_crouch, stride_drag, stride_steer, stride_slip, stride_face; // stride_level.c
StrideStep stride_jump, stride_fall;                                           // stride_vertical.c
StrideStep stride_enter_water, stride_swim;                                    // stride_water.c

// A swimmer floats with its feet this share of its height under the surface.
static const float FLOATING_DEPTH = 0.75F;
// From this share, it swims.
static const float SWIMMING_DEPTH = 0.7F;

static inline vec3s level_part(const float v[3]) {
    return (vec3s){{v[0], 0, v[2]}};
}

static inline void set_level_part(float v[3], vec3s level) {
    v[0] = level.x, v[2] = level.z;
}

// Without what goes into a plane.
static inline vec3s clipped(vec3s v, vec3s normal) {
    return glms_vec3_sub(v, glms_vec3_scale(normal, fminf(glms_vec3_dot(v, normal), 0)));
}

static inline uint32_t ticks_in(const Stride *stride, float seconds) {
    return (uint32_t)(seconds / stride->input->dt + 1e-3F);
}

// At most 1 long.
static inline vec3s wanted_direction(const Stride *stride) {
    vec3s move = level_part(stride->input->move);
    return stride->state->stun_ticks ? GLMS_VEC3_ZERO : glms_vec3_divs(move, fmaxf(glms_vec3_norm(move), 1));
}

static inline bool stays_on_ground(const Stride *stride) {
    return stride->mover->ground_body && !stride->output.leaves_ground;
}
