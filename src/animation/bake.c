#include "animation/bake.h"

#include "animation/affine.h"
#include "asset/model/pose.h"

#include <string.h>

// Radians by which the kernel's straight blend may leave the true arcs, summed down any chain of bones.
// A tip then strays by that share of the chain's length.
#define ARC_TOLERANCE 4e-5f
// A straight blend across an arc of `a` radians is off by at most a^3 / this, up to the sizes that are kept.
#define ARC_ERROR_DIVISOR 240.0f

enum { MAX_BAKED_TRANSFORMS = 1 << 24 };

typedef struct InterpolatedSnapshot {
    float time;
    bool is_step;
} InterpolatedSnapshot;

typedef struct Baker {
    const Model *model;
    const ClipDef *def;
    Bake *bake;
    ARRAY(InterpolatedSnapshot) moments;
    Transform *locals; // scratch, a node each
    float *errors;
} Baker;

static Transform *pose_at(const Baker *baker, uint32_t key) {
    return baker->bake->poses.items + (size_t)key * baker->model->node_count;
}

static bool gather_track(Baker *baker, const ModelTrack *track) {
    for (uint32_t key = 0; key < track->key_count; key++) {
        InterpolatedSnapshot moment = {track->times[key], key > 0 && track->times[key - 1] == track->times[key]};
        if (moment.time > baker->def->start && moment.time <= baker->def->end && !ARRAY_PUSH(baker->moments, moment)) {
            return false;
        }
    }
    return true;
}

// Among equal times a step comes first, so that it is the one that is kept.
static int compare_moments(const void *left, const void *right) {
    const InterpolatedSnapshot *a = left, *b = right;
    return a->time != b->time ? (a->time < b->time ? -1 : 1) : b->is_step - a->is_step;
}

static bool gather_moments(Baker *baker) {
    if (!ARRAY_PUSH(baker->moments, (InterpolatedSnapshot){.time = baker->def->start}) ||
        !ARRAY_PUSH(baker->moments, (InterpolatedSnapshot){.time = baker->def->end})) {
        return false;
    }
    const ModelClip *clip = baker->def->clip < 0 ? NULL : &baker->model->clips[baker->def->clip];
    for (uint32_t i = 0; clip && i < clip->channel_count; i++) {
        const ModelChannel *channel = &clip->channels[i];
        if (!gather_track(baker, &channel->translation) || !gather_track(baker, &channel->rotation) ||
            !gather_track(baker, &channel->scale)) {
            return false;
        }
    }
    qsort(baker->moments.items, baker->moments.count, sizeof(InterpolatedSnapshot), compare_moments);
    return true;
}

// Adds the pose at `sampled` as the key at `time`. They differ only just before a step.
static bool add_key(Baker *baker, float time, float sampled) {
    Bake *bake = baker->bake;
    uint32_t key = bake->times.count, node_count = baker->model->node_count;
    size_t needed = (size_t)bake->poses.count + node_count;
    if (needed > MAX_BAKED_TRANSFORMS) {
        return FAIL("it has too many keys: over %u for each of %u nodes", key, node_count);
    }
    if (!ARRAY_PUSH(bake->times, time - baker->def->start) || !ARRAY_RESERVE(bake->poses, needed)) {
        return false;
    }
    bake->poses.count += node_count;
    Transform *pose = pose_at(baker, key);
    model_sample(baker->model, baker->def->clip, sampled, pose);
    for (uint32_t node = 0; key > 0 && node < node_count; node++) {
        if (glms_quat_dot(quat_load(pose[node].rotation), quat_load(pose_at(baker, key - 1)[node].rotation)) < 0) {
            for (int i = 0; i < 4; i++) {
                pose[node].rotation[i] = -pose[node].rotation[i];
            }
        }
    }
    return true;
}

