// Pairs a save's things with a scene's, and finds what keeps the save from being restored.
#include "world/save/scene_match.h"

#include "base/hash.h"
#include "base/path.h"
#include "base/vector.h"
#include "platform/platform.h"
#include "world/save/paths.h"

bool scene_match_begin(SceneMatch *match, const SceneOrigin *origin) {
    bool ok = true;
    for (ThingKind kind = 0; kind < THING_KINDS; kind++) {
        match->ids[kind] = NEW(uint64_t, origin->counts[kind]);
        match->changes[kind] = NEW(ThingChange, origin->counts[kind]);
        ok = ok && match->ids[kind] && match->changes[kind];
    }
    return ok;
}

void scene_match_free(SceneMatch *match) {
    for (ThingKind kind = 0; kind < THING_KINDS; kind++) {
        free(match->saved[kind]);
        free(match->ids[kind]);
        free(match->changes[kind]);
    }
    free(match->moves.items);
    free(match->scripted);
    scene_free(match->scene);
}

// The matching of one kind of thing.
typedef struct Pairing {
    const SceneThing *things;
    const SavedThing *saved;
    uint32_t count, saved_count;
    uint32_t *partners; // for each of the scene's: its index in the save plus 1, or 0
    bool *is_taken;     // for each of the save's
    uint32_t paired_count;
} Pairing;

// From the surest to the least. The last is for things with no name, and only tells whether the scene is the same.
typedef enum PairBy { BY_DIGEST, BY_KEY, BY_FORM } PairBy;

// For a SceneThing or a SavedThing.
#define IDENTITY(thing, by)                                                                                            \
    ((by) == BY_DIGEST                 ? HASH_VALUE((thing)->key, (thing)->digest)                                     \
     : (by) == BY_KEY || (thing)->name ? (thing)->key                                                                  \
                                       : (thing)->start.form)

static uint64_t saved_identity(const Pairing *pairing, uint32_t index, PairBy by) {
    return IDENTITY(&pairing->saved[index], by);
}

// Things that are alike pair up in order.
static bool pair_up(Pairing *pairing, PairBy by) {
    HashIndex index = {0};
    if (pairing->paired_count == MIN(pairing->count, pairing->saved_count)) {
        return true;
    }
    bool ok = hash_index_reserve(&index, pairing->saved_count);
    for (uint32_t i = 0; ok && i < pairing->saved_count; i++) {
        hash_index_add(&index, saved_identity(pairing, i, by));
    }
    for (uint32_t i = 0; ok && i < pairing->count; i++) {
        uint64_t wanted = IDENTITY(&pairing->things[i], by);
        uint32_t item;
        while ((item = hash_index_first(&index, wanted)) && pairing->is_taken[item - 1]) {
            hash_index_drop_first(&index, wanted);
        }
        for (; item && !pairing->partners[i]; item = hash_index_next(&index, item)) {
            if (!pairing->is_taken[item - 1] && saved_identity(pairing, item - 1, by) == wanted) {
                pairing->is_taken[item - 1] = true;
                pairing->partners[i] = item;
                pairing->paired_count++;
            }
        }
    }
    free(index.slots);
    return ok;
}

typedef struct Likeness {
    uint64_t count, saved_count, paired_count, equal_count;
} Likeness;

static bool is_same_pose(const ThingStart *a, const ThingStart *b) {
    const keel_quat p = a->rotation, q = b->rotation;
    // A rotation is computed from angles, so its last bits may differ between machines.
    return glms_vec3_eqv(vec3_from_keel(a->position), vec3_from_keel(b->position)) &&
           fabsf(p.x - q.x) + fabsf(p.y - q.y) + fabsf(p.z - q.z) + fabsf(p.w - q.w) < 1e-5F;
}

// What the script has changed since the start does not depend on the start.
static ThingChange body_change(const SceneMatch *match, const ThingStart *then, const ThingStart *now,
                               ScriptedBody scripted) {
    if (then->type != scripted.type) {
        return THING_RETYPED;
    }
    bool is_reshaped = then->form != now->form || then->geometry != now->geometry;
    bool is_relayered = layer_map_apply(&match->layers, then->layers) != now->layers ||
                        layer_map_apply(&match->layers, then->collides_with) != now->collides_with;
    bool is_placed = now->type == KEEL_STATIC ? !is_same_pose(then, now) : then->motion != now->motion;
    return (is_reshaped && !(scripted.changed_keys & CHANGE_SHAPE) ? THING_RESHAPED : 0) |
           (is_relayered && !(scripted.changed_keys & CHANGE_LAYERS) ? THING_RELAYERED : 0) |
           (is_placed && now->type == scripted.type ? THING_PLACED : 0);
}

