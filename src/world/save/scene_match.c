// Pairs a save's things with a scene's, and finds what keeps the save from being restored.
#include "world/save/scene_match.h"

#include "base/hash.h"
#include "base/path.h"
#include "base/vector.h"

// How far a body may be from where the scene puts it, for a new joint's anchor to hold: m, and a quaternion's distance.
static const float anchor_slack = 0.01F, turn_slack = 0.005F;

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

static uint64_t identity(uint64_t key, uint64_t digest, bool is_exact) {
    return is_exact ? HASH_VALUE(key, digest) : key;
}

// Things that are alike pair up in order.
static bool pair_up(Pairing *pairing, bool is_exact) {
    HashIndex index = {0};
    if (pairing->paired_count == MIN(pairing->count, pairing->saved_count)) {
        return true;
    }
    bool ok = hash_index_reserve(&index, pairing->saved_count);
    for (uint32_t i = 0; ok && i < pairing->saved_count; i++) {
        hash_index_add(&index, identity(pairing->saved[i].key, pairing->saved[i].digest, is_exact));
    }
    for (uint32_t i = 0; ok && i < pairing->count; i++) {
        uint64_t wanted = identity(pairing->things[i].key, pairing->things[i].digest, is_exact);
        uint32_t item;
        while ((item = hash_index_first(&index, wanted)) && pairing->is_taken[item - 1]) {
            hash_index_drop_first(&index, wanted);
        }
        for (; item && !pairing->partners[i]; item = hash_index_next(&index, item)) {
            const SavedThing *saved = &pairing->saved[item - 1];
            if (!pairing->is_taken[item - 1] && identity(saved->key, saved->digest, is_exact) == wanted) {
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

// A thing that the save has but the scene adds later is not kept, since it would be added twice.
static void take_partners(SceneMatch *match, ThingKind kind, const Pairing *pairing, uint64_t tick) {
    for (uint32_t i = 0; i < pairing->count; i++) {
        const SceneThing *thing = &pairing->things[i];
        SavedThing *saved = pairing->partners[i] ? &match->saved[kind][pairing->partners[i] - 1] : NULL;
        bool is_due = scene_thing_is_due(thing, tick);
        if (saved && saved->was_added && is_due) {
            saved->is_kept = true;
            match->ids[kind][i] = saved->id;
            match->changes[kind][i] =
                kind == THING_BODY && saved->digest != thing->digest ? THING_RESHAPED : THING_KEPT;
        } else if (is_due) {
            match->changes[kind][i] = THING_NEW;
        }
    }
}

static bool match_kind(SceneMatch *match, const keel_world *world, ThingKind kind, Likeness *likeness) {
    const SceneOrigin *origin = &world->script.origin;
    uint32_t count = origin->counts[kind], saved_count = match->saved_counts[kind];
    Pairing pairing = {origin->things[kind], match->saved[kind],     count, saved_count,
                       NEW(uint32_t, count), NEW(bool, saved_count), 0};
    bool ok = pairing.partners && pairing.is_taken && pair_up(&pairing, true);
    likeness->equal_count += pairing.paired_count;
    ok = ok && pair_up(&pairing, false);
    likeness->paired_count += pairing.paired_count;
    likeness->count += count, likeness->saved_count += saved_count;
    if (ok) {
        take_partners(match, kind, &pairing, world->tick_count);
    }
    free(pairing.partners);
    free(pairing.is_taken);
    return ok;
}

bool scene_match_things(SceneMatch *match, const keel_world *world) {
    const SceneOrigin *origin = &world->script.origin;
    Likeness found = {0};
    bool ok = scene_match_begin(match, origin);
    for (ThingKind kind = 0; ok && kind < THING_KINDS; kind++) {
        ok = match_kind(match, world, kind, &found);
    }
    // Two levels of a game share many names, so a file of another name must have exactly the same things.
    bool is_copy = found.equal_count == MAX(found.count, found.saved_count);
    bool is_edit = strcmp(match->saved_name, path_name(origin->path)) == 0 &&
                   2 * found.paired_count > MIN(found.count, found.saved_count);
    return ok && (((is_copy || is_edit) && world->def.dimensions == origin->dimensions) ||
                  FAIL("it is a save of another scene, %s, and not of %s: they share %llu of its %llu things",
                       match->saved_name, origin->path, (unsigned long long)found.paired_count,
                       (unsigned long long)found.saved_count));
}

static bool refuse(ThingKind kind, uint32_t index, const char *name, const char *cause) {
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
            return refuse(THING_CHARACTER, i, saved->name, "it is the save's player, and the scene now has another");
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
    bool ok = match->scene && scene_origin_describe(&now, match->scene, world->def.tick_rate);
    for (ThingKind kind = 0; ok && kind < THING_KINDS; kind++) {
        for (uint32_t i = 0; ok && i < MAX(origin->counts[kind], now.counts[kind]); i++) {
            const SceneThing *thing = i < origin->counts[kind] ? &origin->things[kind][i] : NULL;
            // A level may add a player that its file lacks.
            bool is_same = thing && (i < now.counts[kind] ? thing->key == now.things[kind][i].key
                                                          : kind == THING_CHARACTER && !match->changes[kind][i]);
            ok = is_same || refuse(kind, i, thing ? thing->name : NULL, "the scene's file no longer has it there");
        }
    }
    scene_origin_free(&now);
    return ok;
}

static bool is_where_it_starts(const SceneMatch *match, keel_world *world, uint32_t body) {
    keel_body_state state = KEEL_BODY_STATE;
    if (body == SCENE_NO_BODY || match->scene->bodies[body].type == KEEL_STATIC ||
        !keel_body_get(world, (keel_body){match->ids[THING_BODY][body]}, &state)) {
        return true;
    }
    const keel_body_def *def = &match->scene->bodies[body];
    const keel_quat a = state.rotation, b = def->rotation;
    float cosine = fabsf(a.x * b.x + a.y * b.y + a.z * b.z + a.w * b.w) / glm_vec4_norm((vec4){b.x, b.y, b.z, b.w});
    return glms_vec3_distance(vec3_from_keel(state.position), vec3_from_keel(def->position)) <= anchor_slack &&
           2 * (1 - cosine) <= turn_slack * turn_slack;
}

static bool new_joints_check(const SceneMatch *match, keel_world *world) {
    for (uint32_t i = 0; i < match->scene->joint_count; i++) {
        const SceneJoint *joint = &match->scene->joints[i];
        if (match->changes[THING_JOINT][i] == THING_NEW && !joint->def.has_frames &&
            !(is_where_it_starts(match, world, joint->bodies[0]) &&
              is_where_it_starts(match, world, joint->bodies[1]))) {
            return refuse(THING_JOINT, i, joint->def.name,
                          "the joint is new, and a body of it has moved from its anchor");
        }
    }
    return true;
}

bool scene_match_finish(SceneMatch *match, keel_world *world) {
    const SceneOrigin *origin = &world->script.origin;
    if (match->is_skipped || !origin->path) {
        return true;
    }
    if (!match->saved_name) {
        return scene_match_begin(match, origin) && scene_match_guess(match, world);
    }
    bool has_changes = false;
    for (ThingKind kind = 0; kind < THING_KINDS; kind++) {
        for (uint32_t i = 0; i < origin->counts[kind]; i++) {
            has_changes |= match->changes[kind][i] != THING_KEPT;
        }
    }
    return match_player(match, world) &&
           (!has_changes || (read_scene_again(match, world) && new_joints_check(match, world)));
}
