// User tasks: adapts the public keel_task_def to the NpcTask interface of the built-in ones.
#include "base/vector.h"
#include "def/definitions.h"
#include "world/npc/npc_system.h"

#include <string.h>

typedef struct UserTask {
    keel_task_def def;
    keel_world *world;
    char name[];
} UserTask;

static keel_npc_senses senses_of(const NpcTaskContext *context, keel_npc_state *state) {
    // The agent is embedded in its WorldNpc.
    const WorldNpc *npc = (const WorldNpc *)((const char *)context->npc - offsetof(WorldNpc, saved.agent));
    *state = npc_describe(npc, context->perception->plane);
    uint64_t mask = ((const UserTask *)context->task->user)->world->ids.mask;
    state->body.id = id_masked(state->body.id, mask);
    state->character.id = id_masked(state->character.id, mask);
    return (keel_npc_senses){.size = sizeof(keel_npc_senses),
                             .dt = context->seconds,
                             .npc = {id_masked(npc->slot.id, mask)},
                             .state = state,
                             .home = keel_vec3_load(context->npc->home),
                             .target = keel_vec3_load(context->perception->target),
                             .target_distance = context->target_distance,
                             .time = context->is_running ? context->memory->time : 0,
                             .blocked = context->perception->is_blocked,
                             .at_ledge = context->perception->is_at_ledge};
}

static bool wants(const NpcTaskContext *context) {
    const UserTask *task = context->task->user;
    keel_npc_state state;
    keel_npc_senses senses = senses_of(context, &state);
    CallbackScope outer = world_enter_callback(task->world, CALLBACK_TASK);
    bool is_wanted = task->def.wants(&senses, task->def.user);
    world_leave_callback(task->world, outer);
    return is_wanted;
}

static void step(NpcTaskContext *context) {
    const UserTask *task = context->task->user;
    NpcTaskState *memory = context->memory;
    keel_npc_state state;
    keel_npc_senses senses = senses_of(context, &state);
    // The user's three floats of memory are stored in `limit` and `goal`.
    keel_npc_plan plan = {sizeof plan, .memory = {memory->limit, memory->goal[0], memory->goal[1]}};
    CallbackScope outer = world_enter_callback(task->world, CALLBACK_TASK);
    task->def.step(&senses, &plan, task->def.user);
    world_leave_callback(task->world, outer);
    *memory = (NpcTaskState){0, memory->time, plan.memory[0], {plan.memory[1], plan.memory[2]}};
    if (!vector_check("velocity", plan.velocity)) {
        log_warning("the move of the task \"%s\" is ignored: %s", task->name, keel_last_error());
        plan.velocity = (keel_vec3){0};
    }
    NpcPlane plane = context->perception->plane;
    float direction[2] = {plan.velocity.x, plane == NPC_TOP_DOWN    ? plan.velocity.y
                                           : plane == NPC_ON_GROUND ? plan.velocity.z
                                                                    : 0};
    npc_move(context, direction, hypotf(direction[0], direction[1]), plan.run ? NPC_RUN : NPC_WALK);
    context->jumps = plan.jump;
    if (plan.done) {
        npc_end_task(context);
    }
}

bool keel_npc_task_add(keel_world *world, const char *type, const keel_task_def *given) {
    BEGIN_CALL(world, CALL_ADDS_OR_REMOVES, false);
    NpcLibrary *library = world->ai->library;
    keel_task_def def = KEEL_TASK_DEFAULTS;
    NpcType *found = npc_library_find_type(library, type, &(uint32_t){0});
    if (!found || !definition_read(&def, given, "keel_task_def") ||
        !range_check("priority", def.priority, -LARGEST_VALUE, LARGEST_VALUE) ||
        !range_check("cooldown", def.cooldown, 0, LARGEST_VALUE)) {
        return false;
    }
    if (!def.name || !def.wants || !def.step) {
        return FAIL("a task needs a name, and both its functions, wants and step");
    }
    size_t length = strlen(def.name);
    UserTask *task = allocate(1, sizeof *task + length + 1);
    if (!task || !ARRAY_PUSH(library->user_tasks, task)) {
        free(task);
        return false;
    }
    task->def = def;
    task->world = world;
    memcpy(task->name, def.name, length + 1);
    return npc_type_add_task(found, (NpcTask){task->name, wants, step, def.priority, {.cooldown = def.cooldown}, task});
}
