// Allocates an instance's IK state, and queues the IK kernels.
#include "animation/ik.h"

#include "animation/animator_internal.h"

_Static_assert(PROBES_PER_INSTANCE == LIMB_COUNT * PROBES_PER_LIMB && GROUND_PROBES == LEG_COUNT * PROBES_PER_LIMB,
               "every limb has its probes");

bool animator_use_ik(Animator *animator, uint32_t instance) {
    HostInstance *host = find_instance(animator, instance);
    if (!host) {
        return false;
    }
    const IkState ik_state = {.instance = instance,
                              .limb_set = animator->skeletons.items[host->shared.skeleton]->limb_set};
    if (host->ik_state != NO_INDEX || ik_state.limb_set == NO_INDEX) {
        return true;
    }
    buffer_reserve(animator->device, &animator->probes,
                   (animator->ik_states.count + 1) * sizeof(LimbProbe[PROBES_PER_INSTANCE]));
    return require_program(animator->device, &animator->ik_program, IK_PROGRAM) &&
           table_append(animator->device, &animator->ik_states, &ik_state, 1, sizeof ik_state, &host->ik_state);
}

// The last state moves into its place, since the kernels visit them all.
void ik_remove_state(Animator *animator, HostInstance *instance) {
    if (instance->ik_state == NO_INDEX) {
        return;
    }
    uint32_t last = --animator->ik_states.count;
    if (instance->ik_state != last) {
        const Buffer *states = &animator->ik_states.buffer;
        buffer_copy(animator->device, states, instance->ik_state * sizeof(IkState), states, last * sizeof(IkState),
                    sizeof(IkState));
        HostInstance *owner = animator->instances.items;
        while (owner->ik_state != last) {
            owner++;
        }
        owner->ik_state = instance->ik_state;
    }
    instance->ik_state = NO_INDEX;
}

const Buffer *animator_probes(const Animator *animator) {
    return &animator->probes;
}

uint32_t animator_probe_count(const Animator *animator) {
    return animator->ik_states.count * PROBES_PER_INSTANCE;
}

void ik_enqueue_probes(Animator *animator, const Buffer *halt, const Buffer *placements) {
    uint32_t limbs = animator->ik_states.count * LIMB_COUNT;
    if (limbs > 0) {
        LAUNCH(animator->ik_program, "aim_probes", limbs, halt, NAMED(limb_count, limbs),
               NAMED(instances, &animator->instance_buffer), NAMED(skeletons, &animator->skeleton_buffer),
               &animator->limb_sets.buffer, &animator->controls, placements, &animator->worlds,
               &animator->ik_states.buffer, &animator->probes);
    }
}

void ik_enqueue(Animator *animator, const Buffer *halt, const Buffer *placements, float dt) {
    uint32_t count = animator->ik_states.count;
    if (count > 0) {
        LAUNCH(animator->ik_program, "fit_limbs", count, halt, count, dt, NAMED(instances, &animator->instance_buffer),
               NAMED(skeletons, &animator->skeleton_buffer), &animator->limb_sets.buffer, &animator->controls,
               placements, &animator->worlds, &animator->parents.buffer, &animator->ik_states.buffer,
               &animator->probes);
    }
}
