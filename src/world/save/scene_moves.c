// Decides which of a save's things follow a scene that now starts them somewhere else.
#include "base/hash.h"
#include "base/vector.h"
#include "world/npc/npc_system.h"
#include "world/save/scene_match.h"

// In m: how far an edit may nudge a thing with no name, and how far a thing may drift while it is left alone.
static const float nudge = 0.5F, drift = 0.05F;

static vec3s offset_between(keel_vec3 from, keel_vec3 to) {
    return glms_vec3_sub(vec3_from_keel(to), vec3_from_keel(from));
}

bool scene_moves_note(SceneMatch *match, ThingMove move, keel_vec3 to) {
    vec3s offset = offset_between(move.from, to);
    const int64_t rounded[] = {llroundf(1000 * offset.x), llroundf(1000 * offset.y), llroundf(1000 * offset.z)};
    move.offset = HASH_VALUE(HASH_START, rounded);
    move.is_slight = glms_vec3_norm(offset) <= nudge;
    return (!move.is_guess && !rounded[0] && !rounded[1] && !rounded[2]) || ARRAY_PUSH(match->moves, move);
}

static int compare_moves(const void *left, const void *right) {
    const ThingMove *a = left, *b = right;
    if (a->offset != b->offset) {
        return a->offset < b->offset ? -1 : 1;
    }
    return a->kind != b->kind ? (int)a->kind - (int)b->kind : (a->index > b->index) - (a->index < b->index);
}

static uint32_t end_of_group(const SceneMatch *match, uint32_t first) {
    uint32_t end = first + 1;
    while (end < match->moves.count && match->moves.items[end].offset == match->moves.items[first].offset) {
        end++;
    }
    return end;
}

// A guess is likely if the thing was only nudged, or is in the largest group that moved together.
uint32_t scene_moves_finish(SceneMatch *match) {
    if (match->moves.count > 1) {
        qsort(match->moves.items, match->moves.count, sizeof(ThingMove), compare_moves);
    }
    uint32_t nudged = 0, shifted = 0;
    for (uint32_t first = 0, end; first < match->moves.count; first = end) {
        uint32_t far = 0;
        end = end_of_group(match, first);
        for (const ThingMove *move = match->moves.items + first; move < match->moves.items + end; move++) {
            nudged += move->is_guess && move->is_slight;
            far += move->is_guess && !move->is_slight;
        }
        shifted = end - first > 1 ? MAX(shifted, far) : shifted;
    }
    return nudged + shifted;
}

// What can fall has not been moved if it has only settled.
static bool is_unmoved(const keel_world *world, const ThingMove *move, keel_vec3 position, bool can_fall) {
    vec3s way = offset_between(move->from, position), down = glms_vec3_normalize(vec3_from_keel(world->def.gravity));
    float fall = can_fall ? MAX(glms_vec3_dot(way, down), -drift) : 0;
    return glms_vec3_distance(way, glms_vec3_scale(down, fall)) <= drift;
}

static keel_vec3 shifted(const keel_world *world, const ThingMove *move, keel_vec3 position) {
    vec3s offset = offset_between(move->from, world->script.origin.things[move->kind][move->index].start.position);
    return keel_vec3_load(glms_vec3_add(vec3_from_keel(position), offset).raw);
}

static bool move_body(SceneMatch *match, keel_world *world, const ThingMove *move, bool is_with_ground) {
    keel_body body = {match->ids[THING_BODY][move->index]};
    ThingChange *change = &match->changes[THING_BODY][move->index];
    keel_body_state state = KEEL_BODY_STATE;
    if (*change & (THING_PLACED | THING_RETYPED) || !keel_body_exists(world, body)) {
        return true;
    }
    if (!keel_body_get(world, body, &state)) {
        return false;
    }
    if (is_with_ground) {
        return keel_body_set_pose(world, body, shifted(world, move, state.position), state.rotation);
    }
    bool can_fall = physics_body_type(world->physics, (uint32_t)body.id) == KEEL_DYNAMIC;
    *change |= is_unmoved(world, move, state.position, can_fall) ? THING_PLACED : 0;
    return true;
}

// For a character, or for an NPC, which may have a body instead.
static bool move_actor(const SceneMatch *match, keel_world *world, const ThingMove *move, bool is_with_ground) {
    uint64_t id = match->ids[move->kind][move->index];
    WorldNpc *npc = move->kind == THING_NPC ? slots_find(&world->ai->npcs, id) : NULL;
    keel_character character = npc ? npc->saved.character : (keel_character){move->kind == THING_NPC ? 0 : id};
    keel_character_state state = KEEL_CHARACTER_STATE;
    keel_body_state body = KEEL_BODY_STATE;
    bool has_character = keel_character_get(world, character, &state);
    if (!has_character && !(npc && keel_body_get(world, npc->saved.body, &body))) {
        return true;
    }
    keel_vec3 feet = has_character ? state.position : keel_vec3_load(npc->saved.position);
    if (!is_with_ground && !is_unmoved(world, move, feet, true)) {
        return true;
    }
    keel_vec3 to = shifted(world, move, is_with_ground ? feet : move->from);
    if (npc) {
        vec3_store(npc->saved.position, vec3_from_keel(to));
        vec3_store(npc->saved.agent.home, vec3_from_keel(shifted(world, move, keel_vec3_load(npc->saved.agent.home))));
    }
    vec3s centre = glms_vec3_add(vec3_from_keel(body.position), offset_between(feet, to));
    return has_character ? keel_character_teleport(world, character, to, state.heading)
                         : keel_body_set_pose(world, npc->saved.body, keel_vec3_load(centre.raw), body.rotation);
}

bool scene_moves_apply(SceneMatch *match, keel_world *world) {
    bool ok = true;
    for (uint32_t first = 0, end; ok && first < match->moves.count; first = end) {
        bool is_with_ground = false;
        end = end_of_group(match, first);
        for (uint32_t i = first; i < end; i++) {
            is_with_ground |= match->moves.items[i].is_ground;
        }
        for (const ThingMove *move = match->moves.items + first; ok && move < match->moves.items + end; move++) {
            if (move->kind == THING_BODY) {
                ok = move->is_guess || move_body(match, world, move, is_with_ground);
            } else if (move->kind == THING_CHARACTER || move->kind == THING_NPC) {
                ok = move->is_guess || move_actor(match, world, move, is_with_ground);
            }
        }
    }
    return ok;
}
