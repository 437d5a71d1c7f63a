// Saves and loads the state that the pose kernels keep between ticks. It goes instance by instance, with no indices
// into the animator's tables, because those depend on the order in which skeletons, clips, IK and ragdolls were added.
#include "animation/animator_internal.h"
#include "base/row_check.h"
#include "compute/buffer_bytes.h"

#include <string.h>

enum {
    PLAYBACKS,
    FADES,
    BONE_MATRICES,
    IK_STATES,
    RAGDOLLS,
    RAGDOLL_BONES,
    MORPHS,
    MORPH_WEIGHTS,
    SPRING_STATES,
    PARTS = SPRING_STATES + SPRING_LINKS
};

// Host copies of the buffers. The same code walks them for saving and loading, so that the two cannot disagree.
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
        hash = HASH_VALUE(hash, skeleton->morph_count);
        hash = HASH_VALUE(hash, skeleton->springs.counts);
        for (uint32_t clip = 0; clip < skeleton->clips.count; clip++) {
            hash = HASH_VALUE(hash, skeleton->clips.items[clip].key_count);
        }
    }
    return hash;
}

// When loading, a block of another size is skipped: only one of the two animators has that part.
static void transfer_block(const Transfer *transfer, void *data, size_t size) {
    if (transfer->writer) {
        bytes_put_block(transfer->writer, data, size);
        return;
    }
    ByteReader block = bytes_get_block(transfer->reader);
    if (size > 0 && block.left == size) {
        memcpy(data, block.at, size);
    }
}

// A cursor's keys are saved relative to its clip's first key. One that was never used is all zeros, and so before that.
static void rebase_cursors(Playback *playback, const HostSkeleton *skeleton, bool to_table) {
    for (int i = 0; i < 2 * SOURCE_COUNT; i++) {
        Cursor *cursor = &playback->now[i / 2].cursors[i % 2];
        uint32_t first = cursor->clip < skeleton->clips.count ? skeleton->clips.items[cursor->clip].keys : 0;
        cursor->key = to_table ? cursor->key + first : MAX(cursor->key, first) - first;
        cursor->next_key = to_table ? cursor->next_key + first : MAX(cursor->next_key, first) - first;
    }
}

// Only the cursors' keys are indices that the kernels follow. `before` is overwritten before it is read.
static bool playback_check(const Animator *animator, const Playback *playback, const HostSkeleton *skeleton) {
    uint64_t key_size = (uint64_t)KEY_ROWS * skeleton->shared.group_count;
    for (const Source *source = playback->now; source < playback->now + SOURCE_COUNT; source++) {
        for (const Cursor *cursor = source->cursors; cursor < source->cursors + 2; cursor++) {
            if (MAX(cursor->key, cursor->next_key) + key_size > animator->baked.count ||
                !rows_check("a cursor", cursor, 1, sizeof *cursor, (WordRule[]){ANY_BITS(Cursor, clip), {0}})) {
                return false;
            }
        }
    }
    const WordRule rules[] = {RULE_RUN(Playback, now, blend_times, RULE_ANY, 0), {0}};
    return rows_check("a playback", playback, 1, sizeof *playback, rules);
}

// For a block that has no indices.
static void transfer_numbers(const Transfer *transfer, void *data, size_t size) {
    transfer_block(transfer, data, size);
    floats_clear_non_finite(data, transfer->reader ? size : 0);
}

static void transfer_ragdoll(const Transfer *transfer, const HostInstance *instance, uint32_t node_count) {
    const size_t header = offsetof(Ragdoll, is_wanted), bone_header = offsetof(RagdollBone, rotation);
    uint32_t has_ragdoll = instance->ragdoll != NO_INDEX, was_saved = has_ragdoll;
    transfer_block(transfer, &was_saved, sizeof was_saved);
    Ragdoll dummy = {0}, *ragdoll = has_ragdoll ? (Ragdoll *)transfer->copies[RAGDOLLS] + instance->ragdoll : &dummy;
    for (uint32_t node = 0; was_saved && node < node_count; node++) {
        RagdollBone unused, *bones = (RagdollBone *)transfer->copies[RAGDOLL_BONES] + ragdoll->first_bone;
        transfer_numbers(transfer, (char *)(has_ragdoll ? bones + node : &unused) + bone_header,
                         sizeof unused - bone_header);
    }
    transfer_numbers(transfer, (char *)ragdoll + header, sizeof dummy - header);
}

