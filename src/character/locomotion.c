#include "character/locomotion.h"

#include "base/memory.h"
#include "base/vector.h"

LocomotionSettings locomotion_settings(const keel_character_def *def) {
    return (LocomotionSettings){
        .speeds = {[KEEL_WALK] = def->walk_speed, [KEEL_JOG] = def->jog_speed, [KEEL_RUN] = def->run_speed},
        .ground_accelerations = {20, 25},
        .air_accelerations = {15, 20},
        .ramp_time = 0.5F,
        .stop_time = 0.12F,
        .jump_height = def->jump_height,
        .run_jump_height = 1.5F * def->jump_height,
        .coyote_time = def->coyote_time,
        .jump_buffer = def->jump_buffer,
        .air_jumps = def->air_jumps,
        .rising_gravity = 4,
        .held_gravity = 0.5F,
        .held_from = 0.1F,
        .held_until = 0.5F,
        .air_drag = 0.2F,
        .turn_rate = glm_rad(400)};
}

// What every step reads and writes.
typedef struct Stride {
    Locomotion *state;
    const LocomotionSettings *settings;
    const LocomotionInput *input;
    const MoverRecord *record;
    LocomotionOutput output;
} Stride;

static vec3s level_velocity(const Locomotion *state) {
    return (vec3s){{state->velocity[0], 0, state->velocity[2]}};
}

static void set_level_velocity(Locomotion *state, vec3s velocity) {
    state->velocity[0] = velocity.x;
    state->velocity[2] = velocity.z;
}

static vec3s wanted_direction(const LocomotionInput *input) {
    vec3s move = {{input->move[0], 0, input->move[1]}};
    return glms_vec3_divs(move, fmaxf(glms_vec3_norm(move), 1));
}

static uint32_t ticks_in(float seconds, float dt) {
    return (uint32_t)(seconds / dt + 1e-3F);
}

static void take_in_record(Stride *stride) {
    Locomotion *state = stride->state;
    const MoverState *mover = &stride->record->state;
    set_level_velocity(state, glms_vec3_sub(level_velocity(state), vec3_load(stride->record->recoil)));
    if (mover->ground_body) {
        // On landing, it keeps the speed that it had over the new ground.
        vec3s lost = glms_vec3_sub(vec3_load(state->inherited), vec3_load(mover->ground_velocity));
        if (state->air_ticks > 0) {
            set_level_velocity(state, glms_vec3_add(level_velocity(state), lost));
        }
        vec3_store(state->inherited, vec3_load(mover->ground_velocity));
        state->velocity[1] = 0;
        state->air_ticks = state->jump_ticks = state->air_jumps_used = 0;
    } else if (state->air_ticks < UINT32_MAX) {
        state->air_ticks++;
    }
    if (stride->record->hit_ceiling) {
        state->velocity[1] = state->inherited[1] = 0;
    }
}

static void steer(Stride *stride) {
    Locomotion *state = stride->state;
    const LocomotionSettings *settings = stride->settings;
    bool grounded = stride->record->state.grounded;
    vec3s velocity = level_velocity(state);
    vec3s target = glms_vec3_scale(wanted_direction(stride->input), settings->speeds[stride->input->gait]);
    const float *accelerations = grounded ? settings->ground_accelerations : settings->air_accelerations;
    float acceleration = glm_lerpc(accelerations[0], accelerations[1], state->moving_time / settings->ramp_time);
    if (glms_vec3_norm2(target) > 0) {
        state->moving_time = fminf(state->moving_time + stride->input->dt, settings->ramp_time);
        state->braking = 0;
    } else {
        state->moving_time = 0;
        state->braking = grounded ? fmaxf(state->braking, glms_vec3_norm(velocity) / settings->stop_time) : 0;
        acceleration = state->braking;
    }
    vec3s change = glms_vec3_sub(target, velocity);
    float needed = glms_vec3_norm(change), possible = acceleration * stride->input->dt;
    set_level_velocity(state, needed <= possible ? target
                                                 : glms_vec3_add(velocity, glms_vec3_scale(change, possible / needed)));
}

