// One character's tick: input, locomotion and the animation state machines, and the result of its move.
#include "character/character.h"

#include "base/id_mask.h"
#include "base/vector.h"
#include "def/definitions.h"

#include <string.h>

#define TURN_LAG 0.012F // s: the time constant with which the skeleton follows the heading

bool character_set_input(Character *character, const keel_input *input) {
    if (!vector_check("move", input->move) || !vector_check("look_at", input->look_at) ||
        !vector_check("face", input->face) || !vector_check("aim_at", input->aim_at)) {
        return false;
    }
    if ((unsigned)input->gait > KEEL_RUN) {
        return FAIL("gait: must be KEEL_WALK, KEEL_JOG or KEEL_RUN");
    }
    CharacterControls *controls = &character->controls;
    uint32_t action = input->action ? layers_find_action(&character->asset->rig, input->action) : controls->action;
    if (action == NO_INDEX) {
        return false;
    }
    controls->jump_pressed |= input->jump && !controls->jump_held;
    controls->action_pressed |= input->action && (!controls->action_held || action != controls->action);
    vec3_store(controls->move, vec3_from_keel(input->move));
    vec3_store(controls->look_at, vec3_from_keel(input->look_at));
    vec3_store(controls->face, vec3_from_keel(input->face));
    vec3_store(controls->aim_at, vec3_from_keel(input->aim_at));
    controls->aiming = input->aiming != 0;
    controls->gait = input->gait;
    controls->action = action;
    controls->looking = input->looking != 0;
    controls->jump_held = input->jump != 0;
    controls->action_held = input->action != NULL;
    controls->crouch_held = input->crouch != 0;
    return true;
}

keel_input character_input(const Character *character) {
    const CharacterControls *controls = &character->controls;
    return (keel_input){.size = sizeof(keel_input),
                        .move = keel_vec3_load(controls->move),
                        .gait = controls->gait,
                        .jump = controls->jump_held,
                        .looking = controls->looking,
                        .look_at = keel_vec3_load(controls->look_at),
                        .action =
                            controls->action_held ? rig_action_name(&character->asset->rig, controls->action) : NULL,
                        .crouch = controls->crouch_held,
                        .face = keel_vec3_load(controls->face),
                        .aiming = controls->aiming,
                        .aim_at = keel_vec3_load(controls->aim_at)};
}

void character_flinch(Character *character) {
    uint32_t flinch = rig_match_action(&character->asset->rig, KIND_REACTION, DEFAULT_REACTION);
    if (flinch != NO_INDEX && !character->controls.reaction) {
        character->controls.reaction = flinch;
    }
}

static bool is_getting_up(const Character *character) {
    return character->ragdoll.get_up ||
           (layers_getting_up(&character->current.layers) && !ragdoll_is_limp(&character->ragdoll));
}

static LocomotionOutput run_builtin_locomotion(Character *character, const CharacterControls *controls,
                                               const CharacterEnvironment *environment, ActionLock lock) {
    LocomotionInput input = {.dt = environment->dt,
                             .gravity = environment->gravity,
                             .height = 2 * character->standing_shape.half_size[1],
                             .slowing = lock.slowing,
                             .gait = controls->gait,
                             .jump_pressed = controls->jump_pressed && !lock.stops_jumping,
                             .jump_held = controls->jump_held,
                             .crouch_held = controls->crouch_held,
                             .is_2d = environment->is_2d};
    float *vectors[] = {input.move, input.kick, input.jostle, input.flow};
    vec3s flow = vec3_from_keel(environment->flow);
    const float *in_world[] = {controls->move, controls->kick, controls->jostle, flow.raw};
    for (size_t i = 0; i < COUNT_OF(vectors); i++) {
        character_to_local(character, in_world[i], vectors[i]);
        vectors[i][2] = environment->is_2d ? 0 : vectors[i][2];
    }
    if (facing_is_set(controls)) {
        character_to_local(character, controls->face, input.face);
        facing_local_aim(character, input.aim);
        input.is_aiming = controls->aiming;
    }
    return locomotion_step(&character->pending.locomotion, &character->controller, &input, &character->last.state,
                           &character->last.feedback);
}

static void keep_move(Character *character, const keel_move *move) {
    CustomMove *kept = &character->pending.move;
    *kept = (CustomMove){move->velocity, move->crouch, move->swim, .own_states = {0}};
    const char *names[OWN_STATE_LAYERS] = {move->idle_state, move->locomotion_state};
    for (uint32_t layer = 0; layer < OWN_STATE_LAYERS; layer++) {
        if (!own_state_find(&character->asset->rig, layer, names[layer], &kept->own_states[layer])) {
            log_warning("a locomotion function's state is ignored: %s", keel_last_error());
        }
    }
}

