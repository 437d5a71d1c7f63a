// The AI system's tick. Before physics it applies punches, steps each agent and steers its actor; afterwards it senses.
#include "base/vector.h"
#include "world/npc/npc_system.h"

#include <string.h>

static const float KNOCK_LIFT = 0.4F; // m/s upwards, for each m/s of knock-back

// The character that an NPC chases, flees or attacks.
typedef struct Target {
    Character *character; // NULL for nobody
    float feet[3], head[3];
} Target;

static Target find_target(const keel_world *world, keel_character character) {
    Target target = {world_live_character(world, character), {0}, {0}};
    if (target.character) {
        keel_character_state state = character_state(target.character);
        vec3s feet = vec3_from_keel(state.position);
        vec3_store(target.feet, feet);
        vec3_store(target.head, glms_vec3_muladds(vec3_from_keel(state.up), 0.9F * state.height, feet));
    }
    return target;
}

static bool apply_hit(keel_world *world, const WorldNpc *npc, const Target *target, float damage) {
    keel_character id = target->character->id;
    WorldNpc *victim = npc_with_actor(world->ai, (keel_body){0}, id);
    if (victim) {
        npc_hurt(&victim->saved.agent, victim->type, damage);
    }
    character_flinch(characters_find(world->characters, id));
    keel_vec3 facing = npc_describe(npc, npc_plane(world)).facing;
    float push = npc->type->melee.knock_back * target->character->controller.mass;
    keel_vec3 impulse = {push * facing.x, push * (facing.y + KNOCK_LIFT), push * facing.z};
    return (push == 0 || keel_character_apply_impulse(world, id, impulse)) &&
           ARRAY_PUSH(world->ai->events, (keel_npc_event){sizeof(keel_npc_event), damage, {npc->slot.id}, "hit", id});
}

static bool report_events(NpcSystem *ai, const WorldNpc *npc, uint32_t events) {
    for (uint32_t event = 0; event < npc->type->event_count && events >> event; event++) {
        keel_npc_event raised = {sizeof raised, .npc = {npc->slot.id}, .name = npc->type->events[event].name};
        if (events & NPC_EVENT(event) && !ARRAY_PUSH(ai->events, raised)) {
            return false;
        }
    }
    return true;
}

static bool decide_one(keel_world *world, WorldNpc *npc, const Target *target, NpcPlane plane) {
    SavedNpc *saved = &npc->saved;
    float seconds = 1 / world->def.tick_rate;
    NpcPerception perception = {plane,
                                .contact_distance =
                                    saved->half_width + (target->character ? target->character->controller.radius : 0),
                                .has_target = target->character && target->character->id.id != saved->character.id,
                                .is_blocked = saved->is_blocked,
                                .is_at_ledge = saved->is_at_ledge,
                                .is_grounded = saved->is_grounded};
    memcpy(perception.position, saved->position, sizeof perception.position);
    memcpy(perception.target, target->feet, sizeof perception.target);
    NpcIntent intent;
    npc_step(&saved->agent, npc->type, &perception, seconds, &intent);
    saved->dead_time += npc_animator_death_finished(&saved->agent.animator, npc->type) ? seconds : 0;
    uint32_t task = saved->agent.task;
    bool looks_at_target = perception.has_target && task != SPRITE_NONE && npc->type->tasks[task].settings.range > 0 &&
                           !npc_is_dead(&saved->agent);
    return report_events(world->ai, npc, intent.events) &&
           (intent.damage == 0 || !target->character || apply_hit(world, npc, target, intent.damage)) &&
           npc_steer(world, npc, &intent, looks_at_target ? target->head : NULL);
}

bool npcs_decide(keel_world *world) {
    NpcSystem *ai = world->ai;
    if (ai->npcs.count == 0 || ai->decided_tick == world->tick_count + 1) {
        return true;
    }
    stage_mark(world->timer, "decide");
    ai->decided_tick = world->tick_count + 1;
    ai->events.count = 0;
    Target player = find_target(world, world->player);
    NpcPlane plane = npc_plane(world);
    // Reserve an event for each NPC, so that a steady tick allocates nothing.
    bool ok = ARRAY_RESERVE(ai->events, ai->npcs.count) && npcs_take_punches(world);
    uint64_t revision = physics_view(world->physics).shape_revision;
    bool may_lack_actor = ai->shape_revision != revision;
    ai->shape_revision = revision;
    for (uint32_t i = 0; ok && i < ai->npcs.count; i++) {
        WorldNpc *npc = slots_at(&ai->npcs, i);
        slots_prefetch_after(&ai->npcs, i);
        if (npc && ((may_lack_actor && !npc_has_actor(world, npc)) || npc->saved.dead_time > npc->type->corpse_time)) {
            ok = npc_remove(world, npc);
        } else if (npc) {
            Target target = npc->saved.target.id ? find_target(world, npc->saved.target) : player;
            ok = decide_one(world, npc, &target, plane);
        }
    }
    stage_mark(world->timer, "npcs");
    return ok;
}

bool npcs_conclude(keel_world *world) {
    const Slots *npcs = &world->ai->npcs;
    if (npcs->count == 0) {
        return true;
    }
    stage_mark(world->timer, "read_back");
    bool ok = true;
    for (uint32_t i = 0; ok && i < npcs->count; i++) {
        WorldNpc *npc = slots_at(npcs, i);
        slots_prefetch_after(npcs, i);
        ok = !npc || npc_sense(world, npc);
    }
    stage_mark(world->timer, "npcs");
    return ok;
}
