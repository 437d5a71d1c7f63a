#include "animation/ragdoll.h"

#include "animation/internal.h"
#include "base/hash.h"
#include "kernels/animation/ragdoll/tables.h"

static bool choose_bones(const HostSkeleton *skeleton, const uint32_t *nodes, uint32_t count, uint32_t first,
                         RagdollBone *bones) {
    uint32_t node_count = skeleton->shared.node_count;
    for (uint32_t node = 0; node < node_count; node++) {
        bones[node] = (RagdollBone){.dictated = NO_INDEX, .frame = (uint32_t)skeleton->parents[node]};
    }
    for (uint32_t i = 0; i < count; i++) {
        if (nodes[i] >= node_count || bones[nodes[i]].dictated != NO_INDEX) {
            return FAIL("a ragdoll cannot have node %u: it names each of the model's %u nodes at most once", nodes[i],
                        node_count);
        }
        bones[nodes[i]].dictated = first + i;
    }
    for (uint32_t i = 0; i < count; i++) {
        int32_t above = skeleton->parents[nodes[i]];
        while (above >= 0 && bones[above].dictated == NO_INDEX) {
            above = skeleton->parents[above];
        }
        bones[nodes[i]].frame = above < 0 ? NO_INDEX : bones[nodes[i]].frame;
    }
    return true;
}

// A reused instance that asks for other nodes gets new bones in its old record.
static bool append_ragdoll(Animator *animator, uint32_t instance, const uint32_t *nodes, uint32_t count) {
    Device *device = animator->device;
    HostInstance *host = &animator->instances.items[instance];
    const HostSkeleton *skeleton = animator->skeletons.items[host->shared.skeleton];
    Ragdoll ragdoll = {.instance = instance, .is_wanted = true};
    RagdollBone *bones = NEW(RagdollBone, skeleton->shared.node_count);
    Affine *matrices = NEW(Affine, count);
    bool ok = bones && matrices && choose_bones(skeleton, nodes, count, animator->dictated.count, bones) &&
              table_append(device, &animator->dictated, matrices, count, sizeof *matrices, &host->first_dictated) &&
              table_append(device, &animator->ragdoll_bones, bones, skeleton->shared.node_count, sizeof *bones,
                           &ragdoll.first_bone);
    free(bones);
    free(matrices);
    if (ok && host->ragdoll != NO_INDEX) {
        buffer_upload(device, &animator->ragdolls.buffer, host->ragdoll * sizeof ragdoll, &ragdoll, sizeof ragdoll);
        return device_ok(device);
    }
    return ok && table_append(device, &animator->ragdolls, &ragdoll, 1, sizeof ragdoll, &host->ragdoll);
}

bool animator_prepare_ragdolls(Animator *animator) {
    if (!animator->ragdoll_program) {
        const ProgramDef def = {
            .title = "ragdoll", .files = animation_kernels, .main = "kernels/animation/ragdoll/ragdoll.cl"};
        animator->ragdoll_program = program_load(animator->device, &def);
    }
    return animator->ragdoll_program;
}

uint32_t animator_add_ragdoll(Animator *animator, uint32_t instance, const uint32_t *nodes, uint32_t node_count) {
    HostInstance *host = find_instance(animator, instance);
    if (!host) {
        return NO_INDEX;
    }
    uint64_t hash = hash_bytes(HASH_START, nodes, node_count * sizeof *nodes);
    if (host->ragdoll != NO_INDEX && host->dictated_hash == hash) {
        if (!host->wants_ragdoll) {
            buffer_fill(animator->device, &animator->ragdolls.buffer,
                        host->ragdoll * sizeof(Ragdoll) + offsetof(Ragdoll, is_wanted), true, sizeof(uint32_t));
        }
        host->wants_ragdoll = true;
        return host->first_dictated;
    }
    if (!animator_prepare_ragdolls(animator) || !append_ragdoll(animator, instance, nodes, node_count)) {
        return NO_INDEX;
    }
    host->dictated_hash = hash;
    host->wants_ragdoll = true;
    return host->first_dictated;
}

const Buffer *animator_dictated(const Animator *animator) {
    return &animator->dictated.buffer;
}

void ragdoll_restart(Animator *animator, HostInstance *instance) {
    instance->wants_ragdoll = false;
    const size_t kept = offsetof(Ragdoll, is_wanted);
    if (instance->ragdoll != NO_INDEX) {
        buffer_fill(animator->device, &animator->ragdolls.buffer, instance->ragdoll * sizeof(Ragdoll) + kept, 0,
                    sizeof(Ragdoll) - kept);
    }
}

void ragdoll_enqueue(Animator *animator, const Buffer *halt, float dt) {
    uint32_t count = animator->ragdolls.count;
    if (count > 0) {
        LAUNCH(animator->ragdoll_program, "dictate_bones", count, halt, count, dt, &animator->instance_buffer,
               &animator->skeleton_buffer, &animator->parents.buffer, &animator->controls, &animator->dictated.buffer,
               &animator->ragdolls.buffer, &animator->ragdoll_bones.buffer, &animator->joints);
    }
}
