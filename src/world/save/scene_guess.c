// A save of format 1 does not list its scene. A thing that it lacks may have been removed in play or added by a patch,
// so only what is merely drawn is added here. The scene's things took the first ids, in order, which tells the rest.
#include "base/vector.h"
#include "world/save/scene_match.h"
#include "world/script_runner.h"

static const uint64_t first_body_generation = UINT64_C(1) << 32;

typedef struct Guess {
    uint32_t found_count, foreign_count;
    uint32_t sure_count;   // found by name, or where they start
    uint32_t foreign_body; // the first that the script still needs, or SCENE_NO_BODY
} Guess;

static bool is_named(const Names *names, uint64_t id, const char *name) {
    const char *own = names_of(names, id);
    return own && name ? strcmp(own, name) == 0 : own == name;
}

// Of several with one name, it prefers the one that has the id which the thing first had.
static uint64_t find_by_name(const Names *names, const char *name, uint64_t first_id) {
    if (!name || is_named(names, first_id, name)) {
        return is_named(names, first_id, name) ? first_id : 0;
    }
    const Named *named = names_next(names, name, NULL);
    return named ? named->id : 0;
}

static bool is_where_it_starts(keel_world *world, keel_body body, const SceneThing *thing) {
    keel_body_state state = KEEL_BODY_STATE;
    return keel_body_get(world, body, &state) &&
           glms_vec3_distance(vec3_from_keel(state.position), vec3_from_keel(thing->start.position)) < 0.05F;
}

static void guess_bodies(SceneMatch *match, keel_world *world, Guess *guess) {
    const SceneOrigin *origin = &world->script.origin;
    uint32_t index = 0;
    for (uint32_t i = 0; i < origin->counts[THING_BODY]; i++) {
        const SceneThing *thing = &origin->things[THING_BODY][i];
        if (thing->first_tick) {
            continue;
        }
        keel_body first = {first_body_generation | ++index};
        keel_body body = {find_by_name(&world->named_bodies, thing->name, first.id)};
        bool is_found =
            keel_body_exists(world, body) && (thing->name || physics_body_def(world->physics, index)->shape.kind ==
                                                                 world->script.scene_bodies.items[i].shape_kind);
        // Its first id was never issued, or is something else's. Otherwise it was removed in play.
        bool is_foreign = !is_found && (index >= physics_body_end(world->physics) ||
                                        physics_body_id(world->physics, index).id == first.id);
        match->ids[THING_BODY][i] = is_found ? body.id : 0;
        guess->found_count += is_found, guess->foreign_count += is_foreign;
        guess->sure_count += is_found && (thing->name || is_where_it_starts(world, body, thing));
        if (is_foreign && guess->foreign_body == SCENE_NO_BODY && script_needs_body(world, i)) {
            guess->foreign_body = i;
        }
    }
}

static void guess_characters(SceneMatch *match, keel_world *world, Guess *guess) {
    const SceneOrigin *origin = &world->script.origin;
    for (uint32_t i = 0; i < origin->counts[THING_CHARACTER]; i++) {
        keel_character first = {(uint64_t)i + 1};
        keel_character found = {
            find_by_name(&world->character_names, origin->things[THING_CHARACTER][i].name, first.id)};
        bool is_found = keel_character_exists(world, found);
        match->ids[THING_CHARACTER][i] = is_found ? found.id : 0;
        guess->found_count += is_found;
        guess->sure_count += is_found && origin->things[THING_CHARACTER][i].name;
        guess->foreign_count += !is_found && (i >= world_character_end(world) || keel_character_exists(world, first));
    }
}

// The save does not say which types its scene had, so an edited type is known only by a command that would fail.
static bool commands_check(const SceneMatch *match, keel_world *world) {
    const Script *script = &world->script;
    bool *is_retyped = NEW(bool, script->origin.counts[THING_BODY]), ok = is_retyped != NULL;
    for (uint32_t i = script_first_command(script, world->tick_count); ok && i < script->commands.count; i++) {
        const ScriptCommand *command = &script->commands.items[i];
        if (command->kind == COMMAND_CHANGE_BODY) {
            uint32_t index = command->change.body;
            const SceneThing *thing = &script->origin.things[THING_BODY][index];
            keel_body body = thing->first_tick ? keel_body_find(world, script->scene_bodies.items[index].name)
                                               : (keel_body){match->ids[THING_BODY][index]};
            is_retyped[index] |= (command->change.keys & CHANGE_TYPE) != 0;
            ok = is_retyped[index] || !(command->change.keys & CHANGE_TARGET) || !keel_body_exists(world, body) ||
                 physics_body_type(world->physics, (uint32_t)body.id) == KEEL_KINEMATIC ||
                 scene_match_refuse(THING_BODY, index, thing->name,
                                    "the script moves it, and the save's is not kinematic");
        } else if (command->kind == COMMAND_CHANGE_JOINT) {
            keel_joint_def def = command->joint.def;
            ok = !keel_joint_get_def(world, keel_joint_find(world, def.name), &def) ||
                 def.type == command->joint.def.type ||
                 scene_match_refuse(THING_JOINT, command->index, command->joint.def.name,
                                    "the script changes it, and the save's is of another type");
        }
    }
    free(is_retyped);
    return ok;
}

bool scene_match_guess(SceneMatch *match, keel_world *world) {
    const SceneOrigin *origin = &world->script.origin;
    Guess guess = {.foreign_body = SCENE_NO_BODY};
    guess_bodies(match, world, &guess);
    guess_characters(match, world, &guess);
    for (ThingKind kind = THING_NPC; kind < THING_PROP; kind++) {
        for (uint32_t i = 0; i < origin->counts[kind]; i++) {
            const char *name = origin->things[kind][i].name;
            match->ids[kind][i] = name ? keel_npc_find(world, name).id : (uint64_t)i + 1;
        }
    }
    // The format has nothing that is only drawn, so all of that is new.
    for (ThingKind kind = THING_PROP; kind < THING_KINDS; kind++) {
        for (uint32_t i = 0; i < origin->counts[kind]; i++) {
            match->changes[kind][i] =
                scene_thing_is_due(&origin->things[kind][i], world->tick_count) ? THING_NEW : THING_KEPT;
        }
    }
    // A patch may add any number of things, so long as most of the save's are still there.
    bool has_grown = 2 * guess.sure_count > keel_body_list(world, NULL, 0) + keel_character_list(world, NULL, 0);
    if (world->def.dimensions != origin->dimensions ||
        (guess.foreign_count >= MAX(guess.found_count, 1) && !has_grown)) {
        return FAIL(
            "it is a save of another scene, and not of %s: it has %u of its bodies and characters, and lacks %u",
            origin->path, guess.found_count, guess.foreign_count);
    }
    if (guess.foreign_body != SCENE_NO_BODY) {
        return scene_match_refuse(THING_BODY, guess.foreign_body, origin->things[THING_BODY][guess.foreign_body].name,
                                  "the scene's script needs it, and the save has no such body");
    }
    if (guess.foreign_count) {
        log_warning("%s has %u bodies and characters that this save lacks, and a save of format 1 cannot gain them",
                    origin->path, guess.foreign_count);
    }
    return commands_check(match, world);
}
