// Runs a scene's script against a world, and labels the bodies that it added.
#include "world/script_runner.h"

#include "base/vector.h"
#include "world/attachment/attachments.h"
#include "world/particle/particle_system.h"
#include "world/scenery/scenery.h"
#include "world/world_internal.h"

#include <math.h>

uint64_t script_tick_at(const keel_world *world, double seconds) {
    return scene_tick_at(world->def.tick_rate, seconds);
}

keel_body script_body(keel_world *world, uint32_t index) {
    if (index >= world->script.scene_bodies.count) {
        return (keel_body){0};
    }
    ScriptBody *scene_body = &world->script.scene_bodies.items[index];
    keel_body body = scene_body->is_late ? keel_body_find(world, scene_body->name) : scene_body->body;
    if (!physics_body_index(world->physics, body)) {
        return (keel_body){0};
    }
    scene_body->body = body;
    return body;
}

// The character with this index in the scene; 0 if it has been removed.
static keel_character character_of(const keel_world *world, uint32_t index) {
    const SceneOrigin *origin = &world->script.origin;
    keel_character character = {index < origin->counts[THING_CHARACTER] ? origin->things[THING_CHARACTER][index].id
                                                                        : 0};
    return characters_find(world->characters, character) ? character : (keel_character){0};
}

static bool add_body(keel_world *world, const ScriptCommand *command) {
    ScriptBody *scene_body = &world->script.scene_bodies.items[command->index];
    keel_body_def def = command->body;
    def.name = scene_body->name;
    scene_body->body = keel_body_add(world, &def);
    return scene_body->body.id || FAIL_IN("bodies[%u]", command->index);
}

static bool add_joint(keel_world *world, const ScriptCommand *command) {
    const uint32_t *ends = command->joint.bodies;
    keel_joint_def def = command->joint.def;
    def.body_a = script_body(world, ends[0]);
    def.body_b = script_body(world, ends[1]);
    bool is_missing = (ends[0] != SCENE_NO_BODY && !def.body_a.id) || (ends[1] != SCENE_NO_BODY && !def.body_b.id);
    return is_missing || keel_joint_add(world, &def).id || FAIL_IN("joints[%u]", command->index);
}

static bool change_joint(keel_world *world, const ScriptCommand *command) {
    keel_joint joint = keel_joint_find(world, command->joint.def.name);
    return !joint.id || keel_joint_change(world, joint, &command->joint.def) || FAIL_IN("joints[%u]", command->index);
}

static const keel_vec3 *point_of(const ScenePush *push) {
    return push->has_point ? &push->point : NULL;
}

static bool apply_impulse(keel_world *world, const ScriptCommand *command) {
    const ScenePush *push = &command->push;
    keel_body body = script_body(world, push->body);
    return !body.id || keel_body_apply_impulse(world, body, push->impulse, point_of(push), push->angular_impulse);
}

static bool set_input(keel_world *world, const ScriptCommand *command) {
    keel_character character = character_of(world, command->index);
    return !character.id || keel_character_set_input(world, character, &command->input);
}

static bool give_cue(keel_world *world, const ScriptCommand *command) {
    keel_character character = character_of(world, command->index);
    keel_layer layer = command->cue.kind == KIND_IDLE_STATE ? KEEL_LAYER_IDLE : KEEL_LAYER_LOCOMOTION;
    return !character.id || (command->cue.kind == KIND_REACTION
                                 ? keel_character_react(world, character, command->cue.name)
                                 : keel_character_set_own_state(world, character, layer, command->cue.name));
}

static bool set_ragdoll(keel_world *world, const ScriptCommand *command) {
    keel_character character = character_of(world, command->index);
    return !character.id || keel_character_set_ragdoll(world, character, command->is_limp) ||
           FAIL_IN("characters[%u]", command->index);
}

static bool give_limb_cue(keel_world *world, const ScriptCommand *command) {
    script_run_limb_cue(world, character_of(world, command->index), &command->limb_cue);
    return true;
}

static bool set_filter(keel_world *world, const ScriptCommand *command) {
    keel_filter def = command->filter.def;
    def.body = script_body(world, command->filter.body);
    def.character = character_of(world, command->filter.character);
    bool is_missing =
        (!def.body.id && !def.layers) || (!def.character.id && command->filter.character != SCENE_NO_BODY);
    return is_missing || keel_filter_set(world, &def);
}

static bool remove_body(keel_world *world, const ScriptCommand *command) {
    keel_body body = script_body(world, command->index);
    return !body.id || keel_body_remove(world, body);
}

static bool change_body(keel_world *world, const ScriptCommand *command) {
    keel_body body = script_body(world, command->change.body);
    return !body.id || script_change_body(world, body, &command->change) || FAIL_IN("bodies[%u]", command->change.body);
}

