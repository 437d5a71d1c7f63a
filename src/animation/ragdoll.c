// Allocates an instance's ragdoll state, and queues the kernel that applies its driven bones.
#include "animation/ragdoll.h"

#include "animation/animator_internal.h"
#include "base/hash.h"

// Marks the driven bones. One with no driven ancestor fades in world space, and any other bone relative to its parent.
static bool choose_bones(const HostSkeleton *skeleton, const uint32_t *nodes, uint32_t count, uint32_t first,
                         RagdollBone *bones) {
    uint32_t node_count = skeleton->shared.node_count;
    for (uint32_t node = 0; node < node_count; node++) {
        bones[node] = (RagdollBone){.driven = NO_INDEX, .frame = (uint32_t)skeleton->parents[node]};
    }
    for (uint32_t i = 0; i < count; i++) {
        if (nodes[i] >= node_count || bones[nodes[i]].driven != NO_INDEX) {
            return FAIL("a ragdoll cannot have node %u: it names each of the model's %u nodes at most once", nodes[i],
                        node_count);
        }
        bones[nodes[i]].driven = first + i;
    }
    for (uint32_t i = 0; i < count; i++) {
        int32_t above = skeleton->parents[nodes[i]];
        while (above >= 0 && bones[above].driven == NO_INDEX) {
            above = skeleton->parents[above];
        }
        bones[nodes[i]].frame = above < 0 ? NO_INDEX : bones[nodes[i]].frame;
    }
    return true;
}

// A reused instance that asks for different nodes keeps its Ragdoll record, and gets new bones.
static bool append_ragdoll(Animator *animator, uint32_t instance, const uint32_t *nodes, uint32_t count) {
    Device *device = animator->device;
    HostInstance *host = &animator->instances.items[instance];
    const HostSkeleton *skeleton = animator->skeletons.items[host->shared.skeleton];
    Ragdoll ragdoll = {.instance = instance, .is_wanted = true};
    RagdollBone *bones = NEW(RagdollBone, skeleton->shared.node_count);
    Affine *matrices = NEW(Affine, count);
    uint32_t first_driven = 0, node_count = skeleton->shared.node_count;
    bool has_driven =
        bones && matrices && table_append(device, &animator->driven, matrices, count, sizeof *matrices, &first_driven);
    bool ok = has_driven && choose_bones(skeleton, nodes, count, first_driven, bones) &&
              table_append(device, &animator->ragdoll_bones, bones, node_count, sizeof *bones, &ragdoll.first_bone);
    if (ok) {
        range_pool_give(&animator->driven.spare, host->first_driven, host->driven_count);
        range_pool_give(&animator->ragdoll_bones.spare, host->first_ragdoll_bone,
                        host->ragdoll == NO_INDEX ? 0 : node_count);
        host->first_driven = first_driven;
        host->driven_count = count;
        host->first_ragdoll_bone = ragdoll.first_bone;
    } else if (has_driven) {
        range_pool_give(&animator->driven.spare, first_driven, count);
    }
    free(bones);
    free(matrices);
    if (ok && host->ragdoll != NO_INDEX) {
        buffer_upload(device, &animator->ragdolls.buffer, host->ragdoll * sizeof ragdoll, &ragdoll, sizeof ragdoll);
        return device_ok(device);
    }
    return ok && table_append(device, &animator->ragdolls, &ragdoll, 1, sizeof ragdoll, &host->ragdoll);
}

bool animator_prepare_ragdolls(Animator *animator) {
    return require_program(animator->device, &animator->ragdoll_program, RAGDOLL_PROGRAM);
}

uint32_t animator_add_ragdoll(Animator *animator, uint32_t instance, const uint32_t *nodes, uint32_t node_count) {
    HostInstance *host = find_instance(animator, instance);
    if (!host) {
        return NO_INDEX;
    }
    uint64_t hash = hash_bytes(HASH_START, nodes, node_count * sizeof *nodes);
    if (host->ragdoll == NO_INDEX || host->driven_hash != hash) {
        if (!animator_prepare_ragdolls(animator) || !append_ragdoll(animator, instance, nodes, node_count)) {
            return NO_INDEX;
        }
    } else if (!host->wants_ragdoll) {
        buffer_fill(animator->device, &animator->ragdolls.buffer,
                    host->ragdoll * sizeof(Ragdoll) + offsetof(Ragdoll, is_wanted), true, sizeof(uint32_t));
    }
    host->driven_hash = hash;
    host->wants_ragdoll = true;
    return host->first_driven;
}

const Buffer *animator_driven_bones(const Animator *animator) {
    return &animator->driven.buffer;
}

void ragdoll_enqueue(Animator *animator, const Buffer *halt, float dt) {
    uint32_t count = animator->ragdolls.count;
    if (count > 0) {
        LAUNCH(animator->ragdoll_program, "drive_bones", count, halt, count, dt,
               NAMED(instances, &animator->instance_buffer), NAMED(skeletons, &animator->skeleton_buffer),
               &animator->parents.buffer, &animator->controls, &animator->driven.buffer, &animator->ragdolls.buffer,
               &animator->ragdoll_bones.buffer, &animator->worlds);
    }
}
