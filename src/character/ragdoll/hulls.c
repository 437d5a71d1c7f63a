// The hulls' work in a tick: sweeping hitboxes, and posing the bones of ragdolls.
#include "character/ragdoll/hulls.h"

#include "animation/ragdoll.h"
#include "character/character_system_internal.h"

bool hulls_prepare(CharacterSystem *system) {
    return characters_load_program(system, &system->hull_program, HULL_PROGRAM) &&
           animator_prepare_ragdolls(system->skeletons->animator);
}

bool hulls_make_command(CharacterSystem *system, Character *character, const HullSet *set, HullCommand *command) {
    Animator *animator = system->skeletons->animator;
    const Anatomy *anatomy = set->anatomy;
    const RagdollState *ragdoll = &character->ragdoll;
    *command =
        (HullCommand){.slot = (uint32_t)character->id.id - 1,
                      .first_hull = set->first_hull,
                      .hull_count = anatomy->count,
                      .first_bone = animator_first_bone(animator, character->fit.instance),
                      .has_history = ragdoll->tracked_ticks > 0,
                      .hip_height = (anatomy->parts->middle.y - character->asset->rig.floor) * set->layout.col[1].y};
    vec3_store(command->front, glms_vec3_normalize(set->layout.col[2]));
    uint32_t nodes[MAX_HULLS];
    for (uint32_t i = 0; i < anatomy->count; i++) {
        nodes[i] = anatomy->parts[i].node;
        command->bodies[i] = (uint32_t)ragdoll->limbs[i].id;
    }
    buffer_reserve(system->device, &system->buffers.histories, (command->slot + 1) * sizeof(HullHistory));
    command->first_dictated = animator_add_ragdoll(animator, character->fit.instance, nodes, anatomy->count);
    character->ragdoll.has_bones = true;
    return hulls_prepare(system) && command->first_dictated != NO_INDEX && device_ok(system->device);
}

bool hulls_decide(CharacterSystem *system, Character *character, MoverCommand *move) {
    bool is_limp = ragdoll_is_limp(&character->ragdoll);
    if (!is_limp && !(character->controller.hulls && character->asset->model)) {
        return true;
    }
    const HullSet *set = hull_set_find(&system->hull_sets, character);
    HullCommand command;
    if (!set || !hulls_make_command(system, character, set, &command)) {
        return false;
    }
    move->flags = is_limp ? MOVE_NO_CLIP : move->flags;
    system->any_limp |= is_limp;
    buffer_reserve(system->device, &system->buffers.hull_commands, (system->hull_commands.count + 1) * sizeof command);
    buffer_reserve(system->device, &system->buffers.hull_records,
                   (system->hull_commands.count + 1) * sizeof(HullRecord));
    return ARRAY_PUSH(system->hull_commands, command);
}

void hulls_enqueue_ragdolls(CharacterSystem *system) {
    uint32_t count = system->hull_commands.count;
    PhysicsView world = physics_view(system->physics);
    buffer_write(system->device, &system->buffers.hull_commands, 0, system->hull_commands.items,
                 count * sizeof(HullCommand));
    if (system->any_limp) {
        const Buffer *dictated = animator_driven_bones(system->skeletons->animator);
        LAUNCH(system->hull_program, "follow_ragdolls", count, world.tick, count,
               MOVER_WORLD_BUFFERS(world, system->filters), &system->buffers.hull_commands,
               &system->hull_sets.all_hulls, &system->buffers.commands, &system->buffers.records,
               &system->buffers.histories, &system->buffers.hull_records, &system->skeletons->placements, dictated,
               &system->buffers.candidate_lists);
    }
}

void hulls_enqueue_sweeps(CharacterSystem *system) {
    uint32_t count = system->hull_commands.count;
    PhysicsView world = physics_view(system->physics);
    if (count > 0) {
        const Buffer *bones = animator_bones(system->skeletons->animator);
        LAUNCH(system->hull_program, "sweep_hulls", count, world.tick, count,
               MOVER_WORLD_BUFFERS(world, system->filters), &system->buffers.hull_commands,
               &system->hull_sets.all_hulls, bones, &system->buffers.commands, &system->buffers.records,
               &system->buffers.histories, &system->buffers.hull_records, &system->buffers.candidate_lists);
    }
}

void hulls_send(CharacterSystem *system, Readback *readback) {
    system->hull_records_offset =
        readback_add(readback, &system->buffers.hull_records, system->hull_commands.count * sizeof(HullRecord));
}

bool hulls_conclude(CharacterSystem *system, const Readback *readback) {
    const HullRecord *hull_records = readback_at(readback, system->hull_records_offset);
    uint32_t next = 0;
    bool ok = true;
    FOR_CHARACTERS (character, system) {
        RagdollState *ragdoll = &character->ragdoll;
        bool is_listed = next < system->hull_commands.count &&
                         system->hull_commands.items[next].slot == character - system->list.items;
        const HullRecord *result = is_listed ? &hull_records[next++] : NULL;
        ragdoll->get_up = GET_UP_NONE;
        ragdoll->blend_time_left = fmaxf(ragdoll->blend_time_left - system->dt, 0);
        ragdoll->tracked_ticks = result && !ragdoll_is_limp(ragdoll) ? MIN(ragdoll->tracked_ticks + 1, 2) : 0;
        if (result && ragdoll_is_limp(ragdoll)) {
            ragdoll->get_up_pose = result->get_up_pose;
        }
        for (uint32_t i = 0; result && i < MAX_NUDGES && result->nudges[i].body; i++) {
            ok = impulses_add(system, character, KEEL_IMPULSE_LIMB, &result->nudges[i]) && ok;
        }
    }
    return ok;
}
