// NPCs' part of a tick: blows land, minds step, and what they want goes to their bodies and movers.
#include "base/vector.h"
#include "world/sprite/sprites_internal.h"

#include <string.h>

static const float KNOCK_LIFT = 0.4F; // upwards, for each m/s backwards

// Whom an NPC is after.
typedef struct Quarry {
    Character *member; // NULL for nobody
    float feet[3], head[3];
} Quarry;

static Quarry quarry_of(const keel_world *world, keel_character character) {
    Quarry quarry = {world_live_member(world, character), {0}, {0}};
    if (quarry.member) {
        keel_character_state state = character_state(quarry.member);
        vec3s feet = vec3_from_keel(state.position);
        vec3_store(quarry.feet, feet);
        vec3_store(quarry.head, glms_vec3_muladds(vec3_from_keel(state.up), 0.9F * state.height, feet));
    }
    return quarry;
}

static bool land_blow(keel_world *world, const WorldNpc *npc, const Quarry *quarry, float damage) {
    keel_character target = quarry->member->id;
    WorldNpc *victim = npc_with_form(world->sprites, (keel_body){0}, target);
    if (victim) {
        npc_hurt(&victim->saved.mind, victim->type, damage);
    }
    keel_vec3 way = npc_describe(npc, npc_plane(world)).facing;
    float push = npc->type->melee.knock_back * quarry->member->controller.mass;
    keel_vec3 impulse = {push * way.x, push * (way.y + KNOCK_LIFT), push * way.z};
    return (push == 0 || keel_character_apply_impulse(world, target, impulse)) &&
           ARRAY_PUSH(world->sprites->events,
                      (keel_npc_event){sizeof(keel_npc_event), damage, {npc->slot.id}, "hit", target});
}

static bool report_events(Sprites *sprites, const WorldNpc *npc, uint32_t events) {
    for (uint32_t event = 0; event < npc->type->event_count && events >> event; event++) {
        keel_npc_event heard = {sizeof heard, .npc = {npc->slot.id}, .name = npc->type->events[event].name};
        if (events & NPC_EVENT(event) && !ARRAY_PUSH(sprites->events, heard)) {
            return false;
        }
    }
    return true;
}

static bool decide_one(keel_world *world, WorldNpc *npc, const Quarry *quarry, NpcPlane plane) {
    SavedNpc *saved = &npc->saved;
    float seconds = 1 / world->def.tick_rate;
    NpcPerception perception = {plane,
                                .contact_distance =
                                    saved->half_size[0] + (quarry->member ? quarry->member->controller.radius : 0),
                                .has_target = quarry->member && quarry->member->id.id != saved->character.id,
                                .is_blocked = saved->is_blocked,
                                .is_at_ledge = saved->is_at_ledge,
                                .is_grounded = saved->is_grounded};
    memcpy(perception.position, saved->position, sizeof perception.position);
    memcpy(perception.target, quarry->feet, sizeof perception.target);
    NpcIntent intent;
    npc_step(&saved->mind, npc->type, &perception, seconds, &intent);
    saved->dead_time += npc_animator_death_finished(&saved->mind.animator, npc->type) ? seconds : 0;
    uint32_t task = saved->mind.task;
    bool watches = perception.has_target && task != SPRITE_NONE && npc->type->tasks[task].settings.range > 0 &&
                   !npc_is_dead(&saved->mind);
    return report_events(world->sprites, npc, intent.events) &&
           (intent.damage == 0 || !quarry->member || land_blow(world, npc, quarry, intent.damage)) &&
           npc_steer(world, npc, &intent, watches ? quarry->head : NULL);
}

bool npcs_decide(keel_world *world, const StageTimer *timer) {
    Sprites *sprites = world->sprites;
    if (sprites->npcs.count == 0 || sprites->decided_tick == world->tick_count + 1) {
        return true;
    }
    stage_mark(timer, "decide");
    sprites->decided_tick = world->tick_count + 1;
    sprites->events.count = 0;
    Quarry player = quarry_of(world, world->player);
    NpcPlane plane = npc_plane(world);
    // With room for an event each, a steady tick allocates nothing.
    bool ok = ARRAY_RESERVE(sprites->events, sprites->npcs.count) && npcs_take_punches(world);
    uint64_t revision = physics_view(world->physics).shape_revision;
    bool may_lack_form = sprites->shape_revision != revision;
    sprites->shape_revision = revision;
    sprites->is_deciding = true;
    for (uint32_t i = 0; ok && i < sprites->npcs.count; i++) {
        WorldNpc *npc = slots_at(&sprites->npcs, i);
        slots_prefetch_after(&sprites->npcs, i);
        if (npc && ((may_lack_form && !npc_has_form(world, npc)) || npc->saved.dead_time > npc->type->corpse_time)) {
            ok = npc_dismiss(world, npc);
        } else if (npc) {
            Quarry quarry = npc->saved.target.id ? quarry_of(world, npc->saved.target) : player;
            ok = decide_one(world, npc, &quarry, plane);
        }
    }
    sprites->is_deciding = false;
    stage_mark(timer, "npcs");
    return ok;
}

bool npcs_conclude(keel_world *world, const StageTimer *timer) {
    const Slots *npcs = &world->sprites->npcs;
    if (npcs->count == 0) {
        return true;
    }
    stage_mark(timer, "read_back");
    bool ok = true;
    for (uint32_t i = 0; ok && i < npcs->count; i++) {
        WorldNpc *npc = slots_at(npcs, i);
        slots_prefetch_after(npcs, i);
        ok = !npc || npc_sense(world, npc);
    }
    stage_mark(timer, "npcs");
    return ok;
}
