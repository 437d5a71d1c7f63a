#include "session/film.h"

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

static Shot *shot_at(const Film *film, uint32_t index) {
    return &film->shots[(film->first + index) % film->capacity];
}

static uint32_t capacity_for(const keel_session *session, const Snapshot *snapshot) {
    size_t bytes = snapshot->shape_count * sizeof(SnapshotShape) + snapshot->pose_count * sizeof(Pose) +
                   snapshot->joint_count * sizeof(Affine) + snapshot->link_count * sizeof(Joint);
    double beats = session->level.rewind / (session_beat(session) * world_tick_duration(session->world));
    return 2 + (uint32_t)fmin(ceil(beats), most_bytes / (double)(bytes + 1));
}

Shot *film_next(Film *film, const keel_session *session, const Shot *latest) {
    if (session->level.rewind <= 0 || world_tick_count(session->world) % session_beat(session) != 0) {
        return NULL;
    }
    if (!film->shots) {
        film->capacity = capacity_for(session, capture_finish(latest->capture));
        film->shots = NEW(Shot, film->capacity);
    }
    if (!film->shots) {
        return NULL;
    }
    film->first += film->count == film->capacity;
    film->first %= film->capacity;
    film->count = MIN(film->count + 1, film->capacity);
    return shot_at(film, film->count - 1);
}

uint64_t film_first_tick(const Film *film) {
    return film->count ? shot_at(film, 0)->tick : UINT64_MAX;
}

ShotPair film_view(const Film *film, double tick, const Shot *present) {
    uint32_t index = film->count - 1;
    while (index > 0 && (double)shot_at(film, index)->tick > tick) {
        index--;
    }
    const Shot *before = shot_at(film, index), *after = index + 1 < film->count ? shot_at(film, index + 1) : present;
    return shot_pair(before, after, (tick - (double)before->tick) / fmax((double)(after->tick - before->tick), 1));
}

void film_cut(Film *film, uint64_t tick) {
    while (film->count && shot_at(film, film->count - 1)->tick > tick) {
        film->count--;
    }
}

void film_free(Film *film) {
    for (uint32_t i = 0; film->shots && i < film->capacity; i++) {
        shot_free(&film->shots[i]);
    }
    free(film->shots);
}

Casting *film_note_cast(const Snapshot *before) {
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

void film_recast(Film *film, Casting *casting, const Snapshot *after) {
    for (uint32_t i = 0; i < film->count; i++) {
        const Snapshot *snapshot = capture_finish(shot_at(film, i)->capture);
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
