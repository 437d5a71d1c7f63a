// The hulls' part in a tick.
#include "animation/ragdoll.h"
#include "character/character_system_internal.h"

extern const EmbeddedFile character_kernels[];

// A punch is made with the fist. Any other blow is made with the hands, and the feet too if its clip drives them.
static uint32_t strikers_of(const Character *member, const Anatomy *anatomy) {
    const Rig *rig = &member->asset->rig;
    uint32_t action = layers_striking_action(&member->decided.layers), strikers = 0;
    const RigClip *clip = rig_action_clip(rig, action);
    for (uint32_t i = 0; action != 0 && clip && i < anatomy->count; i++) {
        PartKind kind = anatomy->parts[i].kind;
        strikers |= (uint32_t)(kind == PART_HAND || (kind == PART_FOOT && clip->whole_body)) << i;
    }
    return strikers || rig->fist < 0 ? strikers : 1U << anatomy_part_of(anatomy, member->asset->model, rig->fist);
}

bool hulls_prepare(CharacterSystem *characters) {
    Hulls *hulls = &characters->acting.hulls;
    if (!hulls->program) {
        const ProgramDef def = {"hulls", character_kernels, "kernels/character/ragdoll/hulls.cl",
                                characters->is_flat ? "-DDIMENSIONS=2" : "-DDIMENSIONS=3"};
        hulls->program = program_load(characters->device, &def);
    }
    return hulls->program && animator_prepare_ragdolls(characters->asset_cache.animator);
}

bool hulls_make_order(CharacterSystem *characters, Character *member, const HullSet *set, HullCommand *order) {
    Hulls *hulls = &characters->acting.hulls;
    Animator *animator = characters->asset_cache.animator;
    const Anatomy *anatomy = set->anatomy;
    const RagdollState *doll = &member->doll;
    *order = (HullCommand){.place = (uint32_t)member->id.id - 1,
                           .first_hull = set->first_hull,
                           .hull_count = anatomy->count,
                           .first_joint = animator_first_joint(animator, member->fit.instance),
                           .has_past = doll->tracked_ticks > 0,
                           .hip_height = (anatomy->parts->middle.y - member->asset->rig.floor) * set->layout.col[1].y};
    vec3_store(order->front, glms_vec3_normalize(set->layout.col[2]));
    uint32_t nodes[MAX_HULLS];
    for (uint32_t i = 0; i < anatomy->count; i++) {
        nodes[i] = anatomy->parts[i].node;
        order->bodies[i] = (uint32_t)doll->limbs[i].id;
    }
    buffer_reserve(characters->device, &hulls->memories, (order->place + 1) * sizeof(HullMemory));
    order->first_dictated = animator_add_ragdoll(animator, member->fit.instance, nodes, anatomy->count);
    member->doll.has_bones = true;
    return hulls_prepare(characters) && order->first_dictated != NO_INDEX && device_ok(characters->device);
}

bool hulls_decide(CharacterSystem *characters, Character *member, MoverCommand *command) {
    Hulls *hulls = &characters->acting.hulls;
    bool is_limp = doll_is_limp(&member->doll);
    if (!is_limp && !(member->controller.hulls && member->asset->model)) {
        return true;
    }
    const HullSet *set =
        hull_set_find(characters, member, is_limp ? member->doll.size : hull_size_of(characters, member));
    HullCommand order;
    if (!set || !hulls_make_order(characters, member, set, &order)) {
        return false;
    }
    order.strikers = command->flags & MOVE_STRIKES ? strikers_of(member, set->anatomy) : 0;
    command->flags = is_limp ? MOVE_NO_CLIP : command->flags | (order.strikers ? MOVE_HAS_HULLS : 0);
    hulls->any_limp |= is_limp;
    buffer_reserve(characters->device, &hulls->order_buffer, (hulls->orders.count + 1) * sizeof order);
    buffer_reserve(characters->device, &hulls->results, (hulls->orders.count + 1) * sizeof(HullRecord));
    return ARRAY_PUSH(hulls->orders, order);
}

void hulls_enqueue_ragdolls(CharacterSystem *characters) {
    Hulls *hulls = &characters->acting.hulls;
    uint32_t count = hulls->orders.count;
    PhysicsView world = physics_view(characters->physics);
    buffer_write(characters->device, &hulls->order_buffer, 0, hulls->orders.items, count * sizeof(HullCommand));
    if (hulls->any_limp) {
        LAUNCH(hulls->program, "follow_ragdolls", count, world.tick, count, COLLISION_WORLD_BUFFERS(world),
               FILTER_BUFFERS(characters->filters), &hulls->order_buffer, &hulls->hull_buffer,
               &characters->command_buffer, &characters->record_buffer, &hulls->memories, &hulls->results,
               &characters->placements, animator_dictated(characters->asset_cache.animator));
    }
}

void hulls_enqueue_sweeps(CharacterSystem *characters) {
    Hulls *hulls = &characters->acting.hulls;
    uint32_t count = hulls->orders.count;
    PhysicsView world = physics_view(characters->physics);
    if (count > 0) {
        LAUNCH(hulls->program, "sweep_hulls", count, world.tick, count, COLLISION_WORLD_BUFFERS(world),
               FILTER_BUFFERS(characters->filters), &hulls->order_buffer, &hulls->hull_buffer,
               animator_joints(characters->asset_cache.animator), &characters->command_buffer,
               &characters->record_buffer, &hulls->memories, &hulls->results);
    }
}

void hulls_send(CharacterSystem *characters, Readback *readback) {
    Hulls *hulls = &characters->acting.hulls;
    hulls->result_offset = readback_add(readback, &hulls->results, hulls->orders.count * sizeof(HullRecord));
}

bool hulls_conclude(CharacterSystem *characters, const Readback *readback) {
    const Hulls *hulls = &characters->acting.hulls;
    const HullRecord *results = readback_at(readback, hulls->result_offset);
    uint32_t next = 0;
    bool ok = true;
    FOR_CHARACTERS(member, characters) {
        RagdollState *doll = &member->doll;
        bool is_listed =
            next < hulls->orders.count && hulls->orders.items[next].place == member - characters->list.items;
        const HullRecord *result = is_listed ? &results[next++] : NULL;
        doll->get_up = GET_UP_NONE;
        doll->settling = fmaxf(doll->settling - characters->dt, 0);
        doll->is_posed = member->is_alive;
        doll->tracked_ticks = result && !doll_is_limp(doll) ? MIN(doll->tracked_ticks + 1, 2) : 0;
        if (result && doll_is_limp(doll)) {
            doll->lying = result->lying;
        }
        for (uint32_t i = 0; result && i < MAX_NUDGES && result->nudges[i].body; i++) {
            ok = impulses_add(characters, member, KEEL_IMPULSE_LIMB, &result->nudges[i]) && ok;
        }
    }
    return ok;
}
