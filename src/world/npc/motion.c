// Creates an NPC's actor, a dynamic body or a character, steers it, and senses the result.
#include "base/vector.h"
#include "character/ragdoll/hulls.h"
#include "world/npc/npc_system.h"

#include <string.h>

static const float COLLIDER_WIDTH = 0.7F;  // as a fraction of the sprite's, so that snouts and tails can overlap things
static const float BODY_ACCELERATION = 25; // m/s2
static const float SETTLED_SPEED = 0.005F; // m/s of error within which a body is not pushed, so it can sleep
static const float STALL_TIME = 0.3F;      // s without progress, after which the NPC is blocked
static const float MIN_LEDGE_DROP = 0.6F;  // m; a drop is a ledge only if it exceeds this and the jump height
static const float FACING_TOLERANCE = 0.2F; // radians
static const float TURN_SPEED = 0.05F;      // m/s of input that makes a skeletal NPC turn on the spot
static const float SPRITE_TOP_SPEED = 50;   // m/s; a sprite's mover has no gaits, so its input is a fraction of this
enum { PROBE_PERIOD = 4 };                  // ticks between raycasts for a ledge

static bool add_body(keel_world *world, SavedNpc *saved, const keel_npc_def *def) {
    float width = 2 * saved->half_width, height = 2 * saved->half_height;
    keel_body_def body = KEEL_BODY_DEFAULTS;
    body.shape = keel_box(width, height, width);
    body.position = (keel_vec3){saved->position[0], saved->position[1] + height / 2, saved->position[2]};
    body.density = saved->mass / (width * height * (world->def.dimensions == 3 ? width : 1));
    body.friction = 0; // steering brakes it, and friction would let it cling to walls
    body.lock_rotation = 1;
    body.color = KEEL_INVISIBLE;
    body.layers = def->layers;
    body.collides_with = def->collides_with;
    saved->body = keel_body_add(world, &body);
    return saved->body.id && keel_body_watch(world, saved->body, true);
}

static bool add_mover(keel_world *world, WorldNpc *npc, const keel_npc_def *def) {
    SavedNpc *saved = &npc->saved;
    const NpcType *type = npc->type;
    keel_controller controller = KEEL_CONTROLLER_DEFAULTS;
    if (!type->character) {
        controller.shape = KEEL_FORM_BOX;
        controller.radius = saved->half_width;
        controller.height = 2 * saved->half_height;
        controller.step_height = fminf(controller.step_height, 0.4F * controller.height);
        controller.run_speed = controller.swim_speed = SPRITE_TOP_SPEED;
        controller.mass = saved->mass;
    }
    keel_character_def mover = {sizeof mover,
                                .name = def->name,
                                .model = type->character,
                                .position = def->position,
                                .heading = GLM_PI_2f,
                                .controller = type->character ? NULL : &controller};
    saved->character = keel_character_add(world, &mover);
    if (!saved->character.id || !keel_character_get_controller(world, saved->character, &controller)) {
        return false;
    }
    for (uint32_t i = 0; i < type->task_count; i++) {
        controller.run_speed = fmaxf(controller.run_speed, type->tasks[i].settings.speed);
    }
    controller.jump_height = type->jump_height > 0 ? type->jump_height : controller.jump_height;
    controller.run_jump_factor = 1;
    controller.mass = saved->mass = type->mass > 0 ? type->mass : controller.mass;
    controller.layers = def->layers;
    controller.character_layers = controller.body_layers = def->collides_with;
    controller.platform_layers = controller.ground_layers = def->collides_with;
    saved->half_width = controller.radius;
    saved->half_height = controller.height / 2;
    // Compile the ragdoll kernels now, so that the first death does not stall the game.
    return keel_character_set_controller(world, saved->character, &controller) &&
           (!type->character || hulls_prepare(world->characters));
}

bool npc_add_actor(keel_world *world, WorldNpc *npc, const keel_npc_def *def) {
    SavedNpc *saved = &npc->saved;
    const NpcType *type = npc->type;
    bool is_body = def->motion == KEEL_NPC_BODY || npc_plane(world) == NPC_TOP_DOWN;
    if (is_body && type->character) {
        return FAIL("motion: \"%s\" is a skeletal character, so it needs a mover, and gravity", type->name);
    }
    saved->half_width = fmaxf(COLLIDER_WIDTH * type->body_size[0] / 2, 0.05F);
    saved->half_height = fmaxf(type->body_size[1] / 2, 0.05F);
    saved->mass = type->mass > 0 ? type->mass : fmaxf(120 * saved->half_width * saved->half_height, 1);
    return queries_prepare(world->queries) && (is_body ? add_body(world, saved, def) : add_mover(world, npc, def));
}

