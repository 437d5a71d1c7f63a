// Carries a scene's edits into a world that was restored from an older save of it.
#include "base/vector.h"
#include "world/npc/npc_system.h"
#include "world/save/scene_match.h"
#include "world/scenery/scenery.h"
#include "world/script_runner.h"

// How far a body may be from where the scene puts it, for a new joint's anchor to hold: m, and a quaternion's distance.
static const float anchor_slack = 0.01F, turn_slack = 0.005F;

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
    case THING_PROP:
    case THING_LIGHT:
    case THING_VIEW:
        return scenery_remove_thing(world, kind, id);
    case THING_EMITTER:
        return !keel_emitter_exists(world, (keel_emitter){id}) || keel_emitter_remove(world, (keel_emitter){id});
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

// Where a body had got to, while it stands at its start.
typedef struct Parked {
    keel_body body;
    keel_vec3 position;
    keel_quat rotation;
} Parked;

static bool is_at(const keel_body_state *state, const keel_body_def *def) {
    const keel_quat a = state->rotation, b = def->rotation;
    float cosine = fabsf(a.x * b.x + a.y * b.y + a.z * b.z + a.w * b.w) / glm_vec4_norm((vec4){b.x, b.y, b.z, b.w});
    return glms_vec3_distance(vec3_from_keel(state->position), vec3_from_keel(def->position)) <= anchor_slack &&
           2 * (1 - cosine) <= turn_slack * turn_slack;
}

// A joint takes its frames from its bodies' poses. Bodies that were joined before go to their starts while it is added,
// but others might be far apart.
static bool prepare_joint(const SceneMatch *match, keel_world *world, uint32_t index, bool is_rejoined,
                          Parked *parked) {
    const SceneJoint *joint = &match->scene->joints[index];
    if (match->changes[THING_JOINT][index] != (is_rejoined ? THING_NEW | THING_REJOINED : THING_NEW) ||
        joint->def.has_frames) {
        return true;
    }
    for (const uint32_t *end = joint->bodies; end < joint->bodies + 2; end++) {
        keel_body body = {*end == SCENE_NO_BODY ? 0 : match->ids[THING_BODY][*end]};
        keel_body_state state = KEEL_BODY_STATE;
        if (!body.id || parked[*end].body.id || match->changes[THING_BODY][*end] & (THING_PLACED | THING_RETYPED) ||
            !keel_body_get(world, body, &state)) {
            continue;
        }
        const keel_body_def *def = &match->scene->bodies[*end];
        if (is_rejoined) {
            parked[*end] = (Parked){body, state.position, state.rotation};
            if (!keel_body_set_pose(world, body, def->position, def->rotation)) {
                return false;
            }
        } else if (def->type != KEEL_STATIC && !is_at(&state, def)) {
            return scene_match_refuse(THING_JOINT, index, joint->def.name,
                                      "the joint is new, and a body of it has moved from its anchor");
        }
    }
    return true;
}

static bool load_changes(SceneMatch *match, keel_world *world) {
    Parked *parked = NEW(Parked, match->scene->body_count);
    bool ok = parked && scene_moves_apply(match, world);
    for (int is_rejoined = 0; is_rejoined < 2; is_rejoined++) {
        for (uint32_t i = 0; ok && i < match->scene->joint_count; i++) {
            ok = prepare_joint(match, world, i, is_rejoined, parked);
        }
    }
    ok = ok && world_load_changes(world, match->scene, match->changes) && script_catch_up(world, match->changes);
    for (uint32_t i = 0; ok && i < match->scene->body_count; i++) {
        ok = !parked[i].body.id || keel_body_set_pose(world, parked[i].body, parked[i].position, parked[i].rotation);
    }
    free(parked);
    return ok && world_apply_edits(world);
}

static bool apply(SceneMatch *match, keel_world *world) {
    const SceneOrigin *origin = &world->script.origin;
    bool ok = !match->saved_name || scene_layers_apply(match, world);
    uint32_t added = 0, removed = 0;
    for (ThingKind kind = 0; kind < THING_KINDS; kind++) {
        for (uint32_t i = 0; i < match->saved_counts[kind]; i++) {
            const SavedThing *saved = &match->saved[kind][i];
            removed += !saved->is_kept && saved->id;
            ok = (saved->is_kept || !saved->id || remove_thing(world, kind, saved->id)) && ok;
        }
        for (uint32_t i = 0; i < origin->counts[kind]; i++) {
            added += match->changes[kind][i] & THING_NEW;
            ok = bind_thing(match, world, kind, i) && ok;
        }
    }
    ok = ok && (!match->scene || load_changes(match, world));
    if (ok && (added || removed)) {
        log_warning("%s has changed since this save: %u of its things are added as they start, and %u are removed",
                    origin->path, added, removed);
    }
    return ok;
}

// The world shares its script with the one that it replaces. `ids` has one for each thing, kind by kind.
static void copy_script_ids(Script *script, uint64_t *ids, bool is_putting_back) {
    for (ThingKind kind = 0; kind < THING_KINDS; kind++) {
        for (uint32_t i = 0; i < script->origin.counts[kind]; i++, ids++) {
            uint64_t *own =
                kind == THING_BODY ? &script->scene_bodies.items[i].body.id : &script->origin.things[kind][i].id;
            *(is_putting_back ? own : ids) = is_putting_back ? *ids : *own;
        }
    }
}

bool scene_match_apply(SceneMatch *match, keel_world *world) {
    if (match->is_skipped || !world->script.origin.path) {
        return true;
    }
    size_t count = 0;
    for (ThingKind kind = 0; kind < THING_KINDS; kind++) {
        count += world->script.origin.counts[kind];
    }
    uint64_t *ids = NEW(uint64_t, count);
    if (!ids) {
        return false;
    }
    copy_script_ids(&world->script, ids, false);
    bool ok = apply(match, world);
    if (!ok) {
        copy_script_ids(&world->script, ids, true);
    }
    free(ids);
    return ok;
}