bool script_run_command(keel_world *world, const ScriptCommand *command) {
    static bool (*const handlers[])(keel_world *,
                                    const ScriptCommand *) = {[COMMAND_ADD_BODY] = add_body,
                                                              [COMMAND_ADD_JOINT] = add_joint,
                                                              [COMMAND_FILTER] = set_filter,
                                                              [COMMAND_IMPULSE] = apply_impulse,
                                                              [COMMAND_ATTACHMENT] = attachments_run_command,
                                                              [COMMAND_INPUT] = set_input,
                                                              [COMMAND_CUE] = give_cue,
                                                              [COMMAND_RAGDOLL] = set_ragdoll,
                                                              [COMMAND_LIMB_CUE] = give_limb_cue,
                                                              [COMMAND_REMOVE_BODY] = remove_body,
                                                              [COMMAND_CHANGE_JOINT] = change_joint,
                                                              [COMMAND_CHANGE_BODY] = change_body,
                                                              [COMMAND_ADD_PROP] = scenery_run_command,
                                                              [COMMAND_ADD_LIGHT] = scenery_run_command,
                                                              [COMMAND_ADD_EMITTER] = emitters_run_command};
    return handlers[command->kind](world, command);
}

static bool run_commands(keel_world *world) {
    const Script *script = &world->script;
    uint32_t end = script_first_command(script, world->tick_count + 1);
    for (uint32_t i = script_first_command(script, world->tick_count); i < end; i++) {
        if (!script_run_command(world, &script->commands.items[i])) {
            return false;
        }
    }
    return true;
}

static bool apply_forces(keel_world *world) {
    for (uint32_t i = 0; i < world->script.forces.count; i++) {
        const ScriptForce *force = &world->script.forces.items[i];
        const ScenePush *push = &force->push;
        bool is_due = force->first_tick <= world->tick_count && world->tick_count < force->end_tick;
        keel_body body = script_body(world, is_due ? push->body : SCENE_NO_BODY);
        if (body.id && !keel_body_apply_force(world, body, push->force, point_of(push), push->torque)) {
            return false;
        }
    }
    return true;
}

static vec3s waypoint(const ScenePath *path, uint32_t index, uint32_t leg_count) {
    index %= leg_count;
    return vec3_from_keel(path->points[index < path->point_count ? index : leg_count - index]);
}

static double leg_time(const ScenePath *path, uint32_t leg, uint32_t leg_count) {
    return glms_vec3_distance(waypoint(path, leg, leg_count), waypoint(path, leg + 1, leg_count)) / path->speed;
}

// Straight legs at constant speed, with optional easing. The body waits at each point before leaving it, and retraces
// the path unless it is a loop.
static vec3s path_position(const ScenePath *path, double seconds) {
    uint32_t leg_count = path->loop ? path->point_count : 2 * (path->point_count - 1);
    double period = 0;
    for (uint32_t leg = 0; leg < leg_count; leg++) {
        period += path->wait + leg_time(path, leg, leg_count);
    }
    double left = period > 0 ? fmod(seconds, period) : 0;
    for (uint32_t leg = 0; leg < leg_count; leg++) {
        double duration = leg_time(path, leg, leg_count);
        left -= path->wait;
        if (left < duration) {
            float fraction = left > 0 ? (float)(left / duration) : 0;
            return glms_vec3_lerp(waypoint(path, leg, leg_count), waypoint(path, leg + 1, leg_count),
                                  path->ease ? glm_smooth(fraction) : fraction);
        }
        left -= duration;
    }
    return vec3_from_keel(path->points[0]);
}

static bool follow_paths(keel_world *world) {
    double dt = world_tick_duration(world);
    for (const ScriptPath *follower = world->script.paths.items;
         follower < world->script.paths.items + world->script.paths.count; follower++) {
        keel_body body = script_body(world, follower->path.body);
        double now = (double)(world->tick_count - follower->first_tick) * dt;
        vec3s velocity = glms_vec3_divs(
            glms_vec3_sub(path_position(&follower->path, now + dt), path_position(&follower->path, now)), (float)dt);
        bool follows = body.id && physics_body_type(world->physics, (uint32_t)body.id) == KEEL_KINEMATIC;
        if (follows && !keel_body_set_velocity(world, body, keel_vec3_load(velocity.raw), follower->angular_velocity)) {
            return false;
        }
    }
    return true;
}

static bool submit_queries(keel_world *world) {
    Script *script = &world->script;
    for (uint32_t i = 0; i < script->queries.count; i++) {
        keel_query_def def = script->queries.items[i].def;
        def.ignore = script_body(world, script->queries.items[i].ignore);
        script->answers[i].ticket = keel_query_ask(world, &def);
        if (!script->answers[i].ticket.id) {
            return FAIL_IN("queries[%u]", i);
        }
    }
    return true;
}

bool script_run(keel_world *world) {
    return run_commands(world) && apply_forces(world) && follow_paths(world) && submit_queries(world);
}

// The body that a command acts on, or SCENE_NO_BODY.
static uint32_t body_in(const ScriptCommand *command) {
    switch (command->kind) {
    case COMMAND_ADD_BODY:
    case COMMAND_REMOVE_BODY:
        return command->index;
    case COMMAND_CHANGE_BODY:
        return command->change.body;
    case COMMAND_FILTER:
        return command->filter.body;
    case COMMAND_IMPULSE:
        return command->push.body;
    default:
        return SCENE_NO_BODY;
    }
}