static void transfer_instance(const Transfer *transfer, uint32_t index) {
    const Animator *animator = transfer->animator;
    const HostInstance *instance = &animator->instances.items[index];
    const HostSkeleton *skeleton = animator->skeletons.items[instance->shared.skeleton];
    const size_t group = sizeof(float) * FADE_ROWS * device_lanes(animator->device),
                 header = offsetof(IkState, position);
    Playback *playback = (Playback *)transfer->copies[PLAYBACKS] + index;
    rebase_cursors(playback, skeleton, false);
    transfer_block(transfer, playback, sizeof *playback);
    rebase_cursors(playback, skeleton, true);
    if (transfer->reader && !playback_check(animator, playback, skeleton)) {
        transfer->reader->failed = true;
    }
    transfer_numbers(transfer, transfer->copies[FADES] + instance->shared.first_group * group,
                     skeleton->shared.group_count * group);
    transfer_numbers(transfer, (Affine *)transfer->copies[BONE_MATRICES] + instance->shared.first_bone,
                     skeleton->shared.node_count * sizeof(Affine));
    IkState dummy = {0};
    IkState *ik_state =
        instance->ik_state == NO_INDEX ? &dummy : (IkState *)transfer->copies[IK_STATES] + instance->ik_state;
    transfer_numbers(transfer, (char *)ik_state + header, sizeof dummy - header);
    transfer_ragdoll(transfer, instance, skeleton->shared.node_count);
    for (uint32_t i = instance->first_morph; i < instance->first_morph + instance->morph_count; i++) {
        transfer_numbers(transfer, &((Morph *)transfer->copies[MORPHS])[i].fade, sizeof(MorphFade));
        transfer_numbers(transfer, (float *)transfer->copies[MORPH_WEIGHTS] + i, sizeof(float));
    }
    for (int table = 0; instance->springs[SPRING_CHAINS].count && table < SPRING_LINKS; table++) {
        transfer_numbers(transfer,
                         transfer->copies[SPRING_STATES + table] +
                             instance->springs[table].first * spring_state_size(table),
                         instance->springs[table].count * spring_state_size(table));
    }
}

static bool transfer_all(const Animator *animator, ByteWriter *writer, ByteReader *reader) {
    Transfer transfer = {animator,
                         {&animator->playbacks, &animator->fades, &animator->worlds, &animator->ik_states.buffer,
                          &animator->ragdolls.buffer, &animator->ragdoll_bones.buffer, &animator->morphs.buffer,
                          &animator->morph_weights, &animator->secondary.states[SPRING_CHAINS],
                          &animator->secondary.states[SPRING_BONES], &animator->secondary.states[SPRING_COLLIDERS]},
                         .writer = writer,
                         .reader = reader};
    bool ok = true;
    for (int part = 0; ok && part < PARTS; part++) {
        const Buffer *buffer = transfer.buffers[part];
        transfer.copies[part] = allocate(buffer->size, 1);
        ok = transfer.copies[part] && buffer_read(animator->device, buffer, 0, transfer.copies[part], buffer->size);
    }
    for (uint32_t i = 0; ok && i < animator->instances.count; i++) {
        transfer_instance(&transfer, i);
    }
    for (int part = 0; ok && reader && !reader->failed && part < PARTS; part++) {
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
    if (!transfer_all(animator, writer, NULL)) {
        writer->failed = true;
    }
}

void animator_load(Animator *animator, ByteReader *reader) {
    uint64_t mark;
    BYTES_GET(reader, mark);
    animator->was_loaded = mark == fingerprint(animator);
    if (animator->was_loaded && !transfer_all(animator, NULL, reader)) {
        reader->failed = true;
    }
}

bool animator_was_loaded(const Animator *animator) {
    return animator->was_loaded;
}
