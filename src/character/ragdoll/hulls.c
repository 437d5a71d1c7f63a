// The hulls' work in a tick: sweeping hitboxes, and posing the bones of ragdolls.
#include "animation/ragdoll.h"
#include "character/character_system_internal.h"

extern const EmbeddedFile character_kernels[];

// A punch strikes with the fist. Other actions strike with the hands, and with the feet too if the clip is whole_body.
static uint32_t choose_striking_hulls(const Character *character, const Anatomy *anatomy) {
    const Rig *rig = &character->asset->rig;
    uint32_t action = layers_striking_action(&character->pending.layers), striking_hulls = 0;
    const RigClip *clip = rig_action_clip(rig, action);
    for (uint32_t i = 0; action != 0 && clip && i < anatomy->count; i++) {
        PartKind kind = anatomy->parts[i].kind;
        striking_hulls |= (uint32_t)(kind == PART_HAND || (kind == PART_FOOT && clip->whole_body)) << i;
    }
    return striking_hulls || rig->fist < 0 ? striking_hulls
                                           : 1U << anatomy_part_of(anatomy, character->asset->model, rig->fist);
}

bool hulls_prepare(CharacterSystem *system) {
    Hulls *hulls = &system->acting.hulls;
    if (!hulls->program) {
        const ProgramDef def = {"hulls", character_kernels, "kernels/character/ragdoll/hulls.cl",
                                system->is_2d ? "-DDIMENSIONS=2" : "-DDIMENSIONS=3"};
        hulls->program = program_load(system->device, &def);
    }
    return hulls->program && animator_prepare_ragdolls(system->asset_cache.animator);
}

bool hulls_make_command(CharacterSystem *system, Character *character, const HullSet *set, HullCommand *hull_command) {
    Hulls *hulls = &system->acting.hulls;
    Animator *animator = system->asset_cache.animator;
    const Anatomy *anatomy = set->anatomy;
    const RagdollState *ragdoll = &character->ragdoll;
    *hull_command =
        (HullCommand){.slot = (uint32_t)character->id.id - 1,
                      .first_hull = set->first_hull,
                      .hull_count = anatomy->count,
                      .first_bone = animator_first_joint(animator, character->fit.instance),
                      .has_history = ragdoll->tracked_ticks > 0,
                      .hip_height = (anatomy->parts->middle.y - character->asset->rig.floor) * set->layout.col[1].y};
    vec3_store(hull_command->front, glms_vec3_normalize(set->layout.col[2]));
    uint32_t nodes[MAX_HULLS];
    for (uint32_t i = 0; i < anatomy->count; i++) {
        nodes[i] = anatomy->parts[i].node;
        hull_command->bodies[i] = (uint32_t)ragdoll->limbs[i].id;
    }
    buffer_reserve(system->device, &hulls->histories, (hull_command->slot + 1) * sizeof(HullHistory));
    hull_command->first_dictated = animator_add_ragdoll(animator, character->fit.instance, nodes, anatomy->count);
    character->ragdoll.has_bones = true;
    return hulls_prepare(system) && hull_command->first_dictated != NO_INDEX && device_ok(system->device);
}

bool hulls_decide(CharacterSystem *system, Character *character, MoverCommand *command) {
    Hulls *hulls = &system->acting.hulls;
    bool is_limp = ragdoll_is_limp(&character->ragdoll);
    if (!is_limp && !(character->controller.hulls && character->asset->model)) {
        return true;
    }
    const HullSet *set =
        hull_set_find(system, character, is_limp ? character->ragdoll.size : hull_size_of(system, character));
    HullCommand hull_command;
    if (!set || !hulls_make_command(system, character, set, &hull_command)) {
        return false;
    }
    hull_command.striking_hulls = command->flags & MOVE_STRIKES ? choose_striking_hulls(character, set->anatomy) : 0;
    command->flags = is_limp ? MOVE_NO_CLIP : command->flags | (hull_command.striking_hulls ? MOVE_HAS_HULLS : 0);
    hulls->any_limp |= is_limp;
    buffer_reserve(system->device, &hulls->order_buffer, (hulls->hull_commands.count + 1) * sizeof hull_command);
    buffer_reserve(system->device, &hulls->hull_records, (hulls->hull_commands.count + 1) * sizeof(HullRecord));
    return ARRAY_PUSH(hulls->hull_commands, hull_command);
}

void hulls_enqueue_ragdolls(CharacterSystem *system) {
    Hulls *hulls = &system->acting.hulls;
    uint32_t count = hulls->hull_commands.count;
    PhysicsView world = physics_view(system->physics);
    buffer_write(system->device, &hulls->order_buffer, 0, hulls->hull_commands.items, count * sizeof(HullCommand));
    if (hulls->any_limp) {
        LAUNCH(hulls->program, "follow_ragdolls", count, world.tick, count, COLLISION_WORLD_BUFFERS(world),
               FILTER_BUFFERS(system->filters), &hulls->order_buffer, &hulls->hull_buffer, &system->command_buffer,
               &system->record_buffer, &hulls->histories, &hulls->hull_records, &system->placements,
               animator_dictated(system->asset_cache.animator));
    }
}

void hulls_enqueue_sweeps(CharacterSystem *system) {
    Hulls *hulls = &system->acting.hulls;
    uint32_t count = hulls->hull_commands.count;
    PhysicsView world = physics_view(system->physics);
    if (count > 0) {
        LAUNCH(hulls->program, "sweep_hulls", count, world.tick, count, COLLISION_WORLD_BUFFERS(world),
               FILTER_BUFFERS(system->filters), &hulls->order_buffer, &hulls->hull_buffer,
               animator_joints(system->asset_cache.animator), &system->command_buffer, &system->record_buffer,
               &hulls->histories, &hulls->hull_records);
    }
}

void hulls_send(CharacterSystem *system, Readback *readback) {
    Hulls *hulls = &system->acting.hulls;
    hulls->result_offset =
        readback_add(readback, &hulls->hull_records, hulls->hull_commands.count * sizeof(HullRecord));
}

bool hulls_conclude(CharacterSystem *system, const Readback *readback) {
    const Hulls *hulls = &system->acting.hulls;
    const HullRecord *hull_records = readback_at(readback, hulls->result_offset);
    uint32_t next = 0;
    bool ok = true;
    FOR_CHARACTERS (character, system) {
        RagdollState *ragdoll = &character->ragdoll;
        bool is_listed = next < hulls->hull_commands.count &&
                         hulls->hull_commands.items[next].slot == character - system->list.items;
        const HullRecord *result = is_listed ? &hull_records[next++] : NULL;
        ragdoll->get_up = GET_UP_NONE;
        ragdoll->blend_time_left = fmaxf(ragdoll->blend_time_left - system->dt, 0);
        ragdoll->is_posed = character->is_alive;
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
