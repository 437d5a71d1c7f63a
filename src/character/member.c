#include "character/member.h"

#include "asset/definitions.h"
#include "base/error.h"
#include "base/vector.h"

#include <string.h>

// A fist is never smaller than this share of the height, so that a punch that looks like a hit is one.
static const float least_fist_share = 0.06F;

static ModelFit fit_model(const keel_character_def *def, const Rig *rig, uint32_t first_joint) {
    float scale = rig->height > 0 ? def->height / rig->height : 1;
    ModelFit fit = {.scale = scale,
                    .lift = -rig->floor * scale,
                    .fist_joint = rig->fist < 0 ? NO_INDEX : first_joint + (uint32_t)rig->fist,
                    .fist_radius = fmaxf(rig->fist_radius * scale, least_fist_share * def->height)};
    memcpy(fit.rotation, rig->rotation, sizeof fit.rotation);
    memcpy(fit.fist_center, rig->fist_center, sizeof fit.fist_center);
    return fit;
}

Member member_start(const keel_character_def *def, const Costume *costume, uint32_t first_joint, uint32_t body) {
    keel_vec3 p = def->position;
    // It is taken to stand until the first tick has looked, so that it does not begin with a landing.
    MoverState state = {.position = {p.x, p.y, p.z},
                        .heading = def->heading,
                        .grounded = true,
                        .ground_normal = {0, 1, 0},
                        .fist = {p.x, p.y + def->height / 2, p.z}};
    keel_character_def kept = *def;
    kept.name = kept.model = NULL;
    return (Member){.def = kept,
                    .costume = costume,
                    .locomotion = locomotion_settings(def),
                    .mover = {def->radius, def->height, def->step_height, cosf(def->slope_limit), def->mass, body},
                    .fit = fit_model(def, &costume->rig, first_joint),
                    .mind.locomotion = LOCOMOTION_START,
                    .record.state = state};
}

bool member_set_input(Member *member, const keel_input *input) {
    if (!vector_check("move", input->move) || !vector_check("look_at", input->look_at)) {
        return false;
    }
    if ((unsigned)input->gait > KEEL_RUN) {
        return FAIL("gait: must be KEEL_WALK, KEEL_JOG or KEEL_RUN");
    }
    if (input->action && strcmp(input->action, "punch") != 0) {
        return FAIL("action: this character has \"punch\", but no \"%s\"", input->action);
    }
    const MemberControls old = member->controls;
    member->controls = (MemberControls){.move = {input->move.x, input->move.z},
                                        .look_at = {input->look_at.x, input->look_at.y, input->look_at.z},
                                        .gait = input->gait,
                                        .looking = input->looking != 0,
                                        .jump_held = input->jump != 0,
                                        .action_held = input->action != NULL,
                                        .jump_pressed = old.jump_pressed || (input->jump && !old.jump_held),
                                        .action_pressed = old.action_pressed || (input->action && !old.action_held)};
    return true;
}

// On the ground this counts the slope, as the feet do.
static float ground_speed(const MoverState *state) {
    vec3s relative = glms_vec3_sub(vec3_load(state->velocity), vec3_load(state->ground_velocity));
    const float *normal = state->ground_normal;
    relative.y = -(relative.x * normal[0] + relative.z * normal[2]) / normal[1];
    return glms_vec3_norm(relative);
}

static void animate(Member *member, float dt, const LocomotionOutput *wanted, PoseControl *control) {
    const MemberControls *controls = &member->controls;
    const float *speeds = member->locomotion.speeds;
    LayerSetup setup = {&member->costume->rig, member->fit.scale, speeds[KEEL_WALK], speeds[KEEL_JOG],
                        speeds[KEEL_RUN]};
    LayerFacts facts = {.dt = dt,
                        .ground_speed = ground_speed(&member->record.state),
                        .vertical_speed = member->decided.locomotion.velocity[1],
                        .grounded = member->record.state.grounded && !wanted->jumped,
                        .jumped = wanted->jumped,
                        .wants_to_move = controls->move[0] != 0 || controls->move[1] != 0,
                        .action_pressed = controls->action_pressed,
                        .action_held = controls->action_held,
                        .looking = controls->looking};
    memcpy(facts.look_target, controls->look_at, sizeof facts.look_target);
    layers_step(&member->decided.layers, &setup, &facts, control);
}

void member_decide(Member *member, float dt, float gravity, MoverCommand *command, PoseControl *control) {
    const MemberControls *controls = &member->controls;
    Mind *mind = &member->decided;
    *mind = member->mind;
    LocomotionInput input = {dt,
                             gravity,
                             {controls->move[0], controls->move[1]},
                             controls->gait,
                             controls->jump_pressed,
                             controls->jump_held};
    LocomotionOutput wanted = locomotion_step(&mind->locomotion, &member->locomotion, &input, &member->record);
    animate(member, dt, &wanted, control);
    if (mind->punch != layers_action_start(&mind->layers)) {
        mind->punch = layers_action_start(&mind->layers);
        memset(mind->struck, 0, sizeof mind->struck);
    }
    *command = (MoverCommand){.state = member->record.state,
                              .settings = member->mover,
                              .fit = member->fit,
                              .vertical_speed = wanted.vertical_speed,
                              .gravity = gravity,
                              .leave_ground = wanted.jumped,
                              .striking = layers_striking(&mind->layers) && !mind->struck[MAX_STRUCK - 1]};
    command->state.heading = wanted.heading;
    memcpy(command->move, wanted.move, sizeof command->move);
    memcpy(command->struck, mind->struck, sizeof command->struck);
}

void member_conclude(Member *member, const MoverRecord *record) {
    member->mind = member->decided;
    member->record = *record;
    member->controls.jump_pressed = member->controls.action_pressed = false;
    uint32_t *struck = member->mind.struck;
    for (uint32_t place = 0, strike = 0; place < MAX_STRUCK && strike < MAX_STRIKES; place++) {
        struck[place] = struck[place] ? struck[place] : record->strikes[strike++].body;
    }
}

keel_character_state member_state(const Member *member) {
    const MoverState *mover = &member->record.state;
    keel_character_state state = KEEL_CHARACTER_STATE;
    state.position = keel_vec3_load(mover->position);
    state.velocity = keel_vec3_load(mover->velocity);
    state.heading = mover->heading;
    state.up = (keel_vec3){0, 1, 0};
    state.height = member->mover.height;
    state.grounded = mover->grounded;
    for (keel_layer layer = 0; layer < LAYER_COUNT; layer++) {
        state.layers[layer] = layers_state_name(&member->mind.layers, layer);
    }
    return state;
}
