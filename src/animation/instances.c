// Adds, vacates and restarts the animator's instances.
#include "animation/animator_internal.h"

static size_t fade_bytes(const Animator *animator, size_t groups) {
    return groups * FADE_ROWS * device_lanes(animator->device) * sizeof(float);
}

HostInstance *find_instance(const Animator *animator, uint32_t instance) {
    bool exists = instance < animator->instances.count;
    return exists || FAIL("there is no instance %u", instance) ? &animator->instances.items[instance] : NULL;
}

// Zeroes one item of a buffer, except for its first `kept` bytes. NO_INDEX does nothing.
static void clear_item(const Animator *animator, const Buffer *buffer, uint32_t index, size_t size, size_t kept) {
    if (index != NO_INDEX) {
        buffer_fill(animator->device, buffer, index * size + kept, 0, size - kept);
    }
}

uint32_t animator_add_instance(Animator *animator, uint32_t skeleton) {
    const HostSkeleton *host = find_skeleton(animator, skeleton);
    if (!host) {
        return NO_INDEX;
    }
    const Skeleton *shared = &host->shared;
    Device *device = animator->device;
    Instance instance = {skeleton, animator->bone_count, animator->group_count};
    uint32_t index = animator->instances.count;
    size_t total_bones = (size_t)instance.first_bone + shared->node_count;

    buffer_reserve(device, &animator->controls, (index + 1) * sizeof(PoseControl));
    buffer_reserve(device, &animator->playbacks, (index + 1) * sizeof(Playback));
    buffer_reserve(device, &animator->fades, fade_bytes(animator, (size_t)instance.first_group + shared->group_count));
    buffer_reserve(device, &animator->worlds, total_bones * sizeof(Affine));
    if (device_lanes(device) == 1) {
        buffer_reserve(device, &animator->locals, total_bones * sizeof(Affine));
        buffer_reserve(device, &animator->owners, total_bones * sizeof index);
        buffer_fill(device, &animator->owners, instance.first_bone * sizeof index, index,
                    shared->node_count * sizeof index);
    }
    buffer_upload(device, &animator->instance_buffer, index * sizeof instance, &instance, sizeof instance);
    if (!device_ok(device) ||
        !ARRAY_PUSH(animator->instances,
                    (HostInstance){.shared = instance, .ik_state = NO_INDEX, .ragdoll = NO_INDEX})) {
        return NO_INDEX;
    }
    animator->bone_count += shared->node_count;
    animator->group_count += shared->group_count;
    morphs_renew(animator, index);
    springs_renew(animator, index);
    return index;
}

uint32_t animator_add_vacant_instance(Animator *animator, uint32_t node_count) {
    uint32_t blank = skeleton_blank(animator, node_count);
    uint32_t index = blank == NO_INDEX ? NO_INDEX : animator_add_instance(animator, blank);
    if (index != NO_INDEX) {
        animator->instances.items[index].blank = blank;
    }
    return index;
}

void animator_occupy_instance(Animator *animator, uint32_t instance, uint32_t skeleton) {
    animator->instances.items[instance].shared.skeleton = skeleton;
    buffer_fill(animator->device, &animator->instance_buffer,
                instance * sizeof(Instance) + offsetof(Instance, skeleton), skeleton, sizeof skeleton);
    morphs_renew(animator, instance);
    springs_renew(animator, instance);
}

void animator_vacate_instance(Animator *animator, uint32_t instance) {
    HostInstance *host = &animator->instances.items[instance];
    ik_remove_state(animator, host);
    animator_restart_instance(animator, instance);
    animator_occupy_instance(animator, instance, host->blank);
    host->driven_hash = 0; // the next skeleton may join the same nodes differently
}

void animator_restart_instance(Animator *animator, uint32_t instance) {
    HostInstance *host = find_instance(animator, instance);
    if (!host) {
        return;
    }
    uint32_t groups = animator->skeletons.items[host->shared.skeleton]->shared.group_count;
    clear_item(animator, &animator->playbacks, instance, sizeof(Playback), 0);
    buffer_fill(animator->device, &animator->fades, fade_bytes(animator, host->shared.first_group), 0,
                fade_bytes(animator, groups));
    clear_item(animator, &animator->ik_states.buffer, host->ik_state, sizeof(IkState), offsetof(IkState, position));
    clear_item(animator, &animator->ragdolls.buffer, host->ragdoll, sizeof(Ragdoll), offsetof(Ragdoll, is_wanted));
    host->wants_ragdoll = false;
    springs_restart(animator, host);
}

uint32_t animator_first_bone(const Animator *animator, uint32_t instance) {
    return animator->instances.items[instance].shared.first_bone;
}
