#include "animation/ik.h"

#include "animation/internal.h"
#include "kernels/animation/ik/tables.h"

_Static_assert(PROBES_PER_STANCE == LIMB_COUNT * PROBES_PER_LIMB && GROUND_PROBES == LEG_COUNT * PROBES_PER_LIMB,
               "every limb has its probes");

bool animator_use_ik(Animator *animator, uint32_t instance) {
    HostInstance *host = find_instance(animator, instance);
    if (!host) {
        return false;
    }
    const Stance stance = {.instance = instance,
                           .limb_set = animator->skeletons.items[host->shared.skeleton]->limb_set};
    if (host->stance != NO_INDEX || stance.limb_set == NO_INDEX) {
        return true;
    }
    if (!animator->ik_program) {
        const ProgramDef def = {.title = "IK", .files = animation_kernels, .main = "kernels/animation/ik/ik.cl"};
        animator->ik_program = program_load(animator->device, &def);
    }
    buffer_reserve(animator->device, &animator->probes,
                   (animator->stances.count + 1) * sizeof(LimbProbe[PROBES_PER_STANCE]));
    return animator->ik_program &&
           table_append(animator->device, &animator->stances, &stance, 1, sizeof stance, &host->stance);
}

const Buffer *animator_probes(const Animator *animator) {
    return &animator->probes;
}

uint32_t animator_probe_count(const Animator *animator) {
    return animator->stances.count * PROBES_PER_STANCE;
}

void ik_restart(Animator *animator, const HostInstance *instance) {
    const size_t kept = offsetof(Stance, position);
    if (instance->stance != NO_INDEX) {
        buffer_fill(animator->device, &animator->stances.buffer, instance->stance * sizeof(Stance) + kept, 0,
                    sizeof(Stance) - kept);
    }
}

void ik_enqueue_probes(Animator *animator, const Buffer *halt, const Buffer *placements) {
    uint32_t limbs = animator->stances.count * LIMB_COUNT;
    if (limbs > 0) {
        LAUNCH(animator->ik_program, "aim_probes", limbs, halt, limbs, &animator->instance_buffer,
               &animator->skeleton_buffer, &animator->limb_sets.buffer, &animator->controls, placements,
               &animator->joints, &animator->stances.buffer, &animator->probes);
    }
}

void ik_enqueue(Animator *animator, const Buffer *halt, const Buffer *placements, float dt) {
    uint32_t count = animator->stances.count;
    if (count > 0) {
        LAUNCH(animator->ik_program, "fit_limbs", count, halt, count, dt, &animator->instance_buffer,
               &animator->skeleton_buffer, &animator->limb_sets.buffer, &animator->controls, placements,
               &animator->joints, &animator->parents.buffer, &animator->stances.buffer, &animator->probes);
    }
}