bool npc_has_actor(const keel_world *world, const WorldNpc *npc) {
    return npc->saved.body.id ? world_has_body(world, npc->saved.body)
                              : world_live_character(world, npc->saved.character) != NULL;
}

static bool steer_body(keel_world *world, const SavedNpc *saved, const NpcIntent *intent) {
    vec3s change = glms_vec3_sub(vec3_load(intent->velocity), vec3_load(saved->velocity));
    change.y = npc_plane(world) == NPC_TOP_DOWN ? change.y : 0;
    float needed = glms_vec3_norm(change), max_change = BODY_ACCELERATION / world->def.tick_rate;
    change = needed > max_change ? glms_vec3_scale(change, max_change / needed) : change;
    if (intent->jump_height > 0) {
        change.y = sqrtf(2 * fabsf(world->def.gravity.y) * intent->jump_height) - saved->velocity[1];
    } else if (needed < SETTLED_SPEED) {
        return true;
    }
    return physics_push(world->physics, (uint32_t)saved->body.id, PUSH_IMPULSE,
                        keel_vec3_load(glms_vec3_scale(change, saved->mass).raw), NULL, (keel_vec3){0});
}

// An event plays the character's action of the same name. An attack falls back to "punch".
static const char *action_for(const NpcType *type, const Character *character, uint32_t events) {
    const char *action = events & NPC_EVENT(NPC_ATTACK) ? "punch" : NULL;
    for (uint32_t event = NPC_RUN + 1; event < type->event_count; event++) {
        const char *name = type->events[event].name;
        if (events & NPC_EVENT(event) && layers_find_action(&character->asset->rig, name) != NO_INDEX) {
            action = name;
        }
    }
    return action;
}

static bool is_playing_death(const Character *character, const char *wanted) {
    const char *action =
        wanted ? wanted : layers_name(&character->current.layers, &character->asset->rig, KEEL_LAYER_ACTION);
    return action && strcmp(action, "death") == 0;
}

static vec3s facing_of(const SavedNpc *saved) {
    return (vec3s){{saved->agent.heading[0], 0, saved->agent.heading[1]}};
}

static bool steer_mover(keel_world *world, const WorldNpc *npc, const NpcIntent *intent, const float *target) {
    Character *character = world_live_character(world, npc->saved.character);
    if (!character) {
        return true; // a task removed it
    }
    const keel_controller *controller = &character->controller;
    keel_input input = {.size = sizeof input, .gait = KEEL_RUN, .jump = intent->jump_height > 0};
    vec3s velocity = vec3_load(intent->velocity), facing = facing_of(&npc->saved);
    float speed = glms_vec3_norm(velocity), full_speed = controller->run_speed;
    if (npc->type->character) {
        float turn = remainderf(atan2f(facing.x, facing.z) - character->last.state.heading, 2 * GLM_PIf);
        bool must_turn = speed == 0 && fabsf(turn) > FACING_TOLERANCE && !npc_is_dead(&npc->saved.agent);
        velocity = must_turn ? glms_vec3_scale(facing, TURN_SPEED) : velocity;
        input.gait = speed <= controller->walk_speed ? KEEL_WALK : speed <= controller->jog_speed ? KEEL_JOG : KEEL_RUN;
        full_speed = input.gait == KEEL_WALK  ? controller->walk_speed
                     : input.gait == KEEL_JOG ? controller->jog_speed
                                              : full_speed;
        input.action = action_for(npc->type, character, intent->events);
        input.looking = target != NULL;
        input.look_at = target ? keel_vec3_load(target) : input.look_at;
        if (npc_is_dead(&npc->saved.agent) && !is_playing_death(character, input.action) &&
            !ragdoll_set(world->characters, character, true)) {
            return false;
        }
    }
    input.move = keel_vec3_load(glms_vec3_divs(velocity, fmaxf(full_speed, 1e-3F)).raw);
    return character_set_input(character, &input);
}

