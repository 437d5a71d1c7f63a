// A character's decisions, and what comes of them.
#include "character/character.h"

#include "base/vector.h"
#include "character/animation.h"
#include "def/definitions.h"

#include <string.h>

bool character_set_input(Character *member, const keel_input *input) {
    if (!vector_check("move", input->move) || !vector_check("look_at", input->look_at)) {
        return false;
    }
    if ((unsigned)input->gait > KEEL_RUN) {
        return FAIL("gait: must be KEEL_WALK, KEEL_JOG or KEEL_RUN");
    }
    MemberControls *controls = &member->controls;
    uint32_t action = input->action ? layers_find_action(&member->asset->rig, input->action) : controls->action;
    if (action == NO_INDEX) {
        return false;
    }
    controls->jump_pressed |= input->jump && !controls->jump_held;
    controls->action_pressed |= input->action && (!controls->action_held || action != controls->action);
    vec3_store(controls->move, vec3_from_keel(input->move));
    vec3_store(controls->look_at, vec3_from_keel(input->look_at));
    controls->gait = input->gait;
    controls->action = action;
    controls->looking = input->looking != 0;
    controls->jump_held = input->jump != 0;
    controls->action_held = input->action != NULL;
    controls->crouch_held = input->crouch != 0;
    return true;
}

keel_input member_input(const Character *member) {
    const MemberControls *controls = &member->controls;
    return (keel_input){.size = sizeof(keel_input),
                        .move = keel_vec3_load(controls->move),
                        .gait = controls->gait,
                        .jump = controls->jump_held,
                        .looking = controls->looking,
                        .look_at = keel_vec3_load(controls->look_at),
                        .action =
                            controls->action_held ? character_asset_action_name(member->asset, controls->action) : NULL,
                        .crouch = controls->crouch_held};
}

static bool is_getting_up(const Character *member) {
    return member->doll.get_up || (layers_getting_up(&member->mind.layers) && !doll_is_limp(&member->doll));
}

static LocomotionOutput run_our_locomotion(Character *member, const MemberControls *controls,
                                           const Surroundings *around) {
    LocomotionInput input = {.dt = around->dt,
                             .gravity = around->gravity,
                             .height = 2 * member->statures[0].half_size[1],
                             .gait = controls->gait,
                             .jump_pressed = controls->jump_pressed,
                             .jump_held = controls->jump_held,
                             .crouch_held = controls->crouch_held,
                             .is_flat = around->is_flat};
    float *vectors[] = {input.move, input.kick, input.jostle, input.flow};
    vec3s flow = vec3_from_keel(around->flow);
    const float *in_world[] = {controls->move, controls->kick, controls->jostle, flow.raw};
    for (size_t i = 0; i < COUNT_OF(vectors); i++) {
        member_to_own(member, in_world[i], vectors[i]);
        vectors[i][2] = around->is_flat ? 0 : vectors[i][2];
    }
    return locomotion_step(&member->decided.locomotion, &member->controller, &input, &member->last.state,
                           &member->last.facts);
}

static LocomotionOutput run_own_locomotion(Character *member, const Surroundings *around) {
    keel_input input = member_input(member);
    keel_character_state state = character_state(member);
    keel_move *move = &member->decided.move;
    input.jump |= member->controls.jump_pressed;
    move->size = sizeof *move;
    move->heading = state.heading;
    move->leave_ground = false;
    member->own_locomotion(
        &(keel_stride){sizeof(keel_stride), around->dt, member->id, &member->controller, &input, &state}, move,
        member->user);
    if (!vector_check("velocity", move->velocity) ||
        !range_check("heading", move->heading, -LARGEST_VALUE, LARGEST_VALUE)) {
        log_warning("a locomotion function's move is ignored: %s", keel_last_error());
        *move = (keel_move){.heading = state.heading};
    }
    LocomotionOutput output = {
        .heading = move->heading, .leaves_ground = move->leave_ground, .crouches = move->crouch, .swims = move->swim};
    member_to_own(member, vec3_from_keel(move->velocity).raw, output.velocity);
    output.jumped = move->leave_ground && !move->swim && output.velocity[1] > 0;
    // The layers read these, and Keel's own steps would go on from them.
    member->decided.locomotion = LOCOMOTION_START;
    vec3_store(member->decided.locomotion.velocity, vec3_load(output.velocity));
    return output;
}

