// The public calls on NPCs and their events, and the listing of NPCs for traces.
#include "base/vector.h"
#include "def/sized_struct.h"
#include "sprite/random.h"
#include "world/npc/npc_system.h"

#include <string.h>

NpcPlane npc_plane(const keel_world *world) {
    return world->def.dimensions == 3 ? NPC_ON_GROUND : world->def.gravity.y == 0 ? NPC_TOP_DOWN : NPC_SIDE_VIEW;
}

bool keel_npc_types_load(keel_world *world, const char *path) {
    BEGIN_CALL(world, CALL_ADDS_OR_REMOVES, false);
    return npc_library_add_file(world->ai->library, world->sprites->library, path, &(uint32_t){0});
}

static bool start_npc(keel_world *world, WorldNpc *npc, const keel_npc_def *def) {
    SavedNpc *saved = &npc->saved;
    vec3_store(saved->position, vec3_from_keel(def->position));
    saved->position[2] = world->def.dimensions == 3 ? def->position.z : 0;
    saved->agent =
        npc_start(npc->type, saved->position, splitmix((uint32_t)(npc->slot.id >> 32), (uint32_t)npc->slot.id));
    saved->layer = def->layer;
    npc->name = def->name ? text_copy(def->name) : NULL;
    bool was_plain = world_ids_set_plain(&world->ids, true);
    bool ok = (!def->name || npc->name) && npc_add_actor(world, npc, def);
    world_ids_set_plain(&world->ids, was_plain);
    return ok;
}

keel_npc keel_npc_add(keel_world *world, const keel_npc_def *given) {
    BEGIN_CALL(world, CALL_ADDS_OR_REMOVES, (keel_npc){0});
    NpcSystem *ai = world->ai;
    keel_npc_def def = KEEL_NPC_DEFAULTS;
    uint32_t file = 0;
    NpcType *type = definition_read(&def, given, "keel_npc_def") && npc_def_check(&def)
                        ? npc_library_find_type(ai->library, def.type, &file)
                        : NULL;
    WorldNpc *npc = type ? slots_take(&ai->npcs) : NULL;
    if (npc) {
        npc->type = type;
        npc->file = file;
        if (start_npc(world, npc, &def)) {
            return (keel_npc){id_export(&world->ids, npc->slot.id)};
        }
        npc_remove(world, npc);
    }
    error_prefix("NPC %s", def.name ? def.name : "definition");
    return (keel_npc){0};
}

bool npc_remove(keel_world *world, WorldNpc *npc) {
    const SavedNpc *saved = &npc->saved;
    if (npc_has_actor(world, npc) &&
        !(saved->body.id ? keel_body_remove(world, EXPORTED(world, saved->body))
                         : keel_character_remove(world, EXPORTED(world, saved->character)))) {
        return false;
    }
    free(npc->name);
    slots_release(&world->ai->npcs, &npc->slot);
    return true;
}

bool keel_npc_remove(keel_world *world, keel_npc npc) {
    BEGIN_CALL(world, CALL_ADDS_OR_REMOVES, false);
    npc = IMPORTED(world, npc);
    WorldNpc *found = slots_find(&world->ai->npcs, npc.id);
    return found && npc_remove(world, found);
}

keel_npc keel_npc_find(const keel_world *world, const char *name) {
    REFUSE_NULL(world, (keel_npc){0});
    const Slots *npcs = &world->ai->npcs;
    for (uint32_t i = 0; name && i < npcs->count; i++) {
        const WorldNpc *npc = slots_at(npcs, i);
        if (npc && npc->name && strcmp(npc->name, name) == 0) {
            return (keel_npc){id_export(&world->ids, npc->slot.id)};
        }
    }
    error_set("no NPC is named \"%s\"", name ? name : "");
    return (keel_npc){0};
}

