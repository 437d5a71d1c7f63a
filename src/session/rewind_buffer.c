// A ring of past snapshots, and the remapping of their models after a restore.
#include "session/rewind_buffer.h"

#include "animation/instance/character_asset.h"
#include "world/world.h"

#include <math.h>
#include <string.h>

typedef struct OldModel {
    uint64_t serial;
    uint32_t node_count;
} OldModel;

struct ModelList {
    uint32_t count;
    OldModel models[];
};

static RewindSlot *slot_at(const RewindBuffer *rewind_buffer, uint32_t index) {
    return &rewind_buffer->slots[(rewind_buffer->first + index) % rewind_buffer->capacity];
}

static TickSnapshot *snapshot_at(const RewindBuffer *rewind_buffer, uint32_t index) {
    return &slot_at(rewind_buffer, index)->snapshot;
}

static void free_slot(RewindBuffer *rewind_buffer, RewindSlot *slot) {
    tick_snapshot_free(&slot->snapshot);
    rewind_buffer->size -= slot->size;
    slot->size = 0;
}

// Its slot keeps its memory.
static RewindSlot *drop_oldest(RewindBuffer *rewind_buffer) {
    RewindSlot *oldest = slot_at(rewind_buffer, 0);
    rewind_buffer->first = (rewind_buffer->first + 1) % rewind_buffer->capacity;
    rewind_buffer->count--;
    return oldest;
}

// Reusing the oldest snapshot's memory saves allocating it, and copying the shapes that have not changed.
static RewindSlot *add_newest(RewindBuffer *rewind_buffer, size_t size, size_t budget) {
    RewindSlot *slot = slot_at(rewind_buffer, rewind_buffer->count);
    if (rewind_buffer->count == rewind_buffer->capacity) {
        drop_oldest(rewind_buffer);
    } else if (!slot->size && rewind_buffer->count > 1 && rewind_buffer->size + size > budget) {
        RewindSlot *oldest = drop_oldest(rewind_buffer);
        *slot = *oldest;
        *oldest = (RewindSlot){0};
    }
    // A snapshot's arrays never shrink.
    if (slot->size > 2 * size) {
        free_slot(rewind_buffer, slot);
    }
    rewind_buffer->size += MAX(slot->size, size) - slot->size;
    slot->size = MAX(slot->size, size);
    rewind_buffer->count++;
    return slot;
}

TickSnapshot *rewind_buffer_next(RewindBuffer *rewind_buffer, const keel_session *session, const TickSnapshot *latest,
                                 size_t budget) {
    if (session->level.rewind <= 0 || world_tick_count(session->world) % session_rewind_interval(session) != 0) {
        return NULL;
    }
    if (!rewind_buffer->slots) {
        double interval = session_rewind_interval(session) * world_tick_duration(session->world);
        rewind_buffer->capacity = 2 + (uint32_t)ceil(session->level.rewind / interval);
        rewind_buffer->slots = NEW(RewindSlot, rewind_buffer->capacity);
    }
    if (!rewind_buffer->slots) {
        return NULL;
    }
    RewindSlot *slot = add_newest(rewind_buffer, capture_size(latest->capture) + session->level.state_size, budget);
    for (uint32_t i = rewind_buffer->count; rewind_buffer->size > budget && i < rewind_buffer->capacity; i++) {
        free_slot(rewind_buffer, slot_at(rewind_buffer, i));
    }
    while (rewind_buffer->size > budget && rewind_buffer->count > 2) {
        free_slot(rewind_buffer, drop_oldest(rewind_buffer));
    }
    return &slot->snapshot;
}

uint64_t rewind_buffer_first_tick(const RewindBuffer *rewind_buffer) {
    return rewind_buffer->count ? snapshot_at(rewind_buffer, 0)->tick : UINT64_MAX;
}

TickSnapshotPair rewind_buffer_view(const RewindBuffer *rewind_buffer, double tick, const TickSnapshot *present) {
    uint32_t index = rewind_buffer->count - 1;
    while (index > 0 && (double)snapshot_at(rewind_buffer, index)->tick > tick) {
        index--;
    }
    const TickSnapshot *before = snapshot_at(rewind_buffer, index),
                       *after = index + 1 < rewind_buffer->count ? snapshot_at(rewind_buffer, index + 1) : present;
    return tick_snapshot_pair(before, after,
                              (tick - (double)before->tick) / fmax((double)(after->tick - before->tick), 1));
}

void rewind_buffer_truncate(RewindBuffer *rewind_buffer, uint64_t tick) {
    while (rewind_buffer->count && snapshot_at(rewind_buffer, rewind_buffer->count - 1)->tick > tick) {
        rewind_buffer->count--;
    }
}

void rewind_buffer_free(RewindBuffer *rewind_buffer) {
    for (uint32_t i = 0; rewind_buffer->slots && i < rewind_buffer->capacity; i++) {
        free_slot(rewind_buffer, &rewind_buffer->slots[i]);
    }
    free(rewind_buffer->slots);
}

ModelList *rewind_buffer_list_models(const Snapshot *before) {
    ModelList *old_models = allocate(1, sizeof(ModelList) + before->character_count * sizeof(OldModel));
    for (; old_models && old_models->count < before->character_count; old_models->count++) {
        const Model *model = before->characters[old_models->count].model;
        old_models->models[old_models->count] =
            (OldModel){before->characters[old_models->count].model_serial, model ? model->node_count : 0};
    }
    return old_models;
}

// Maps a model in an old snapshot to the character that now has the index of one of its users. NULL if there is none,
// and then it is not drawn.
static const SnapshotCharacter *remap_model(const ModelList *old_models, const Snapshot *after, uint64_t serial) {
    for (uint32_t i = 0; serial && i < MIN(old_models->count, after->character_count); i++) {
        const SnapshotCharacter *now = &after->characters[i];
        if (old_models->models[i].serial == serial && now->model &&
            now->model->node_count == old_models->models[i].node_count) {
            return now;
        }
    }
    return NULL;
}

void rewind_buffer_remap_models(RewindBuffer *rewind_buffer, ModelList *old_models, const Snapshot *after) {
    for (uint32_t i = 0; i < rewind_buffer->count; i++) {
        const Snapshot *snapshot = capture_finish(snapshot_at(rewind_buffer, i)->capture);
        SnapshotCharacter *characters = (SnapshotCharacter *)snapshot->characters;
        for (SnapshotCharacter *each = characters; each < characters + snapshot->character_count; each++) {
            const SnapshotCharacter *now = remap_model(old_models, after, each->model_serial);
            character_asset_release(each->asset);
            each->asset = now ? character_asset_retain(now->asset) : NULL;
            each->model_serial = now ? now->model_serial : 0;
            each->model = now ? now->model : NULL;
            each->hidden = now ? now->hidden : NULL;
            memset((void *)each->state.layers, 0, sizeof each->state.layers);
        }
    }
    free(old_models);
}
