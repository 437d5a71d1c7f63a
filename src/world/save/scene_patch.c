// Carries a scene's edits into a world that was restored from an older save of it.
#include "world/npc/npc_system.h"
#include "world/save/scene_match.h"
#include "world/script_runner.h"

// One that is gone already needs no removing.
static bool remove_thing(keel_world *world, ThingKind kind, uint64_t id) {
    switch (kind) {
    case THING_BODY:
        return !keel_body_exists(world, (keel_body){id}) || keel_body_remove(world, (keel_body){id});
    case THING_JOINT:
        return !physics_joint_index(world->physics, (keel_joint){id}) || keel_joint_remove(world, (keel_joint){id});
    case THING_CHARACTER:
        return !keel_character_exists(world, (keel_character){id}) ||
               keel_character_remove(world, (keel_character){id});
    case THING_NPC:
        return !slots_find(&world->ai->npcs, id) || keel_npc_remove(world, (keel_npc){id});
    case THING_SPRITE:
        return !slots_find(&world->sprites->sprites, id) || keel_sprite_remove(world, (keel_sprite){id});
    default:
        return !slots_find(&world->sprites->maps, id) || keel_tile_map_remove(world, (keel_tile_map){id});
    }
}

// The script finds joints and late bodies by name, and one that has none is named after its place in the scene.
static bool relabel(Names *names, ThingKind kind, uint32_t index, uint64_t id, bool needs_label) {
    const char *old = names_of(names, id);
    char *label = needs_label ? scene_thing_label(kind, index, NULL) : NULL, *copy = NULL;
    bool is_right = old && label ? strcmp(old, label) == 0 : old == label;
    bool ok = (label || !needs_label) && (is_right || names_prepare(names, label, &copy));
    if (ok && !is_right) {
        names_remove(names, id);
        names_add(names, copy, id);
    }
    free(label);
    return ok;
}

static bool bind_thing(const SceneMatch *match, keel_world *world, ThingKind kind, uint32_t index) {
    SceneThing *thing = &world->script.origin.things[kind][index];
    thing->id = match->ids[kind][index];
    if (kind == THING_BODY) {
        world->script.scene_bodies.items[index].body.id = thing->id;
    }
    if (thing->name || !match->saved_name) {
        return true;
    }
    if (kind == THING_BODY && keel_body_exists(world, (keel_body){thing->id})) {
        return relabel(&world->named_bodies, kind, index, thing->id, thing->first_tick > 0);
    }
    return kind != THING_JOINT || !thing->id || relabel(&world->joint_names, kind, index, thing->id, true);
}

bool scene_match_apply(const SceneMatch *match, keel_world *world) {
    const SceneOrigin *origin = &world->script.origin;
    if (match->is_skipped || !origin->path) {
        return true;
    }
    bool ok = true;
    uint32_t added = 0, removed = 0;
    for (ThingKind kind = 0; kind < THING_KINDS; kind++) {
        for (uint32_t i = 0; i < match->saved_counts[kind]; i++) {
            const SavedThing *saved = &match->saved[kind][i];
            removed += !saved->is_kept && saved->id;
            ok = (saved->is_kept || !saved->id || remove_thing(world, kind, saved->id)) && ok;
        }
        for (uint32_t i = 0; i < origin->counts[kind]; i++) {
            added += match->changes[kind][i] == THING_NEW;
            ok = bind_thing(match, world, kind, i) && ok;
        }
    }
    if (added || removed) {
        log_warning("%s has changed since this save: %u of its things are added as they start, and %u are removed",
                    origin->path, added, removed);
    }
    return ok && (!match->scene ||
                  (world_load_changes(world, match->scene, match->changes) && script_catch_up(world, match->changes)));
}
