#include "character/controller/locomotion_step.h"

#include "base/memory.h"

// Within this angle of a wall's own line, only the wall slows it.
static const float glancing_sine = 0.7072F;

static void add_up(Stride *stride) {
    const Locomotion *state = stride->state;
    set_level_part(stride->output.velocity, glms_vec3_add(level_part(state->velocity), level_part(state->drift)));
    // While it rides, which includes the tick in which it jumps off, the mover carries it.
    if (!state->is_riding) {
        vec3_store(stride->output.velocity,
                   glms_vec3_add(vec3_load(stride->output.velocity), vec3_load(state->inherited)));
    }
    stride->output.is_stunned = state->stun_ticks > 0;
}

// This scales the output and not the stored velocity, so that it has its speed back as the wall ends.
static void slide_on_wall(Stride *stride) {
    vec3s velocity = level_part(stride->output.velocity);
    float squareness = -glms_vec3_dot(glms_vec3_normalize(velocity), vec3_load(stride->facts->wall_normal));
    float lost = stride->settings->wall_drag * glm_percentc(glancing_sine, 1, squareness);
    set_level_part(stride->output.velocity, glms_vec3_scale(velocity, 1 - lost));
}

// With no gravity and no inertia, so that it goes exactly where it is steered.
static void fly_freely(Stride *stride) {
    const keel_controller *settings = stride->settings;
    const LocomotionInput *input = stride->input;
    float speed = input->gait == KEEL_WALK  ? settings->walk_speed
                  : input->gait == KEEL_RUN ? settings->run_speed
                                            : settings->jog_speed;
    *stride->state = LOCOMOTION_START;
    vec3s direction = wanted_direction(stride);
    direction.y = (float)(input->jump_held - input->crouch_held);
    vec3_store(stride->state->velocity, glms_vec3_scale(direction, speed));
    vec3_store(stride->output.velocity, vec3_load(stride->state->velocity));
    stride->output.swims = true;
    stride_face(stride);
}

LocomotionOutput locomotion_step(Locomotion *locomotion, const keel_controller *settings, const LocomotionInput *input,
                                 const MoverState *mover, const MoverFacts *facts) {
    static StrideStep *const steps[] = {
        stride_take_in_record, stride_enter_water, stride_land, stride_take_kicks, stride_crouch,
        stride_drag,           stride_steer,       stride_slip, stride_jump,       stride_fall,
        stride_swim,           stride_face,        add_up,      slide_on_wall};
    Stride stride = {.state = locomotion, .settings = settings, .input = input, .mover = mover, .facts = facts};
    if (settings->no_clip) {
        fly_freely(&stride);
        return stride.output;
    }
    for (size_t i = 0; i < COUNT_OF(steps); i++) {
        steps[i](&stride);
    }
    return stride.output;
}