// A thing that the save has but the scene adds later is not kept, since it would be added twice.
static void take_partners(SceneMatch *match, ThingKind kind, const Pairing *pairing, uint64_t tick) {
    for (uint32_t i = 0; i < pairing->count; i++) {
        const SceneThing *thing = &pairing->things[i];
        SavedThing *saved = pairing->partners[i] ? &match->saved[kind][pairing->partners[i] - 1] : NULL;
        if (!scene_thing_is_due(thing, tick)) {
            continue;
        }
        if (!saved || !saved->was_added) {
            match->changes[kind][i] = THING_NEW;
        } else if (kind == THING_JOINT && saved->id && saved->digest != thing->digest) {
            match->changes[kind][i] = THING_NEW | THING_REJOINED;
        } else {
            saved->is_kept = true;
            match->ids[kind][i] = saved->id;
            match->changes[kind][i] = kind == THING_BODY
                                          ? body_change(match, &saved->start, &thing->start, match->scripted[i])
                                      : kind >= THING_PROP && saved->digest != thing->digest ? THING_RESET
                                                                                             : THING_KEPT;
        }
    }
}

static bool note_moves(SceneMatch *match, ThingKind kind, const Pairing *pairing) {
    bool ok = true;
    for (uint32_t i = 0; ok && i < pairing->count; i++) {
        const SceneThing *thing = &pairing->things[i];
        const SavedThing *saved = pairing->partners[i] ? &pairing->saved[pairing->partners[i] - 1] : NULL;
        bool is_ground = kind == THING_TILE_MAP || (kind == THING_BODY && thing->start.type == KEEL_STATIC);
        ok = !saved ||
             scene_moves_note(
                 match, (ThingMove){0, kind, i, saved->start.position, is_ground, .is_guess = saved->key != thing->key},
                 thing->start.position);
    }
    return ok;
}

static bool note_models(SavePaths *paths, const Pairing *pairing) {
    bool ok = true;
    for (uint32_t i = 0; ok && paths && i < pairing->count; i++) {
        const char *then = pairing->partners[i] ? pairing->saved[pairing->partners[i] - 1].model : NULL;
        ok = !then || !pairing->things[i].model || save_paths_offer(paths, then, pairing->things[i].model);
    }
    return ok;
}

static bool match_kind(SceneMatch *match, const keel_world *world, ThingKind kind, SavePaths *paths,
                       Likeness *likeness) {
    const SceneOrigin *origin = &world->script.origin;
    uint32_t count = origin->counts[kind], saved_count = match->saved_counts[kind];
    Pairing pairing = {origin->things[kind], match->saved[kind],     count, saved_count,
                       NEW(uint32_t, count), NEW(bool, saved_count), 0};
    bool ok = pairing.partners && pairing.is_taken && pair_up(&pairing, BY_DIGEST);
    likeness->equal_count += pairing.paired_count;
    ok = ok && pair_up(&pairing, BY_KEY);
    likeness->paired_count += pairing.paired_count;
    likeness->count += count, likeness->saved_count += saved_count;
    if (ok) {
        take_partners(match, kind, &pairing, world->tick_count);
    }
    ok = ok && (kind >= THING_PROP ||
                (pair_up(&pairing, BY_FORM) && note_moves(match, kind, &pairing) && note_models(paths, &pairing)));
    free(pairing.partners);
    free(pairing.is_taken);
    return ok;
}

static bool is_old_file_gone(const SceneMatch *match, const SceneOrigin *origin, const SavePaths *paths) {
    char *beside = path_beside(origin->absolute_path, match->saved_name);
    bool is_gone =
        beside && !platform_is_file(beside) && !(paths && paths->saved_base && platform_is_file(paths->saved_base));
    free(beside);
    return is_gone;
}

static bool same_scene_check(const SceneMatch *match, const keel_world *world, const SavePaths *paths, Likeness found) {
    const SceneOrigin *origin = &world->script.origin;
    unsigned long long total = found.saved_count, shared = found.paired_count, equal = found.equal_count;
    if (world->def.dimensions != origin->dimensions) {
        return FAIL("it is a save of another scene, in %u dimensions, and %s has %u", world->def.dimensions,
                    origin->path, origin->dimensions);
    }
    if (equal == MAX(found.count, total)) {
        return true;
    }
    if (strcmp(match->saved_name, path_name(origin->path)) == 0) {
        return 2 * shared > MIN(found.count, total) ||
               FAIL("%s has changed too much since this save, or is another scene of the same name: it has only %llu "
                    "of the save's %llu things",
                    origin->path, shared, total);
    }
    // Two levels of a game share many names, so only things that are unchanged speak for a file of another name.
    return (2 * equal > MAX(found.count, total) && (equal == total || is_old_file_gone(match, origin, paths))) ||
           FAIL("it is a save of another scene, %s, and not of %s, which has %llu things: %llu of the save's %llu are "
                "there unchanged",
                match->saved_name, origin->path, (unsigned long long)found.count, equal, total);
}

