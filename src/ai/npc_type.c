// Builds an NPC type: its defaults, its tasks in priority order, and each event's animation.
#include "ai/npc_type.h"

#include "def/range.h"
#include "sprite/sprite_defs.h"

#include <stdio.h>
#include <string.h>

// A fallback must come earlier in this table, since events are bound in order.
static const struct {
    const char *name;
    NpcEvent fallback;
} BUILT_IN[NPC_BUILT_IN_EVENTS] = {
    [NPC_IDLE] = {"idle", NPC_IDLE},       [NPC_WALK] = {"walk", NPC_IDLE},   [NPC_RUN] = {"run", NPC_WALK},
    [NPC_GESTURE] = {"gesture", NPC_IDLE}, [NPC_JUMP] = {"jump", NPC_RUN},    [NPC_ATTACK] = {"attack", NPC_IDLE},
    [NPC_HURT] = {"hurt", NPC_IDLE},       [NPC_DEATH] = {"death", NPC_HURT},
};

bool npc_def_check(const keel_npc_def *def) {
    return draw_layer_check(def->layer) && vector_check("position", def->position) &&
           ((unsigned)def->motion <= KEEL_NPC_BODY || FAIL("motion: must be KEEL_NPC_MOVER or KEEL_NPC_BODY"));
}

NpcType npc_type_defaults(void) {
    NpcType type = {.health = 1,
                    .hurt_time = 0.3f,
                    .punch_damage = 10,
                    .corpse_time = 2,
                    .atlas = SPRITE_NONE,
                    .event_count = NPC_BUILT_IN_EVENTS};
    for (int event = 0; event < NPC_BUILT_IN_EVENTS; event++) {
        snprintf(type.events[event].name, NPC_NAME_SIZE, "%s", BUILT_IN[event].name);
    }
    npc_type_bind_events(&type);
    return type;
}

bool npc_type_add_task(NpcType *type, NpcTask task) {
    if (!task.wants || !task.step) {
        return FAIL("a task needs both its functions, wants and step");
    }
    if (type->task_count == NPC_MAX_TASKS) {
        return FAIL("a type of NPC can have at most %d tasks", NPC_MAX_TASKS);
    }
    uint32_t rank = type->task_count;
    for (; rank > 0 && type->tasks[type->ranked[rank - 1]].priority < task.priority; rank--) {
        type->ranked[rank] = type->ranked[rank - 1];
    }
    type->ranked[rank] = (uint8_t)type->task_count;
    type->tasks[type->task_count++] = task;
    return true;
}

void npc_type_bind_events(NpcType *type) {
    for (uint32_t event = 0; event < type->event_count; event++) {
        NpcEventBinding *binding = &type->events[event];
        binding->pair = flipbooks_find(&type->flipbooks, binding->name);
        binding->is_own = flipbook_exists(binding->pair);
        if (!binding->is_own) {
            binding->pair = type->events[event < NPC_BUILT_IN_EVENTS ? BUILT_IN[event].fallback : NPC_IDLE].pair;
        }
    }
}

bool npc_type_event(NpcType *type, const char *name, uint32_t *event) {
    for (*event = 0; *event < type->event_count; ++*event) {
        if (strcmp(type->events[*event].name, name) == 0) {
            return true;
        }
    }
    if (type->event_count == NPC_MAX_EVENTS || strlen(name) >= NPC_NAME_SIZE) {
        return FAIL("cannot add the event \"%s\": a type has at most %d, and a name at most %d bytes", name,
                    NPC_MAX_EVENTS, NPC_NAME_SIZE - 1);
    }
    snprintf(type->events[type->event_count++].name, NPC_NAME_SIZE, "%s", name);
    npc_type_bind_events(type);
    return true;
}
