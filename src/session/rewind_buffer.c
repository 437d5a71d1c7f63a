#include "session/rewind_buffer.h"

#include "world/world.h"

#include <math.h>
#include <string.h>

static const double most_bytes = 192 << 20;

typedef struct Role {
    const Model *model; // only compared, once the restore has freed it
    uint32_t node_count;
} Role;

struct Casting {
    uint32_t count;
    Role roles[];
};

static TickSnapshot *shot_at(const RewindBuffer *rewind_buffer, uint32_t index) {
    return &rewind_buffer->shots[(rewind_buffer->first + index) % rewind_buffer->capacity];
}

static uint32_t capacity_for(const keel_session *session, const Snapshot *snapshot) {
    size_t bytes = snapshot->shape_count * sizeof(SnapshotShape) + snapshot->pose_count * sizeof(Pose) +
                   snapshot->joint_count * sizeof(Affine) + snapshot->link_count * sizeof(Joint);
    double beats = session->level.rewind / (session_beat(session) * world_tick_duration(session->world));
    return 2 + (uint32_t)fmin(ceil(beats), most_bytes / (double)(bytes + 1));
}

TickSnapshot *rewind_buffer_next(RewindBuffer *rewind_buffer, const keel_session *session, const TickSnapshot *latest) {
    if (session->level.rewind <= 0 || world_tick_count(session->world) % session_beat(session) != 0) {
        return NULL;
    }
    if (!rewind_buffer->shots) {
        rewind_buffer->capacity = capacity_for(session, capture_finish(latest->capture));
        rewind_buffer->shots = NEW(TickSnapshot, rewind_buffer->capacity);
    }
    if (!rewind_buffer->shots) {
        return NULL;
    }
    rewind_buffer->first += rewind_buffer->count == rewind_buffer->capacity;
    rewind_buffer->first %= rewind_buffer->capacity;
    rewind_buffer->count = MIN(rewind_buffer->count + 1, rewind_buffer->capacity);
    return shot_at(rewind_buffer, rewind_buffer->count - 1);
}

uint64_t rewind_buffer_first_tick(const RewindBuffer *rewind_buffer) {
    return rewind_buffer->count ? shot_at(rewind_buffer, 0)->tick : UINT64_MAX;
}

TickSnapshotPair rewind_buffer_view(const RewindBuffer *rewind_buffer, double tick, const TickSnapshot *present) {
    uint32_t index = rewind_buffer->count - 1;
    while (index > 0 && (double)shot_at(rewind_buffer, index)->tick > tick) {
        index--;
    }
    const TickSnapshot *before = shot_at(rewind_buffer, index),
                       *after = index + 1 < rewind_buffer->count ? shot_at(rewind_buffer, index + 1) : present;
    return tick_snapshot_pair(before, after,
                              (tick - (double)before->tick) / fmax((double)(after->tick - before->tick), 1));
}

void rewind_buffer_cut(RewindBuffer *rewind_buffer, uint64_t tick) {
    while (rewind_buffer->count && shot_at(rewind_buffer, rewind_buffer->count - 1)->tick > tick) {
        rewind_buffer->count--;
    }
}

void rewind_buffer_free(RewindBuffer *rewind_buffer) {
    for (uint32_t i = 0; rewind_buffer->shots && i < rewind_buffer->capacity; i++) {
        tick_snapshot_free(&rewind_buffer->shots[i]);
    }
    free(rewind_buffer->shots);
}

Casting *rewind_buffer_note_cast(const Snapshot *before) {
    Casting *casting = allocate(1, sizeof(Casting) + before->character_count * sizeof(Role));
    for (; casting && casting->count < before->character_count; casting->count++) {
        const Model *model = before->characters[casting->count].model;
        casting->roles[casting->count] = (Role){model, model ? model->node_count : 0};
    }
    return casting;
}

// Whoever now stands where someone with that model stood. With nobody, it is not drawn.
static const SnapshotCharacter *understudy(const Casting *casting, const Snapshot *after, const Model *model) {
    for (uint32_t i = 0; model && i < MIN(casting->count, after->character_count); i++) {
        const SnapshotCharacter *now = &after->characters[i];
        if (casting->roles[i].model == model && now->model && now->model->node_count == casting->roles[i].node_count) {
            return now;
        }
    }
    return NULL;
}

void rewind_buffer_recast(RewindBuffer *rewind_buffer, Casting *casting, const Snapshot *after) {
    for (uint32_t i = 0; i < rewind_buffer->count; i++) {
        const Snapshot *snapshot = capture_finish(shot_at(rewind_buffer, i)->capture);
        SnapshotCharacter *characters = (SnapshotCharacter *)snapshot->characters;
        for (SnapshotCharacter *each = characters; each < characters + snapshot->character_count; each++) {
            const SnapshotCharacter *now = understudy(casting, after, each->model);
            each->model = now ? now->model : NULL;
            each->hidden = now ? now->hidden : NULL;
            memset((void *)each->state.layers, 0, sizeof each->state.layers);
        }
    }
    free(casting);
}
