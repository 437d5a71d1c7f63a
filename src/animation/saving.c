// The fades and clocks that the pose kernels keep from tick to tick.
#include "animation/internal.h"
#include "compute/buffer_bytes.h"
#include "kernels/animation/ik/tables.h"
#include "kernels/animation/ragdoll/tables.h"

// Playbacks hold places in the baked clips, so they also depend on the models being the same.
static uint64_t fingerprint(const Animator *animator) {
    const uint64_t layout[] = {device_lanes(animator->device), animator->joint_count, animator->clips.count,
                               animator->times.count, animator->baked.count};
    uint64_t hash = HASH_VALUE(kernels_fingerprint(animation_kernels), layout);
    for (uint32_t i = 0; i < animator->instances.count; i++) {
        const HostInstance *instance = &animator->instances.items[i];
        const uint64_t places[] = {instance->shared.skeleton, instance->stance, instance->ragdoll,
                                   instance->first_dictated, instance->dictated_hash};
        hash = HASH_VALUE(hash, places);
    }
    return hash;
}

void animator_save(const Animator *animator, ByteWriter *writer) {
    Device *device = animator->device;
    uint64_t mark = fingerprint(animator);
    BYTES_PUT(writer, mark);
    buffer_save(device, &animator->playbacks, animator->instances.count * sizeof(Playback), writer);
    buffer_save(device, &animator->fades, animator->group_count * sizeof(float) * FADE_ROWS * device_lanes(device),
                writer);
    buffer_save(device, &animator->joints, animator->joint_count * sizeof(Affine), writer);
    buffer_save(device, &animator->stances.buffer, animator->stances.count * sizeof(Stance), writer);
    buffer_save(device, &animator->ragdolls.buffer, animator->ragdolls.count * sizeof(Ragdoll), writer);
    buffer_save(device, &animator->ragdoll_bones.buffer, animator->ragdoll_bones.count * sizeof(RagdollBone), writer);
}

void animator_load(Animator *animator, ByteReader *reader) {
    uint64_t mark;
    BYTES_GET(reader, mark);
    if (mark == fingerprint(animator)) {
        buffer_load(animator->device, &animator->playbacks, reader);
        buffer_load(animator->device, &animator->fades, reader);
        buffer_load(animator->device, &animator->joints, reader);
        buffer_load(animator->device, &animator->stances.buffer, reader);
        buffer_load(animator->device, &animator->ragdolls.buffer, reader);
        buffer_load(animator->device, &animator->ragdoll_bones.buffer, reader);
    }
}