bool script_needs_body(const keel_world *world, uint32_t index) {
    const Script *script = &world->script;
    bool is_needed = false;
    for (uint32_t i = script_first_command(script, world->tick_count); i < script->commands.count; i++) {
        is_needed |= script->commands.items[i].tick != UINT64_MAX && body_in(&script->commands.items[i]) == index;
    }
    for (uint32_t i = 0; i < script->forces.count; i++) {
        is_needed |= script->forces.items[i].push.body == index && script->forces.items[i].end_tick > world->tick_count;
    }
    for (uint32_t i = 0; i < script->paths.count; i++) {
        is_needed |= script->paths.items[i].path.body == index;
    }
    return is_needed;
}

ScriptedBody *script_bodies_now(const keel_world *world) {
    const Script *script = &world->script;
    ScriptedBody *bodies = NEW(ScriptedBody, script->origin.counts[THING_BODY]);
    for (uint32_t i = 0; bodies && i < script->origin.counts[THING_BODY]; i++) {
        bodies[i].type = script->origin.things[THING_BODY][i].start.type;
    }
    for (uint32_t i = 0, end = script_first_command(script, world->tick_count); bodies && i < end; i++) {
        const SceneBodyChange *change = &script->commands.items[i].change;
        if (script->commands.items[i].kind == COMMAND_CHANGE_BODY) {
            bodies[change->body] = (ScriptedBody){change->def.type, bodies[change->body].changed_keys | change->keys};
        }
    }
    return bodies;
}

static bool is_for_new_thing(const ScriptCommand *command, ThingChange *const changes[THING_KINDS]) {
    if (body_in(command) != SCENE_NO_BODY) {
        ThingChange change = changes[THING_BODY][body_in(command)];
        return (command->kind != COMMAND_IMPULSE && change & THING_NEW) ||
               (command->kind == COMMAND_CHANGE_BODY && change & THING_RETYPED);
    }
    if (command->kind == COMMAND_ADD_PROP || command->kind == COMMAND_ADD_LIGHT) {
        return changes[command->kind == COMMAND_ADD_PROP ? THING_PROP : THING_LIGHT][command->index] & THING_NEW;
    }
    if (command->kind == COMMAND_ADD_EMITTER) {
        return changes[THING_EMITTER][command->index] & THING_NEW;
    }
    if (command->kind == COMMAND_LIMB_CUE && command->limb_cue.kind == CUE_PUSH) {
        return false;
    }
    bool is_joint = command->kind == COMMAND_ADD_JOINT || command->kind == COMMAND_CHANGE_JOINT;
    return changes[is_joint ? THING_JOINT : THING_CHARACTER][command->index] & THING_NEW;
}

bool script_catch_up(keel_world *world, ThingChange *const changes[THING_KINDS]) {
    const Script *script = &world->script;
    bool ok = true;
    for (uint32_t i = 0; ok && i < script_first_command(script, world->tick_count); i++) {
        const ScriptCommand *command = &script->commands.items[i];
        ok = !is_for_new_thing(command, changes) || script_run_command(world, command);
    }
    // A path sets only the velocity, so a new body must start from the point that its path has reached.
    for (uint32_t i = 0; ok && i < script->paths.count; i++) {
        const ScriptPath *follower = &script->paths.items[i];
        keel_body body = script_body(world, follower->path.body);
        keel_body_state state = KEEL_BODY_STATE;
        if (body.id && changes[THING_BODY][follower->path.body] & (THING_NEW | THING_RETYPED | THING_PLACED)) {
            double now = (double)(world->tick_count - follower->first_tick) * world_tick_duration(world);
            ok = keel_body_get(world, body, &state) &&
                 keel_body_set_pose(world, body, keel_vec3_load(path_position(&follower->path, now).raw),
                                    state.rotation);
        }
    }
    return ok;
}

keel_character world_scene_character(const keel_world *world, uint32_t index) {
    return EXPORTED(world, character_of(world, index));
}

const SceneAnswer *world_scene_answers(const keel_world *world, uint32_t *count) {
    *count = world->script.queries.count;
    return world->script.answers;
}

char *world_body_label(const keel_world *world, keel_body body) {
    uint32_t index = script_find_body(&world->script, IMPORTED(world, body));
    const ScriptBody *scene_body = index == SCENE_NO_BODY ? NULL : &world->script.scene_bodies.items[index];
    // After a restore, a late body's old id may belong to another body, so the world's name for the id comes first.
    const char *name = !scene_body || scene_body->is_late ? world_body_name(world, body) : NULL;
    name = name || !scene_body ? name : scene_body->name;
    if (name) {
        return text_copy(name);
    }
    return scene_body ? text_format("bodies[%u]", index) : text_format("body %#llx", (unsigned long long)body.id);
}