static LocomotionOutput run_custom_locomotion(Character *character, const CharacterEnvironment *environment,
                                              ActionLock lock) {
    keel_input input = character_input(character);
    keel_character_state state = character_state(character);
    const CustomMove *kept = &character->pending.move;
    const Rig *rig = &character->asset->rig;
    keel_move *move = &(keel_move){sizeof *move,
                                   kept->velocity,
                                   state.heading,
                                   .crouch = kept->crouch,
                                   .swim = kept->swim,
                                   .idle_state = own_state_name(rig, kept->own_states[KEEL_LAYER_IDLE]),
                                   .locomotion_state = own_state_name(rig, kept->own_states[KEEL_LAYER_LOCOMOTION])};
    input.jump = (input.jump | character->controls.jump_pressed) && !lock.stops_jumping;
    if (lock.slowing > 0) {
        vec3s steering = vec3_from_keel(input.move);
        input.move =
            keel_vec3_load(glms_vec3_scale(steering, (1 - lock.slowing) / fmaxf(glms_vec3_norm(steering), 1)).raw);
    }
    state.ground.id = id_masked(state.ground.id, environment->id_mask);
    keel_character id = {id_masked(character->id.id, environment->id_mask)};
    character->custom_locomotion(
        &(keel_stride){sizeof(keel_stride), environment->dt, id, &character->controller, &input, &state}, move,
        character->user);
    if (!vector_check("velocity", move->velocity) ||
        !range_check("heading", move->heading, -LARGEST_VALUE, LARGEST_VALUE)) {
        log_warning("a locomotion function's move is ignored: %s", keel_last_error());
        *move = (keel_move){.heading = state.heading};
    }
    keep_move(character, move);
    LocomotionOutput output = {
        .heading = move->heading, .leaves_ground = move->leave_ground, .crouches = move->crouch, .swims = move->swim};
    character_to_local(character, vec3_from_keel(move->velocity).raw, output.velocity);
    output.jumped = move->leave_ground && !move->swim && output.velocity[1] > 0;
    // The animation layers read this velocity, and the built-in locomotion would resume from it.
    character->pending.locomotion = LOCOMOTION_START;
    vec3_store(character->pending.locomotion.velocity, vec3_load(output.velocity));
    return output;
}

// A ragdoll follows its limbs. While getting up, a character ignores input but still falls and can be pushed.
static LocomotionOutput run_locomotion(Character *character, const CharacterEnvironment *environment, ActionLock lock) {
    if (ragdoll_is_limp(&character->ragdoll)) {
        return (LocomotionOutput){.heading = character->last.state.heading};
    }
    if (is_getting_up(character)) {
        CharacterControls idle = {0};
        glm_vec3_copy(character->controls.kick, idle.kick);
        glm_vec3_copy(character->controls.jostle, idle.jostle);
        return run_builtin_locomotion(character, &idle, environment, (ActionLock){0});
    }
    LocomotionOutput output = character->custom_locomotion
                                  ? run_custom_locomotion(character, environment, lock)
                                  : run_builtin_locomotion(character, &character->controls, environment, lock);
    output.heading = lock.stops_turning ? character->last.state.heading : output.heading;
    return output;
}

// The speed relative to the platform or water, measured along the slope as the feet travel.
static float ground_speed(const Character *character) {
    const MoverState *state = &character->last.state;
    const float *carried =
        character->current.is_swimming ? character->current.locomotion.inherited : state->carrier_velocity;
    vec3s relative = glms_vec3_sub(vec3_load(state->velocity), vec3_load(carried));
    const float *normal = state->ground_normal;
    relative.y = -(relative.x * normal[0] + relative.z * normal[2]) / normal[1];
    return glms_vec3_norm(relative);
}

static bool wants_to_move(const Character *character, const LocomotionOutput *wanted) {
    float move[3];
    character_to_local(character, character->controls.move, move);
    const float *horizontal = character->custom_locomotion ? wanted->velocity : move;
    return horizontal[0] * horizontal[0] + horizontal[2] * horizontal[2] > 1e-8F && !wanted->is_stunned;
}

static void describe_action_controls(const Character *character, LayerInput *facts) {
    const CharacterControls *controls = &character->controls;
    facts->action = controls->action;
    facts->action_pressed = controls->action_pressed;
    facts->action_held = controls->action_held;
    facts->steers = glms_vec3_norm2(vec3_load(controls->move)) > 1e-8F;
    facts->jump_pressed = controls->jump_pressed;
    facts->reaction = controls->reaction;
}

