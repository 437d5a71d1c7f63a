// Applies characters' punches to NPCs.
#include "base/vector.h"
#include "sprite/random.h"
#include "world/npc/npc_system.h"

// A fist's collider passes over a short NPC, which would make it unhittable. So an NPC below SHORT, within REACH ahead
// and LEVEL of the same ground, is hit anyway.
static const float SHORT = 0.75F, REACH = 0.4F, LEVEL = 0.35F; // fractions of the striker's height
static const float KNOCK_BACK = 3.5F, KNOCK_UP = 2;            // m/s

// A linear search, since hits are rare.
WorldNpc *npc_with_actor(const NpcSystem *ai, keel_body body, keel_character character) {
    for (uint32_t i = 0; i < ai->npcs.count; i++) {
        WorldNpc *npc = slots_at(&ai->npcs, i);
        if (npc && npc->saved.body.id == body.id && npc->saved.character.id == character.id) {
            return npc;
        }
    }
    return NULL;
}

// False if the NPC has already taken this punch, or if the striker is an NPC: its punch only pushes, and its damage
// comes from its melee attack.
static bool take_punch(const NpcSystem *ai, WorldNpc *npc, const Character *striker) {
    uint32_t punch = splitmix((uint32_t)striker->id.id, striker->current.layers.strike_count);
    if (npc->saved.last_punch == punch || npc_with_actor(ai, (keel_body){0}, striker->id)) {
        return false;
    }
    npc->saved.last_punch = punch;
    npc_hurt(&npc->saved.agent, npc->type, npc->type->punch_damage);
    return true;
}

static bool is_short_and_in_reach(const SavedNpc *saved, const keel_character_state *striker, vec3s ahead) {
    vec3s offset = glms_vec3_sub(vec3_load(saved->position), vec3_from_keel(striker->position));
    float along = glms_vec3_dot(offset, ahead), aside = offset.x * ahead.z - offset.z * ahead.x;
    float reach = saved->half_width + REACH * striker->height;
    return 2 * saved->half_height < SHORT * striker->height && fabsf(offset.y) < LEVEL * striker->height && along > 0 &&
           along < reach + 0.1F * striker->height && fabsf(aside) < 0.7F * reach;
}

static bool punch_short_npcs(keel_world *world, const Character *striker) {
    keel_character_state state = character_state(striker);
    vec3s ahead = {{sinf(state.heading), 0, world->def.dimensions == 3 ? cosf(state.heading) : 0}};
    bool ok = true;
    for (uint32_t i = 0; ok && i < world->ai->npcs.count; i++) {
        WorldNpc *npc = slots_at(&world->ai->npcs, i);
        if (!npc || npc_is_dead(&npc->saved.agent) || !is_short_and_in_reach(&npc->saved, &state, ahead) ||
            !npc_has_actor(world, npc) || !take_punch(world->ai, npc, striker)) {
            continue;
        }
        const SavedNpc *saved = &npc->saved;
        keel_vec3 impulse = {saved->mass * KNOCK_BACK * ahead.x, saved->mass * KNOCK_UP,
                             saved->mass * KNOCK_BACK * ahead.z};
        ok = saved->body.id ? keel_body_apply_impulse(world, saved->body, impulse, NULL, (keel_vec3){0})
                            : keel_character_apply_impulse(world, saved->character, impulse);
    }
    return ok;
}

bool npcs_take_punches(keel_world *world) {
    uint32_t count;
    const keel_impulse *impulses = characters_impulses(world->characters, &count);
    for (const keel_impulse *punch = impulses; punch < impulses + count; punch++) {
        bool lands = punch->kind == KEEL_IMPULSE_STRIKE && glms_vec3_norm2(vec3_from_keel(punch->impulse)) > 0;
        WorldNpc *npc = lands ? npc_with_actor(world->ai, punch->body, punch->character) : NULL;
        const Character *striker = npc ? world_live_character(world, punch->source) : NULL;
        if (striker) {
            take_punch(world->ai, npc, striker);
        }
    }
    for (uint32_t i = 0; npc_plane(world) != NPC_TOP_DOWN && i < characters_end(world->characters); i++) {
        const Character *character = characters_at(world->characters, i);
        if (character->is_alive && character->current.layers.striking && !punch_short_npcs(world, character)) {
            return false;
        }
    }
    return true;
}
