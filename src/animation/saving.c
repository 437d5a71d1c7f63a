// The fades and clocks that the pose kernels keep from tick to tick. They are saved an instance at a time, with no
// places in the animator's tables, since those depend on the order in which skeletons, clips, IK and ragdolls came.
#include "animation/internal.h"
#include "compute/buffer_bytes.h"
#include "kernels/animation/ik/tables.h"
#include "kernels/animation/ragdoll/tables.h"

#include <string.h>

enum { PLAYBACKS, FADES, JOINTS, STANCES, RAGDOLLS, RAGDOLL_BONES, PARTS };

// The host's copy of the buffers. One list serves both ways, so that saving and loading cannot disagree.
typedef struct Transfer {
    const Animator *animator;
    const Buffer *buffers[PARTS];
    char *copies[PARTS];
    ByteWriter *writer; // NULL when loading
    ByteReader *reader;
} Transfer;

static uint64_t fingerprint(const Animator *animator) {
    uint32_t lanes = device_lanes(animator->device);
    uint64_t hash = HASH_VALUE(kernels_fingerprint(animation_kernels), lanes);
    for (uint32_t i = 0; i < animator->instances.count; i++) {
        const HostSkeleton *skeleton = animator->skeletons.items[animator->instances.items[i].shared.skeleton];
        hash = HASH_VALUE(hash, skeleton->shared.node_count);
        for (uint32_t clip = 0; clip < skeleton->clips.count; clip++) {
            hash = HASH_VALUE(hash, skeleton->clips.items[clip].key_count);
        }
    }
    return hash;
}

// A part that only one side has is passed over.
static void move_block(const Transfer *transfer, void *data, size_t size) {
    if (transfer->writer) {
        bytes_put_block(transfer->writer, data, size);
        return;
    }
    ByteReader block = bytes_get_block(transfer->reader);
    if (size > 0 && block.left == size) {
        memcpy(data, block.at, size);
    }
}

// A cursor is saved as counted from its clip's first key.
static void shift_cursors(Playback *playback, const HostSkeleton *skeleton, bool to_table) {
    for (int i = 0; i < 2 * LAYER_COUNT; i++) {
        Cursor *cursor = &playback->now[i / 2].cursors[i % 2];
        uint32_t first = cursor->clip < skeleton->clips.count ? skeleton->clips.items[cursor->clip].keys : 0;
        cursor->key += to_table ? first : -first;
        cursor->next_key += to_table ? first : -first;
    }
}

static void move_ragdoll(const Transfer *transfer, const HostInstance *instance, uint32_t node_count) {
    const size_t header = offsetof(Ragdoll, is_wanted), bone_header = offsetof(RagdollBone, turn);
    uint32_t has_ragdoll = instance->ragdoll != NO_INDEX, was_saved = has_ragdoll;
    move_block(transfer, &was_saved, sizeof was_saved);
    Ragdoll spare = {0}, *ragdoll = has_ragdoll ? (Ragdoll *)transfer->copies[RAGDOLLS] + instance->ragdoll : &spare;
    for (uint32_t node = 0; was_saved && node < node_count; node++) {
        RagdollBone unused, *bones = (RagdollBone *)transfer->copies[RAGDOLL_BONES] + ragdoll->first_bone;
        move_block(transfer, (char *)(has_ragdoll ? bones + node : &unused) + bone_header, sizeof unused - bone_header);
    }
    move_block(transfer, (char *)ragdoll + header, sizeof spare - header);
}

static void move_instance(const Transfer *transfer, uint32_t index) {
    const Animator *animator = transfer->animator;
    const HostInstance *instance = &animator->instances.items[index];
    const HostSkeleton *skeleton = animator->skeletons.items[instance->shared.skeleton];
    const size_t group = sizeof(float) * FADE_ROWS * device_lanes(animator->device),
                 header = offsetof(Stance, position);
    Playback *playback = (Playback *)transfer->copies[PLAYBACKS] + index;
    shift_cursors(playback, skeleton, false);
    move_block(transfer, playback, sizeof *playback);
    shift_cursors(playback, skeleton, true);
    move_block(transfer, transfer->copies[FADES] + instance->shared.first_group * group,
               skeleton->shared.group_count * group);
    move_block(transfer, (Affine *)transfer->copies[JOINTS] + instance->shared.first_joint,
               skeleton->shared.node_count * sizeof(Affine));
    Stance spare = {0};
    Stance *stance = instance->stance == NO_INDEX ? &spare : (Stance *)transfer->copies[STANCES] + instance->stance;
    move_block(transfer, (char *)stance + header, sizeof spare - header);
    move_ragdoll(transfer, instance, skeleton->shared.node_count);
}

static bool move_everything(const Animator *animator, ByteWriter *writer, ByteReader *reader) {
    Transfer transfer = {animator,
                         {&animator->playbacks, &animator->fades, &animator->joints, &animator->stances.buffer,
                          &animator->ragdolls.buffer, &animator->ragdoll_bones.buffer},
                         .writer = writer,
                         .reader = reader};
    bool ok = true;
    for (int part = 0; ok && part < PARTS; part++) {
        const Buffer *buffer = transfer.buffers[part];
        transfer.copies[part] = allocate(buffer->size, 1);
        ok = transfer.copies[part] && buffer_read(animator->device, buffer, 0, transfer.copies[part], buffer->size);
    }
    for (uint32_t i = 0; ok && i < animator->instances.count; i++) {
        move_instance(&transfer, i);
    }
    for (int part = 0; ok && reader && part < PARTS; part++) {
        buffer_write(animator->device, transfer.buffers[part], 0, transfer.copies[part], transfer.buffers[part]->size);
    }
    device_finish(animator->device);
    for (int part = 0; part < PARTS; part++) {
        free(transfer.copies[part]);
    }
    return ok;
}

void animator_save(const Animator *animator, ByteWriter *writer) {
    uint64_t mark = fingerprint(animator);
    BYTES_PUT(writer, mark);
    if (!move_everything(animator, writer, NULL)) {
        writer->failed = true;
    }
}

void animator_load(Animator *animator, ByteReader *reader) {
    uint64_t mark;
    BYTES_GET(reader, mark);
    animator->was_loaded = mark == fingerprint(animator);
    if (animator->was_loaded && !move_everything(animator, NULL, reader)) {
        reader->failed = true;
    }
}

bool animator_was_loaded(const Animator *animator) {
    return animator->was_loaded;
}