static float jump_height(const Stride *stride) {
    const LocomotionSettings *settings = stride->settings;
    float jog = settings->speeds[KEEL_JOG], run = settings->speeds[KEEL_RUN];
    float running = run > jog ? (glms_vec3_norm(level_velocity(stride->state)) - jog) / (run - jog) : 0;
    return glm_lerpc(settings->jump_height, settings->run_jump_height, running);
}

static void jump(Stride *stride) {
    Locomotion *state = stride->state;
    const LocomotionSettings *settings = stride->settings;
    float dt = stride->input->dt;
    state->jump_wait = stride->input->jump_pressed ? 1 : state->jump_wait;
    if (!state->jump_wait) {
        return;
    }
    bool from_ground = state->air_ticks <= ticks_in(settings->coyote_time, dt);
    bool from_air = !stride->record->state.grounded && state->air_jumps_used < settings->air_jumps;
    if (!from_ground && !from_air) {
        state->jump_wait = state->jump_wait > ticks_in(settings->jump_buffer, dt) ? 0 : state->jump_wait + 1;
        return;
    }
    state->air_jumps_used += !from_ground;
    state->velocity[1] = sqrtf(2 * fmaxf(stride->input->gravity, 0) * settings->rising_gravity * jump_height(stride));
    state->air_ticks = UINT32_MAX;
    state->jump_wait = 0;
    state->jump_ticks = 1;
    stride->output.jumped = true;
}

// Integrates exactly, through the apex too, so that a jump's height does not depend on the tick rate.
static void fall(Stride *stride) {
    Locomotion *state = stride->state;
    const LocomotionSettings *settings = stride->settings;
    if (stride->record->state.ground_body && !stride->output.jumped) {
        return;
    }
    float dt = stride->input->dt, gravity = stride->input->gravity, speed = state->velocity[1], rise = 0, left = dt;
    if (speed > 0 && gravity > 0) {
        float since = ((float)state->jump_ticks - 0.5F) * dt;
        bool held = stride->input->jump_held && since > settings->held_from && since < settings->held_until;
        float rising = gravity * settings->rising_gravity * (held ? settings->held_gravity : 1);
        float time = fminf(speed / rising, dt);
        rise = (speed - rising * time / 2) * time;
        speed -= rising * time;
        left -= time;
        state->jump_ticks += state->jump_ticks > 0;
    }
    state->velocity[1] = speed - gravity * left;
    stride->output.vertical_speed = (rise + (speed - gravity * left / 2) * left) / dt + state->inherited[1];
}

static void drag(Stride *stride) {
    if (!stride->record->state.grounded) {
        vec3s velocity = level_velocity(stride->state);
        float slowing = 1 + stride->settings->air_drag * glms_vec3_norm(velocity) * stride->input->dt;
        set_level_velocity(stride->state, glms_vec3_divs(velocity, slowing));
    }
}

static void face(Stride *stride) {
    vec3s velocity = level_velocity(stride->state), wanted = wanted_direction(stride->input);
    // While it brakes to turn round, it already turns.
    vec3s towards = glms_vec3_dot(velocity, wanted) > 0 ? velocity : wanted;
    float heading = stride->record->state.heading, most = stride->settings->turn_rate * stride->input->dt;
    if (glms_vec3_norm2(wanted) > 0) {
        heading += glm_clamp(remainderf(atan2f(towards.x, towards.z) - heading, 2 * GLM_PIf), -most, most);
    }
    stride->output.heading = remainderf(heading, 2 * GLM_PIf);
}

LocomotionOutput locomotion_step(Locomotion *locomotion, const LocomotionSettings *settings,
                                 const LocomotionInput *input, const MoverRecord *record) {
    static void (*const steps[])(Stride *) = {take_in_record, drag, steer, jump, fall, face};
    Stride stride = {.state = locomotion, .settings = settings, .input = input, .record = record};
    for (size_t i = 0; i < COUNT_OF(steps); i++) {
        steps[i](&stride);
    }
    // The mover follows the ground while it stands on it, and for the tick in which it jumps off.
    bool carried = record->state.ground_body != 0;
    stride.output.move[0] = locomotion->velocity[0] + (carried ? 0 : locomotion->inherited[0]);
    stride.output.move[2] = locomotion->velocity[2] + (carried ? 0 : locomotion->inherited[2]);
    stride.output.vertical_speed -= carried && stride.output.jumped ? locomotion->inherited[1] : 0;
    return stride.output;
}
