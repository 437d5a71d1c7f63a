// Runs the locomotion steps in order.
#include "character/controller/locomotion_internal.h"

#include "base/memory.h"

// The sine of 45 degrees. Moving closer than that to a wall's tangent causes no wall_drag.
static const float glancing_sine = 0.7072F;

static void step_sum_velocity(LocomotionContext *context) {
    const Locomotion *state = context->state;
    set_horizontal_part(context->output.velocity,
                        glms_vec3_add(horizontal_part(state->velocity), horizontal_part(state->drift)));
    // On a platform, including the tick of a jump from it, the mover adds the platform's motion itself.
    if (!state->is_riding) {
        vec3_store(context->output.velocity,
                   glms_vec3_add(vec3_load(context->output.velocity), vec3_load(state->inherited)));
    }
    context->output.is_stunned = state->stun_ticks > 0;
}

// Scales the output and not the stored velocity, so that full speed returns where the wall ends.
static void step_wall_drag(LocomotionContext *context) {
    vec3s velocity = horizontal_part(context->output.velocity);
    float incidence = -glms_vec3_dot(glms_vec3_normalize(velocity), vec3_load(context->feedback->wall_normal));
    float lost = context->settings->wall_drag * glm_percentc(glancing_sine, 1, incidence);
    set_horizontal_part(context->output.velocity, glms_vec3_scale(velocity, 1 - lost));
}

// No gravity and no inertia, so the character goes exactly where it is steered.
static void move_no_clip(LocomotionContext *context) {
    const LocomotionInput *input = context->input;
    *context->state = LOCOMOTION_START;
    vec3s direction = wanted_direction(context);
    direction.y = (float)(input->jump_held - input->crouch_held);
    vec3_store(context->state->velocity, glms_vec3_scale(direction, gait_speed(context)));
    vec3_store(context->output.velocity, vec3_load(context->state->velocity));
    context->output.swims = true;
    step_face(context);
}

LocomotionOutput locomotion_step(Locomotion *locomotion, const keel_controller *settings, const LocomotionInput *input,
                                 const MoverState *mover, const MoverFeedback *feedback) {
    static LocomotionStep *const steps[] = {step_apply_feedback, step_enter_water, step_land,  step_apply_impulses,
                                            step_crouch,         step_drag,        step_steer, step_slide_downhill,
                                            step_jump,           step_fall,        step_swim,  step_face,
                                            step_sum_velocity,   step_wall_drag};
    LocomotionContext context = {
        .state = locomotion, .settings = settings, .input = input, .mover = mover, .feedback = feedback};
    if (settings->no_clip) {
        move_no_clip(&context);
        return context.output;
    }
    for (size_t i = 0; i < COUNT_OF(steps); i++) {
        steps[i](&context);
    }
    return context.output;
}