static ActionLock find_lock(const Character *character, float dt) {
    const LayerMachine *machines = character->current.layers.machines;
    if (!(character->controls.action_pressed | character->controls.action_held | machines[KEEL_LAYER_ACTION].state |
          machines[KEEL_LAYER_LOOK].action)) {
        return (ActionLock){0};
    }
    LayerInput facts = {.dt = dt};
    describe_action_controls(character, &facts);
    return layers_lock(&character->current.layers, &character->asset->rig, &facts);
}

static void describe_own_states(const Character *character, LayerInput *facts) {
    for (uint32_t layer = 0; layer < OWN_STATE_LAYERS; layer++) {
        uint32_t moved = character->custom_locomotion ? character->pending.move.own_states[layer] : 0;
        facts->own_states[layer] = moved ? moved : character->own_states[layer];
    }
    if (facts->own_states[KEEL_LAYER_IDLE] | facts->own_states[KEEL_LAYER_LOCOMOTION]) {
        const MoverState *state = &character->last.state;
        vec3s relative = glms_vec3_sub(vec3_load(state->velocity), vec3_load(state->carrier_velocity));
        vec3_store(facts->velocity, glms_vec3_rotate(relative, -state->heading, GLMS_YUP));
    }
}

static LayerOutput animate(Character *character, const CharacterEnvironment *environment,
                           const LocomotionOutput *wanted, ActionLock lock, PoseControl *control) {
    const CharacterControls *controls = &character->controls;
    const keel_controller *controller = &character->controller;
    const MoveResult *last = &character->last;
    LayerSetup setup = {&character->asset->rig, character->fit.scale * last->state.shape.scale[2],
                        controller->walk_speed, controller->jog_speed, controller->run_speed};
    LayerInput facts = {.dt = environment->dt,
                        .ground_speed = ground_speed(character),
                        .vertical_speed = character->pending.locomotion.velocity[1],
                        .drop = character->pending.locomotion.drop,
                        .crouching = wanted->crouches || (last->state.shape.is_crouched && last->feedback.is_cramped),
                        .swimming = wanted->swims,
                        .sliding = wanted->slides,
                        .stunned = wanted->is_stunned,
                        .grounded = last->state.grounded && !wanted->leaves_ground,
                        .jumped = wanted->jumped,
                        .wants_to_move =
                            wants_to_move(character, wanted) && (lock.slowing < 1 || character->custom_locomotion),
                        .looking = controls->looking,
                        .is_ragdoll = ragdoll_is_limp(&character->ragdoll),
                        .get_up = character->ragdoll.get_up,
                        .root_tracks = environment->root_tracks,
                        .wanted_speed = hypotf(wanted->velocity[0], wanted->velocity[2])};
    memcpy(facts.look_target, controls->look_at, sizeof facts.look_target);
    describe_action_controls(character, &facts);
    describe_own_states(character, &facts);
    if (facing_is_set(controls) || character->pending.layers.steering.is_on) {
        facts.facing = facing_describe(character, environment, wanted);
    }
    return layers_step(&character->pending.layers, &setup, &facts, control);
}

// Root motion replaces locomotion's horizontal velocity, and adds to its heading.
static void apply_root_motion(const Character *character, RootMotion root, float dt, LocomotionOutput *wanted) {
    float sine = sinf(wanted->heading), cosine = cosf(wanted->heading);
    bool is_carried = character->last.state.grounded && !wanted->leaves_ground;
    const float *drift = is_carried ? GLM_VEC3_ZERO : character->pending.locomotion.inherited;
    wanted->velocity[0] = drift[0] + (root.x * cosine + root.z * sine) / dt;
    wanted->velocity[2] = drift[2] + (root.z * cosine - root.x * sine) / dt;
    wanted->heading = remainderf(wanted->heading + root.turn, 2 * GLM_PIf);
}

// The skeleton lags the heading slightly, since a turn that reverses for one tick would be a pop at the end of an arm.
static float smoothed_turn_offset(const MoverState *last, float heading, float dt) {
    float offset =
        last->turn_offset + (heading == last->heading ? 0 : remainderf(last->heading - heading, 2 * GLM_PIf));
    return fabsf(offset) > 1e-6F ? offset * expf(-dt / TURN_LAG) : 0;
}

static uint32_t move_flags(const Character *character, const LocomotionOutput *wanted) {
    const ControllerState *pending = &character->pending;
    return (wanted->leaves_ground ? MOVE_LEAVES_GROUND : 0) | (wanted->drops_through ? MOVE_DROPS : 0) |
           (wanted->swims ? MOVE_STEPS_IN_AIR : 0) | (character->controller.no_clip ? MOVE_NO_CLIP : 0) |
           (character->parent.id ? MOVE_PARENTED : 0) |
           (pending->layers.striking && !pending->struck[MAX_STRUCK - 1] ? MOVE_STRIKES : 0);
}

