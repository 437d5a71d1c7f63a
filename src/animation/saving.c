// The fades and clocks that the pose kernels keep from tick to tick.
#include "animation/internal.h"
#include "compute/buffer_bytes.h"

extern const EmbeddedFile animation_kernels[];

// Playbacks hold places in the baked clips, so they also depend on the models being the same.
static uint64_t fingerprint(const Animator *animator) {
    const uint64_t layout[] = {device_lanes(animator->device), animator->joint_count, animator->clips.count,
                               animator->times.count, animator->baked.count};
    return HASH_VALUE(kernels_fingerprint(animation_kernels), layout);
}

void animator_save(const Animator *animator, ByteWriter *writer) {
    Device *device = animator->device;
    uint64_t mark = fingerprint(animator);
    BYTES_PUT(writer, mark);
    buffer_save(device, &animator->playbacks, animator->instances.count * sizeof(Playback), writer);
    buffer_save(device, &animator->fades, animator->group_count * sizeof(float) * FADE_ROWS * device_lanes(device),
                writer);
    buffer_save(device, &animator->joints, animator->joint_count * sizeof(Affine), writer);
}

void animator_load(Animator *animator, ByteReader *reader) {
    uint64_t mark;
    BYTES_GET(reader, mark);
    if (mark == fingerprint(animator)) {
        buffer_load(animator->device, &animator->playbacks, reader);
        buffer_load(animator->device, &animator->fades, reader);
        buffer_load(animator->device, &animator->joints, reader);
    }
}