// A ragdoll goes where its limbs do, and one that is getting up only falls and is pushed.
static LocomotionOutput run_locomotion(Character *member, const Surroundings *around) {
    if (doll_is_limp(&member->doll)) {
        return (LocomotionOutput){.heading = member->last.state.heading};
    }
    if (is_getting_up(member)) {
        MemberControls idle = {0};
        glm_vec3_copy(member->controls.kick, idle.kick);
        glm_vec3_copy(member->controls.jostle, idle.jostle);
        return run_our_locomotion(member, &idle, around);
    }
    return member->own_locomotion ? run_own_locomotion(member, around)
                                  : run_our_locomotion(member, &member->controls, around);
}

// On the ground this counts the slope, as the feet do.
static float ground_speed(const Character *member) {
    const MoverState *state = &member->last.state;
    const float *carried = member->mind.is_swimming ? member->mind.locomotion.inherited : state->carrier_velocity;
    vec3s relative = glms_vec3_sub(vec3_load(state->velocity), vec3_load(carried));
    const float *normal = state->ground_normal;
    relative.y = -(relative.x * normal[0] + relative.z * normal[2]) / normal[1];
    return glms_vec3_norm(relative);
}

static bool wants_to_move(const Character *member, const LocomotionOutput *wanted) {
    float move[3];
    member_to_own(member, member->controls.move, move);
    const float *level = member->own_locomotion ? wanted->velocity : move;
    return level[0] * level[0] + level[2] * level[2] > 1e-8F && !wanted->is_stunned;
}

static LayerOutput animate(Character *member, const Surroundings *around, const LocomotionOutput *wanted,
                           PoseControl *control) {
    const MemberControls *controls = &member->controls;
    const keel_controller *controller = &member->controller;
    const MoveResult *last = &member->last;
    LayerSetup setup = {&member->asset->rig, member->fit.scale * last->state.stature.scale[2], controller->walk_speed,
                        controller->jog_speed, controller->run_speed};
    LayerFacts facts = {.dt = around->dt,
                        .ground_speed = ground_speed(member),
                        .vertical_speed = member->decided.locomotion.velocity[1],
                        .drop = member->decided.locomotion.drop,
                        .action = controls->action,
                        .crouching = wanted->crouches || (last->state.stature.is_crouched && last->facts.is_cramped),
                        .swimming = wanted->swims,
                        .sliding = wanted->slides,
                        .stunned = wanted->is_stunned,
                        .grounded = last->state.grounded && !wanted->leaves_ground,
                        .jumped = wanted->jumped,
                        .wants_to_move = wants_to_move(member, wanted),
                        .action_pressed = controls->action_pressed,
                        .action_held = controls->action_held,
                        .looking = controls->looking,
                        .is_ragdoll = doll_is_limp(&member->doll),
                        .get_up = member->doll.get_up,
                        .root_paths = around->root_paths,
                        .wanted_speed = hypotf(wanted->velocity[0], wanted->velocity[2])};
    memcpy(facts.look_target, controls->look_at, sizeof facts.look_target);
    return layers_step(&member->decided.layers, &setup, &facts, control);
}

static uint32_t move_flags(const Character *member, const LocomotionOutput *wanted) {
    const ControllerState *mind = &member->decided;
    return (wanted->leaves_ground ? MOVE_LEAVES_GROUND : 0) | (wanted->drops_through ? MOVE_DROPS : 0) |
           (wanted->swims ? MOVE_CLAMBERS : 0) | (member->controller.no_clip ? MOVE_NO_CLIP : 0) |
           (member->parent.id ? MOVE_PARENTED : 0) |
           (layers_striking(&mind->layers) && !mind->struck[MAX_STRUCK - 1] ? MOVE_STRIKES : 0);
}