LayerOutput character_decide(Character *character, const CharacterEnvironment *environment, MoverCommand *command,
                             PoseControl *control) {
    ControllerState *pending = &character->pending;
    PoseControl unused;
    *pending = character->current;
    ActionLock lock = find_lock(character, environment->dt);
    LocomotionOutput wanted = run_locomotion(character, environment, lock);
    pending->is_swimming = wanted.swims;
    LayerOutput played = animate(character, environment, &wanted, lock, control ? control : &unused);
    if (played.has_root_motion) {
        apply_root_motion(character, played.root, environment->dt, &wanted);
    }
    if (pending->strike != pending->layers.strike_count) {
        pending->strike = pending->layers.strike_count;
        memset(pending->struck, 0, sizeof pending->struck);
    }
    command->state = character->last.state;
    command->state.heading = wanted.heading;
    command->state.turn_offset = smoothed_turn_offset(&character->last.state, wanted.heading, environment->dt);
    command->settings = character->mover;
    command->fit = character->fit;
    command->wanted_shape = wanted.crouches ? character->crouched_shape : character->standing_shape;
    command->gravity = environment->gravity;
    command->flags = move_flags(character, &wanted);
    memcpy(command->velocity, wanted.velocity, sizeof command->velocity);
    memcpy(command->struck, pending->struck, sizeof command->struck);
    return played;
}

void character_conclude(Character *character, const MoverRecord *record) {
    CharacterControls *controls = &character->controls;
    MoveResult *last = &character->last;
    character->current = character->pending;
    last->state = record->state;
    last->feedback = record->feedback;
    last->has_moved = true;
    if (record->feedback.carried_turn != 0) {
        last->carried_turn = remainderf(last->carried_turn + record->feedback.carried_turn, 2 * GLM_PIf);
    }
    controls->jump_pressed = controls->action_pressed = false;
    controls->reaction = 0;
    glm_vec3_zero(controls->kick);
    glm_vec3_zero(controls->jostle);
    uint32_t *struck = character->current.struck;
    for (uint32_t slot = 0, strike = 0; slot < MAX_STRUCK && strike < MAX_STRIKES && record->strikes[strike].push.body;
         slot++) {
        struck[slot] = struck[slot] ? struck[slot] : record->strikes[strike++].push.body;
    }
}

keel_character_state character_state(const Character *character) {
    const MoveResult *last = &character->last;
    const MoverState *mover = &last->state;
    versors rotation = glms_quat_mul(quat_load(mover->basis), glms_quatv(mover->heading, GLMS_YUP));
    vec3s kick = glms_vec3_add(vec3_load(character->controls.kick), vec3_load(character->controls.jostle));
    kick = glms_vec3_sub(kick, vec3_from_keel(character_to_world(character, last->feedback.recoil)));
    keel_character_state state = {.size = sizeof state,
                                  .position = keel_vec3_load(mover->position),
                                  .velocity = character_to_world(character, mover->velocity),
                                  .heading = mover->heading,
                                  .grounded = mover->grounded,
                                  .crouching = mover->shape.is_crouched,
                                  .swimming = character->current.is_swimming && !character->controller.no_clip,
                                  .teleports = last->teleports,
                                  .up = character_to_world(character, GLMS_YUP.raw),
                                  .height = 2 * mover->shape.half_size[1],
                                  .carried_turn = last->carried_turn,
                                  .cramped = last->feedback.is_cramped,
                                  .rotation = {rotation.x, rotation.y, rotation.z, rotation.w},
                                  .ground = last->ground,
                                  .ground_normal = character_to_world(character, mover->ground_normal),
                                  .carried_velocity = character_to_world(character, mover->carrier_velocity),
                                  .wall_normal = character_to_world(character, last->feedback.wall_normal),
                                  .kick = keel_vec3_load(kick.raw),
                                  .water_depth = last->feedback.water_depth,
                                  .hit_ceiling = last->feedback.hit_ceiling,
                                  .ragdoll = ragdoll_is_limp(&character->ragdoll),
                                  .getting_up = is_getting_up(character)};
    for (keel_layer layer = 0; layer < LAYER_COUNT; layer++) {
        state.layers[layer] = layers_name(&character->current.layers, &character->asset->rig, layer);
    }
    state.reaction = layers_reaction_name(&character->current.layers, &character->asset->rig);
    return state;
}
