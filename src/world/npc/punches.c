// Characters' punches, as NPCs feel them.
#include "base/vector.h"
#include "sprite/random.h"
#include "world/sprite/sprites_internal.h"

// A fist passes over anything short, and a game would be unplayable if that were a miss.
static const float SHORT = 0.75F, REACH = 0.4F, LEVEL = 0.35F; // in the striker's heights
static const float SHOVE = 3.5F, LIFT = 2;                     // m/s

// Blows are rare enough for a search.
WorldNpc *npc_with_form(const Sprites *sprites, keel_body body, keel_character character) {
    for (uint32_t i = 0; i < sprites->npcs.count; i++) {
        WorldNpc *npc = slots_at(&sprites->npcs, i);
        if (npc && npc->saved.body.id == body.id && npc->saved.character.id == character.id) {
            return npc;
        }
    }
    return NULL;
}

// Once a blow. A skeletal NPC's own punch only shoves: its damage comes from its attack.
static bool take_punch(const Sprites *sprites, WorldNpc *npc, const Character *striker) {
    uint32_t blow = splitmix((uint32_t)striker->id.id, layers_strike_count(&striker->mind.layers));
    if (npc->saved.last_blow == blow || npc_with_form(sprites, (keel_body){0}, striker->id)) {
        return false;
    }
    npc->saved.last_blow = blow;
    npc_hurt(&npc->saved.mind, npc->type, npc->type->punch_damage);
    return true;
}

static bool is_under_fist(const SavedNpc *saved, const keel_character_state *striker, vec3s ahead) {
    vec3s offset = glms_vec3_sub(vec3_load(saved->position), vec3_from_keel(striker->position));
    float along = glms_vec3_dot(offset, ahead), aside = offset.x * ahead.z - offset.z * ahead.x;
    float reach = saved->half_size[0] + REACH * striker->height;
    return 2 * saved->half_size[1] < SHORT * striker->height && fabsf(offset.y) < LEVEL * striker->height &&
           along > 0 && along < reach + 0.1F * striker->height && fabsf(aside) < 0.7F * reach;
}

static bool punch_low(keel_world *world, const Character *striker) {
    keel_character_state state = character_state(striker);
    vec3s ahead = {{sinf(state.heading), 0, world->def.dimensions == 3 ? cosf(state.heading) : 0}};
    bool ok = true;
    for (uint32_t i = 0; ok && i < world->sprites->npcs.count; i++) {
        WorldNpc *npc = slots_at(&world->sprites->npcs, i);
        if (!npc || npc_is_dead(&npc->saved.mind) || !is_under_fist(&npc->saved, &state, ahead) ||
            !npc_has_form(world, npc) || !take_punch(world->sprites, npc, striker)) {
            continue;
        }
        const SavedNpc *saved = &npc->saved;
        keel_vec3 impulse = {saved->mass * SHOVE * ahead.x, saved->mass * LIFT, saved->mass * SHOVE * ahead.z};
        ok = saved->body.id ? keel_body_apply_impulse(world, saved->body, impulse, NULL, (keel_vec3){0})
                            : keel_character_apply_impulse(world, saved->character, impulse);
    }
    return ok;
}

bool npcs_take_punches(keel_world *world) {
    uint32_t count;
    const keel_impulse *impulses = characters_impulses(world->characters, &count);
    for (const keel_impulse *blow = impulses; blow < impulses + count; blow++) {
        bool lands = blow->kind == KEEL_IMPULSE_STRIKE && glms_vec3_norm2(vec3_from_keel(blow->impulse)) > 0;
        WorldNpc *npc = lands ? npc_with_form(world->sprites, blow->body, blow->character) : NULL;
        const Character *striker = npc ? world_live_member(world, blow->source) : NULL;
        if (striker) {
            take_punch(world->sprites, npc, striker);
        }
    }
    for (uint32_t place = 0; npc_plane(world) != NPC_TOP_DOWN && place < characters_end(world->characters); place++) {
        const Character *member = characters_at(world->characters, place);
        if (member->is_alive && layers_striking(&member->mind.layers) && !punch_low(world, member)) {
            return false;
        }
    }
    return true;
}