static bool needs_scene(const SceneMatch *match, const SceneOrigin *origin) {
    bool has_changes = match->moves.count > 0;
    for (ThingKind kind = 0; kind < THING_KINDS; kind++) {
        for (uint32_t i = 0; i < origin->counts[kind]; i++) {
            has_changes |= match->changes[kind][i] != THING_KEPT;
        }
    }
    return has_changes;
}

bool scene_match_things(SceneMatch *match, const keel_world *world, SavePaths *paths) {
    Likeness found = {0};
    scene_layers_match(match, &world->script.origin);
    match->scripted = script_bodies_now(world);
    bool ok = match->scripted && scene_match_begin(match, &world->script.origin);
    for (ThingKind kind = 0; ok && kind < THING_KINDS; kind++) {
        ok = match_kind(match, world, kind, paths, kind < THING_PROP ? &found : &(Likeness){0});
    }
    // A checkpoint, which has no paths, is of this very scene.
    match->has_edits = ok && paths &&
                       (needs_scene(match, &world->script.origin) || scene_layers_differ(match) ||
                        found.paired_count < found.saved_count);
    found.paired_count += scene_moves_finish(match);
    return ok && same_scene_check(match, world, paths, found);
}

bool scene_match_refuse(ThingKind kind, uint32_t index, const char *name, const char *cause) {
    char *label = scene_thing_label(kind, index, name);
    error_set("\"%s\" cannot be matched: %s", label ? label : "", cause);
    free(label);
    return false;
}

// A level may give a player to a scene that has none, so then the save's stays.
static bool match_player(SceneMatch *match, const keel_world *world) {
    for (uint32_t i = 0; i < match->saved_counts[THING_CHARACTER]; i++) {
        SavedThing *saved = &match->saved[THING_CHARACTER][i];
        bool is_player = saved->id && saved->id == world->player.id;
        if (is_player && !saved->is_kept && world->script.origin.has_player) {
            return scene_match_refuse(THING_CHARACTER, i, saved->name,
                                      "it is the save's player, and the scene now has another");
        }
        saved->is_kept |= is_player;
    }
    return true;
}

// The world has not kept the scene's definitions, which in a large one would take more memory than its bodies.
static bool read_scene_again(SceneMatch *match, const keel_world *world) {
    const SceneOrigin *origin = &world->script.origin;
    SceneOrigin now = {0};
    log_set_muted(true);
    match->scene = scene_load(origin->absolute_path);
    log_set_muted(false);
    bool ok = match->scene && scene_origin_describe(&now, match->scene, world->def.tick_rate) &&
              (memcmp(origin->layer_keys, now.layer_keys, sizeof now.layer_keys) == 0 ||
               FAIL("%s: its layers have changed since the world was loaded", origin->path));
    for (ThingKind kind = 0; ok && kind < THING_KINDS; kind++) {
        for (uint32_t i = 0; ok && i < MAX(origin->counts[kind], now.counts[kind]); i++) {
            const SceneThing *thing = i < origin->counts[kind] ? &origin->things[kind][i] : NULL;
            // A level may add a player that its file lacks.
            bool is_same = thing && (i < now.counts[kind] ? thing->key == now.things[kind][i].key
                                                          : kind == THING_CHARACTER && !match->changes[kind][i]);
            ok = is_same ||
                 scene_match_refuse(kind, i, thing ? thing->name : NULL, "the scene's file no longer has it there");
        }
    }
    scene_origin_free(&now);
    return ok;
}

// Once the program has changed a body's type, its shape and place are the player's progress.
static void keep_progress(SceneMatch *match, keel_world *world) {
    for (uint32_t i = 0; i < world->script.origin.counts[THING_BODY]; i++) {
        keel_body body = {match->ids[THING_BODY][i]};
        ThingChange *change = &match->changes[THING_BODY][i];
        if (*change & (THING_RESHAPED | THING_PLACED) && keel_body_exists(world, body) &&
            physics_body_type(world->physics, (uint32_t)body.id) != match->scripted[i].type) {
            *change &= THING_RELAYERED;
        }
    }
}

bool scene_match_finish(SceneMatch *match, keel_world *world) {
    const SceneOrigin *origin = &world->script.origin;
    if (match->is_skipped || !origin->path) {
        return true;
    }
    if (!match->saved_name) {
        return scene_match_begin(match, origin) && scene_match_guess(match, world) &&
               (!needs_scene(match, origin) || read_scene_again(match, world));
    }
    keep_progress(match, world);
    return match_player(match, world) && (!needs_scene(match, origin) || read_scene_again(match, world));
}