LayerOutput member_decide(Character *member, const Surroundings *around, MoverCommand *command, PoseControl *control) {
    ControllerState *mind = &member->decided;
    PoseControl unseen;
    *mind = member->mind;
    LocomotionOutput wanted = run_locomotion(member, around);
    mind->is_swimming = wanted.swims;
    LayerOutput played = animate(member, around, &wanted, control ? control : &unseen);
    if (played.has_root_motion) {
        acting_follow_root(member, played.root, around->dt, &wanted);
    }
    if (mind->strike != layers_strike_count(&mind->layers)) {
        mind->strike = layers_strike_count(&mind->layers);
        memset(mind->struck, 0, sizeof mind->struck);
    }
    command->state = member->last.state;
    command->state.heading = wanted.heading;
    command->state.turn_offset = acting_turn_offset(&member->last.state, wanted.heading, around->dt);
    command->settings = member->mover;
    command->fit = member->fit;
    command->stature = member->statures[wanted.crouches];
    command->gravity = around->gravity;
    command->flags = move_flags(member, &wanted);
    memcpy(command->velocity, wanted.velocity, sizeof command->velocity);
    memcpy(command->struck, mind->struck, sizeof command->struck);
    return played;
}

void member_conclude(Character *member, const MoverRecord *record) {
    MemberControls *controls = &member->controls;
    MoveResult *last = &member->last;
    member->mind = member->decided;
    last->state = record->state;
    last->facts = record->facts;
    last->has_moved = true;
    if (record->facts.carried_turn != 0) {
        last->carried_turn = remainderf(last->carried_turn + record->facts.carried_turn, 2 * GLM_PIf);
    }
    controls->jump_pressed = controls->action_pressed = false;
    glm_vec3_zero(controls->kick);
    glm_vec3_zero(controls->jostle);
    uint32_t *struck = member->mind.struck;
    for (uint32_t place = 0, strike = 0;
         place < MAX_STRUCK && strike < MAX_STRIKES && record->strikes[strike].push.body; place++) {
        struck[place] = struck[place] ? struck[place] : record->strikes[strike++].push.body;
    }
}

keel_character_state character_state(const Character *member) {
    const MoveResult *last = &member->last;
    const MoverState *mover = &last->state;
    versors rotation = glms_quat_mul(quat_load(mover->basis), glms_quatv(mover->heading, GLMS_YUP));
    vec3s kick = glms_vec3_add(vec3_load(member->controls.kick), vec3_load(member->controls.jostle));
    kick = glms_vec3_sub(kick, vec3_from_keel(member_to_world(member, last->facts.recoil)));
    keel_character_state state = {.size = sizeof state,
                                  .position = keel_vec3_load(mover->position),
                                  .velocity = member_to_world(member, mover->velocity),
                                  .heading = mover->heading,
                                  .grounded = mover->grounded,
                                  .crouching = mover->stature.is_crouched,
                                  .swimming = member->mind.is_swimming && !member->controller.no_clip,
                                  .teleports = last->teleports,
                                  .up = member_to_world(member, GLMS_YUP.raw),
                                  .height = 2 * mover->stature.half_size[1],
                                  .carried_turn = last->carried_turn,
                                  .cramped = last->facts.is_cramped,
                                  .rotation = {rotation.x, rotation.y, rotation.z, rotation.w},
                                  .ground = last->ground,
                                  .ground_normal = member_to_world(member, mover->ground_normal),
                                  .carried_velocity = member_to_world(member, mover->carrier_velocity),
                                  .wall_normal = member_to_world(member, last->facts.wall_normal),
                                  .kick = keel_vec3_load(kick.raw),
                                  .water_depth = last->facts.water_depth,
                                  .hit_ceiling = last->facts.hit_ceiling,
                                  .ragdoll = doll_is_limp(&member->doll),
                                  .getting_up = is_getting_up(member)};
    for (keel_layer layer = 0; layer < LAYER_COUNT; layer++) {
        state.layers[layer] = layers_name(&member->mind.layers, &member->asset->rig, layer);
    }
    return state;
}
