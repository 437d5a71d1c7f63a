// Adds, restarts and reuses instances.
#include "animation/internal.h"

static size_t fade_bytes(const Animator *animator, size_t groups) {
    return groups * FADE_ROWS * device_lanes(animator->device) * sizeof(float);
}

HostInstance *find_instance(const Animator *animator, uint32_t instance) {
    if (instance >= animator->instances.count || animator->instances.items[instance].shared.is_removed) {
        error_set("there is no instance %u", instance);
        return NULL;
    }
    return &animator->instances.items[instance];
}

static void set_removed(Animator *animator, uint32_t instance, bool is_removed) {
    animator->instances.items[instance].shared.is_removed = is_removed;
    buffer_fill(animator->device, &animator->instance_buffer,
                instance * sizeof(Instance) + offsetof(Instance, is_removed), is_removed, sizeof(uint32_t));
}

static uint32_t append_instance(Animator *animator, uint32_t skeleton, const Skeleton *shared) {
    Device *device = animator->device;
    Instance instance = {skeleton, animator->joint_count, animator->group_count, false};
    uint32_t index = animator->instances.count;
    size_t joints = (size_t)instance.first_joint + shared->node_count;

    buffer_reserve(device, &animator->controls, (index + 1) * sizeof(PoseControl));
    buffer_reserve(device, &animator->playbacks, (index + 1) * sizeof(Playback));
    buffer_reserve(device, &animator->fades, fade_bytes(animator, (size_t)instance.first_group + shared->group_count));
    buffer_reserve(device, &animator->joints, joints * sizeof(Affine));
    if (device_lanes(device) == 1) {
        buffer_reserve(device, &animator->locals, joints * sizeof(Affine));
        buffer_reserve(device, &animator->owners, joints * sizeof index);
        buffer_fill(device, &animator->owners, instance.first_joint * sizeof index, index,
                    shared->node_count * sizeof index);
    }
    buffer_upload(device, &animator->instance_buffer, index * sizeof instance, &instance, sizeof instance);
    if (!device_ok(device) ||
        !ARRAY_PUSH(animator->instances, (HostInstance){.shared = instance, .stance = NO_INDEX, .ragdoll = NO_INDEX})) {
        return NO_INDEX;
    }
    animator->joint_count += shared->node_count;
    animator->group_count += shared->group_count;
    return index;
}

uint32_t animator_add_instance(Animator *animator, uint32_t skeleton) {
    HostSkeleton *host = find_skeleton(animator, skeleton);
    if (!host) {
        return NO_INDEX;
    }
    if (host->removed.count == 0) {
        return append_instance(animator, skeleton, &host->shared);
    }
    uint32_t index = host->removed.items[--host->removed.count];
    set_removed(animator, index, false);
    animator_restart_instance(animator, index);
    return device_ok(animator->device) ? index : NO_INDEX;
}

void animator_restart_instance(Animator *animator, uint32_t instance) {
    HostInstance *host = find_instance(animator, instance);
    if (!host) {
        return;
    }
    uint32_t groups = animator->skeletons.items[host->shared.skeleton]->shared.group_count;
    buffer_fill(animator->device, &animator->playbacks, instance * sizeof(Playback), 0, sizeof(Playback));
    buffer_fill(animator->device, &animator->fades, fade_bytes(animator, host->shared.first_group), 0,
                fade_bytes(animator, groups));
    ik_restart(animator, host);
    ragdoll_restart(animator, host);
}

void animator_remove_instance(Animator *animator, uint32_t instance) {
    const HostInstance *host = find_instance(animator, instance);
    if (host) {
        set_removed(animator, instance, true);
        // With no memory for this it is merely never reused.
        (void)ARRAY_PUSH(animator->skeletons.items[host->shared.skeleton]->removed, instance);
    }
}

uint32_t animator_first_joint(const Animator *animator, uint32_t instance) {
    return animator->instances.items[instance].shared.first_joint;
}