// Casts a ray down from just beyond where the NPC will be at the next probe.
static bool probe_ground(keel_world *world, WorldNpc *npc, float speed) {
    const SavedNpc *saved = &npc->saved;
    float ahead = saved->half_width + speed * ((PROBE_PERIOD + 1) / world->def.tick_rate + 0.06F);
    vec3s origin = glms_vec3_muladds(facing_of(saved), ahead, vec3_load(saved->position));
    keel_query_def ray = KEEL_QUERY_DEFAULTS;
    ray.origin = (keel_vec3){origin.x, origin.y + saved->half_height, origin.z};
    ray.translation.y = -saved->half_height - fmaxf(npc->type->jump_height, MIN_LEDGE_DROP);
    npc->probe = queries_ask(world->queries, &ray, 0);
    return npc->probe.id;
}

bool npc_steer(keel_world *world, WorldNpc *npc, const NpcIntent *intent, const float *target) {
    SavedNpc *saved = &npc->saved;
    vec3s wanted = vec3_load(intent->velocity);
    float speed = glms_vec3_norm(wanted);
    bool is_new_direction = glms_vec3_dot(wanted, vec3_load(saved->desired_velocity)) <= 0;
    bool is_due = is_new_direction || (world->tick_count + npc->slot.id) % PROBE_PERIOD == 0;
    saved->stall_time = is_new_direction ? 0 : saved->stall_time;
    memcpy(saved->desired_velocity, intent->velocity, sizeof saved->desired_velocity);
    // An NPC that has stopped at a ledge keeps probing as far ahead as before, or it would creep over the edge.
    saved->probe_speed = speed > 0 ? speed : saved->probe_speed;
    if (npc_plane(world) != NPC_TOP_DOWN && (saved->is_at_ledge || (speed > 0 && is_due)) &&
        !probe_ground(world, npc, saved->probe_speed)) {
        return false;
    }
    return saved->body.id ? steer_body(world, saved, intent) : steer_mover(world, npc, intent, target);
}

// A box's centre of mass is its middle, so the pose that was read back needs no correction. If the user has stopped
// watching the body, it is watched again, and is stale for one tick.
static bool sense_body(keel_world *world, SavedNpc *saved) {
    const WatchedBody *body = queries_last_body(world->queries, (uint32_t)saved->body.id);
    if (!body) {
        return !world_has_body(world, saved->body) || keel_body_watch(world, saved->body, true);
    }
    float rise = body->motion.velocity[1];
    saved->is_grounded = fabsf(rise) < 0.05F && fabsf(rise - saved->velocity[1]) < 0.05F;
    memcpy(saved->position, body->pose.position, sizeof saved->position);
    memcpy(saved->velocity, body->motion.velocity, sizeof saved->velocity);
    saved->position[1] -= saved->half_height;
    return true;
}

// Gives the velocity relative to any platform that carries the NPC, and the normal of any wall that it touches.
static bool sense_actor(keel_world *world, SavedNpc *saved, vec3s *own, vec3s *wall) {
    const Character *character = saved->body.id ? NULL : world_live_character(world, saved->character);
    if (!character) {
        bool ok = sense_body(world, saved);
        *own = vec3_load(saved->velocity);
        return ok;
    }
    keel_character_state state = character_state(character);
    *own = glms_vec3_sub(vec3_from_keel(state.velocity), vec3_from_keel(state.carried_velocity));
    *wall = vec3_from_keel(state.wall_normal);
    saved->is_grounded = state.grounded;
    saved->teleports = state.teleports;
    vec3_store(saved->position, vec3_from_keel(state.position));
    vec3_store(saved->velocity, vec3_from_keel(state.velocity));
    return true;
}

bool npc_sense(keel_world *world, WorldNpc *npc) {
    SavedNpc *saved = &npc->saved;
    vec3s own, wall = GLMS_VEC3_ZERO, wanted = vec3_load(saved->desired_velocity);
    QueryAnswer answer;
    if (!sense_actor(world, saved, &own, &wall) ||
        (npc->probe.id && !queries_answer(world->queries, npc->probe, &answer))) {
        return false;
    }
    float speed = glms_vec3_norm(wanted);
    bool is_stalled = glms_vec3_dot(own, wanted) < 0.25F * speed * speed;
    saved->stall_time = is_stalled ? fminf(saved->stall_time + 1 / world->def.tick_rate, STALL_TIME) : 0;
    saved->is_blocked = saved->stall_time >= STALL_TIME || glms_vec3_dot(wall, wanted) < -0.7F * speed;
    saved->is_at_ledge = npc->probe.id && answer.count == 0 && saved->is_grounded;
    npc->probe.id = 0;
    return true;
}
