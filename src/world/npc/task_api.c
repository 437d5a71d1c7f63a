// Users' tasks, behind the form that the built-in ones have.
#include "base/vector.h"
#include "def/definitions.h"
#include "world/sprite/sprites_internal.h"

#include <string.h>

typedef struct UserTask {
    keel_task_def def;
    char name[];
} UserTask;

static keel_npc_senses senses_of(const NpcTurn *turn, keel_npc_state *state) {
    const WorldNpc *npc = (const WorldNpc *)((const char *)turn->npc - offsetof(WorldNpc, saved.mind));
    *state = npc_describe(npc, turn->facts->plane);
    return (keel_npc_senses){.size = sizeof(keel_npc_senses),
                             .dt = turn->seconds,
                             .npc = {npc->slot.id},
                             .state = state,
                             .home = keel_vec3_load(turn->npc->home),
                             .target = keel_vec3_load(turn->facts->target),
                             .target_distance = turn->target_distance,
                             .time = turn->is_running ? turn->memory->time : 0,
                             .blocked = turn->facts->is_blocked,
                             .at_ledge = turn->facts->is_at_ledge};
}

static bool wants(const NpcTurn *turn) {
    const UserTask *task = turn->task->user;
    keel_npc_state state;
    keel_npc_senses senses = senses_of(turn, &state);
    return task->def.wants(&senses, task->def.user);
}

static void step(NpcTurn *turn) {
    const UserTask *task = turn->task->user;
    NpcMemory *memory = turn->memory;
    keel_npc_state state;
    keel_npc_senses senses = senses_of(turn, &state);
    keel_npc_plan plan = {sizeof plan, .memory = {memory->limit, memory->goal[0], memory->goal[1]}};
    task->def.step(&senses, &plan, task->def.user);
    *memory = (NpcMemory){0, memory->time, plan.memory[0], {plan.memory[1], plan.memory[2]}};
    if (!vector_check("velocity", plan.velocity)) {
        log_warning("the move of the task \"%s\" is ignored: %s", task->name, keel_last_error());
        plan.velocity = (keel_vec3){0};
    }
    NpcPlane plane = turn->facts->plane;
    float way[2] = {plan.velocity.x, plane == NPC_TOP_DOWN    ? plan.velocity.y
                                     : plane == NPC_ON_GROUND ? plan.velocity.z
                                                              : 0};
    npc_move(turn, way, hypotf(way[0], way[1]), plan.run ? NPC_RUN : NPC_WALK);
    turn->jumps = plan.jump;
    if (plan.done) {
        npc_end_task(turn);
    }
}

bool keel_npc_task_add(keel_world *world, const char *type, const keel_task_def *given) {
    REFUSE_NULL(world, false);
    SpriteLibrary *library = world->sprites->library;
    keel_task_def def = KEEL_TASK_DEFAULTS;
    NpcType *found = library_find_type(library, type, &(uint32_t){0});
    if (!found || !definition_read(&def, given, "keel_task_def") ||
        !range_check("priority", def.priority, -LARGEST_VALUE, LARGEST_VALUE) ||
        !range_check("cooldown", def.cooldown, 0, LARGEST_VALUE)) {
        return false;
    }
    if (!def.name || !def.wants || !def.step || world->sprites->is_deciding) {
        return FAIL(world->sprites->is_deciding ? "a task cannot add a task: do that from on_tick"
                                                : "a task needs a name, and both its functions, wants and step");
    }
    size_t length = strlen(def.name);
    UserTask *task = allocate(1, sizeof *task + length + 1);
    if (!task || !ARRAY_PUSH(library->user_tasks, task)) {
        free(task);
        return false;
    }
    task->def = def;
    memcpy(task->name, def.name, length + 1);
    return npc_type_add_task(found, (NpcTask){task->name, wants, step, def.priority, {.cooldown = def.cooldown}, task});
}