// How many pieces the way from the last key to `time` needs. Between moments every track is one plain arc.
static uint32_t count_pieces(Baker *baker, float time) {
    const Transform *from = pose_at(baker, baker->bake->times.count - 1);
    model_sample(baker->model, baker->def->clip, time, baker->locals);
    float worst = 0;
    for (uint32_t node = 0; node < baker->model->node_count; node++) {
        float angle = angle_between(from[node].rotation, baker->locals[node].rotation);
        int32_t parent = baker->model->nodes[node].parent;
        baker->errors[node] = (parent < 0 ? 0 : baker->errors[parent]) + angle * angle * angle / ARC_ERROR_DIVISOR;
        worst = fmaxf(worst, baker->errors[node]);
    }
    return (uint32_t)fmaxf(ceilf(cbrtf(worst / ARC_TOLERANCE)), 1);
}

static bool add_span(Baker *baker, float from, InterpolatedSnapshot to) {
    float arrival = to.is_step ? nextafterf(to.time, -INFINITY) : to.time;
    uint32_t pieces = count_pieces(baker, arrival);
    for (uint32_t piece = 1; piece < pieces; piece++) {
        float time = fminf(from + (to.time - from) * (float)piece / (float)pieces, arrival);
        if (!add_key(baker, time, time)) {
            return false;
        }
    }
    return add_key(baker, to.time, arrival) && (!to.is_step || add_key(baker, to.time, to.time));
}

static bool add_keys(Baker *baker) {
    float time = baker->def->start;
    bool ok = add_key(baker, time, time);
    for (uint32_t i = 0; ok && i < baker->moments.count; i++) {
        InterpolatedSnapshot moment = baker->moments.items[i];
        if (moment.time > time) {
            ok = add_span(baker, time, moment);
            time = moment.time;
        }
    }
    return ok;
}

// Leaves each key's difference from the first: a move, a turn in the bone's own space, and a factor.
static void subtract_first_key(const Baker *baker) {
    const Transform *first = pose_at(baker, 0);
    for (uint32_t key = baker->bake->times.count; key-- > 0;) {
        for (uint32_t node = 0; node < baker->model->node_count; node++) {
            Transform base = first[node], *pose = &pose_at(baker, key)[node];
            versors turn = glms_quat_mul(glms_quat_conjugate(quat_load(base.rotation)), quat_load(pose->rotation));
            memcpy(pose->rotation, turn.raw, sizeof pose->rotation);
            for (int i = 0; i < 3; i++) {
                pose->translation[i] -= base.translation[i];
                pose->scale[i] = base.scale[i] != 0 ? pose->scale[i] / base.scale[i] : 1;
            }
        }
    }
}

static bool check_def(const Model *model, const ClipDef *def) {
    if (def->clip < -1 || def->clip >= (int64_t)model->clip_count) {
        return FAIL("there is no clip %d: the model has %u", def->clip, model->clip_count);
    }
    return (isfinite(def->end - def->start) && def->end >= def->start) ||
           FAIL("clip %d cannot play from %g s to %g s", def->clip, def->start, def->end);
}

bool bake_clip(const BakeSubject *subject, const ClipDef *def, Bake *bake) {
    const Model *model = subject->model;
    if (!check_def(model, def)) {
        return false;
    }
    Baker baker = {.model = model,
                   .def = def,
                   .bake = bake,
                   .locals = NEW(Transform, model->node_count),

                   .errors = NEW(float, model->node_count)};
    bool ok =
        baker.locals && baker.errors && gather_moments(&baker) && add_keys(&baker) && bake_travel(subject, def, bake);
    if (ok && def->additive) {
        subtract_first_key(&baker);
    }
    free(baker.moments.items);
    free(baker.locals);

    free(baker.errors);
    return ok || FAIL_IN("clip %d", def->clip);
}

void bake_free(Bake *bake) {
    free(bake->times.items);
    free(bake->poses.items);
    free(bake->path);
    *bake = (Bake){0};
}