keel_npc_state npc_describe(const WorldNpc *npc, NpcPlane plane) {
    const SavedNpc *saved = &npc->saved;
    const NpcAgent *agent = &saved->agent;
    const Flipbooks *books = &npc->type->flipbooks;
    float second_axis = agent->heading[1];
    return (keel_npc_state){
        .size = sizeof(keel_npc_state),
        .health = agent->health,
        .type = npc->type->name,
        .task = agent->task == SPRITE_NONE || npc_is_dead(agent) ? NULL : npc->type->tasks[agent->task].name,
        .animation = books->atlas ? playback_name(&agent->animator.playback, books) : NULL,
        .body = saved->body,
        .character = saved->character,
        .position = keel_vec3_load(saved->position),
        .velocity = keel_vec3_load(saved->velocity),
        .facing = {agent->heading[0], plane == NPC_TOP_DOWN ? second_axis : 0,
                   plane == NPC_ON_GROUND ? second_axis : 0},
        .frame = books->atlas ? playback_frame(&agent->animator.playback, books) : 0};
}

bool keel_npc_get(const keel_world *world, keel_npc npc, keel_npc_state *state) {
    REFUSE_NULL(world, false);
    npc = IMPORTED(world, npc);
    const WorldNpc *found = slots_find(&world->ai->npcs, npc.id);
    if (!found) {
        return false;
    }
    keel_npc_state result = npc_describe(found, npc_plane(world));
    result.body = EXPORTED(world, result.body);
    result.character = EXPORTED(world, result.character);
    return definition_write(state, &result, "keel_npc_state");
}

bool keel_npc_set_target(keel_world *world, keel_npc npc, keel_character target) {
    BEGIN_CALL(world, CALL_CHANGES, false);
    npc = IMPORTED(world, npc);
    target = IMPORTED(world, target);
    WorldNpc *found = slots_find(&world->ai->npcs, npc.id);
    if (!found || (target.id && !characters_find(world->characters, target))) {
        return false;
    }
    found->saved.target = target;
    return true;
}

bool keel_npc_hurt(keel_world *world, keel_npc npc, float damage) {
    BEGIN_CALL(world, CALL_CHANGES, false);
    npc = IMPORTED(world, npc);
    WorldNpc *found = slots_find(&world->ai->npcs, npc.id);
    if (!found || (isnan(damage) && !FAIL("damage: it is not a number"))) {
        return false;
    }
    npc_hurt(&found->saved.agent, found->type, damage);
    return true;
}

bool keel_npc_raise(keel_world *world, keel_npc npc, const char *event) {
    BEGIN_CALL(world, CALL_CHANGES, false);
    npc = IMPORTED(world, npc);
    WorldNpc *found = slots_find(&world->ai->npcs, npc.id);
    uint32_t number = 0;
    if (!found || !(event ? npc_type_event(found->type, event, &number) : FAIL("the event's name is NULL"))) {
        return false;
    }
    npc_raise(&found->saved.agent, number);
    return true;
}

uint32_t keel_npc_event_count(const keel_world *world) {
    REFUSE_NULL(world, 0);
    return world->ai->events.count;
}

bool keel_npc_event_get(const keel_world *world, uint32_t index, keel_npc_event *event) {
    REFUSE_NULL(world, false);
    uint32_t count = keel_npc_event_count(world);
    if (index >= count) {
        return FAIL("there is no NPC event %u: the last tick had %u", index, count);
    }
    keel_npc_event result = world->ai->events.items[index];
    result.npc = EXPORTED(world, result.npc);
    result.target = EXPORTED(world, result.target);
    return definition_write(event, &result, "keel_npc_event");
}

uint32_t world_npc_end(const keel_world *world) {
    return world->ai->npcs.count;
}

keel_npc world_npc_at(const keel_world *world, uint32_t index) {
    const Slot *slot = slots_at(&world->ai->npcs, index);
    return (keel_npc){id_export(&world->ids, slot ? slot->id : 0)};
}

char *world_npc_label(const keel_world *world, keel_npc npc) {
    npc = IMPORTED(world, npc);
    const WorldNpc *found = slots_find(&world->ai->npcs, npc.id);
    return found && found->name ? text_copy(found->name) : text_format("npcs[%u]", (uint32_t)npc.id - 1);
}
