// Gives a world its scene's emitters. Ids here are plain.
#include "world/particle/particle_system.h"
#include "world/scenery/scenery.h"

// Changes the thing's emitter if it has one, and else adds one. It does neither if the parent was removed in play.
static bool put_emitter(keel_world *world, const SceneEmitter *from, uint32_t index, bool is_new) {
    SceneThing *thing = &world->script.origin.things[THING_EMITTER][index];
    keel_emitter_def def = from->def;
    if (!scenery_find_parent(world, from->parent, &def.parent)) {
        return true;
    }
    keel_emitter emitter = {thing->id};
    return (scenery_figure_check(from->parent, def.parent) &&
            (!is_new && keel_emitter_exists(world, emitter) ? keel_emitter_change(world, emitter, &def)
                                                            : (thing->id = keel_emitter_add(world, &def).id) != 0)) ||
           FAIL_IN("%s[%u]", from->list, from->item);
}

bool emitters_run_command(keel_world *world, const ScriptCommand *command) {
    return put_emitter(world, &world->script.emitters.items[command->late_emitter], command->index, true);
}

// For an emitter on a body that the script adds later. The scene is freed before then.
static bool schedule(Script *script, SceneEmitter emitter, uint32_t index) {
    ScriptCommand command = {script->origin.things[THING_EMITTER][index].first_tick, COMMAND_ADD_EMITTER,
                             script->commands.count, index, .late_emitter = script->emitters.count};
    return script_keep_text(script, &emitter.def.name) && script_keep_text(script, &emitter.def.picture) &&
           ARRAY_PUSH(script->emitters, emitter) && ARRAY_PUSH(script->commands, command);
}

bool emitters_load_scene(keel_world *world, const Scene *scene, ThingChange *const *changes) {
    const SceneOrigin *origin = &world->script.origin;
    bool ok = true;
    for (uint32_t i = 0; ok && i < origin->counts[THING_EMITTER]; i++) {
        const SceneEmitter *from = &scene->scenery->emitters.items[i];
        ThingChange change = changes ? changes[THING_EMITTER][i] : THING_NEW;
        bool is_late = origin->things[THING_EMITTER][i].first_tick > 0, is_new = change & THING_NEW;
        // In a restored world, the script catches up on late emitters that are new.
        ok = is_late && is_new ? changes || schedule(&world->script, *from, i)
                               : change == THING_KEPT || put_emitter(world, from, i, is_new);
    }
    return ok || FAIL_IN("%s", scene->path);
}
