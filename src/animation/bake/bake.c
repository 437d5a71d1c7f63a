// Resamples a clip's tracks, adding keys until linear blending matches the source's slerp.
#include "animation/bake/bake.h"

#include "animation/affine.h"
#include "asset/model/pose.h"

#include <string.h>

// The most that the kernel's nlerp may differ from slerp, in radians summed along any chain of bones. The chain's tip
// is then off by at most this fraction of its length.
#define ARC_TOLERANCE 4e-5f
// Over an arc of `a` radians, nlerp is off by at most a^3 divided by this, for arcs as short as those that are kept.
#define ARC_ERROR_DIVISOR 240.0f
// A loop whose last weights are this near its first has no seam.
#define WEIGHT_TOLERANCE 1e-3f

enum { MAX_BAKED_TRANSFORMS = 1 << 24, MAX_BAKED_WEIGHTS = 1 << 26 };

typedef struct KeyTime {
    float time;
    bool is_step;
} KeyTime;

typedef struct ClipBaker {
    const Model *model;
    const ClipDef *def;
    BakedKeys *bake;
    ARRAY(KeyTime) key_times;
    Transform *locals; // scratch, one per node, as is `errors`
    float *errors;
} ClipBaker;

static bool gather_track(ClipBaker *baker, const ModelTrack *track) {
    for (uint32_t key = 0; key < track->key_count; key++) {
        KeyTime key_time = {track->times[key], key > 0 && track->times[key - 1] == track->times[key]};
        if (key_time.time > baker->def->start && key_time.time <= baker->def->end &&
            !ARRAY_PUSH(baker->key_times, key_time)) {
            return false;
        }
    }
    return true;
}

// Among equal times a step sorts first, so that add_keys keeps it.
static int compare_key_times(const void *left, const void *right) {
    const KeyTime *a = left, *b = right;
    return a->time != b->time ? (a->time < b->time ? -1 : 1) : b->is_step - a->is_step;
}

static bool gather_key_times(ClipBaker *baker) {
    if (!ARRAY_PUSH(baker->key_times, (KeyTime){.time = baker->def->start}) ||
        !ARRAY_PUSH(baker->key_times, (KeyTime){.time = baker->def->end})) {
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
    for (uint32_t i = 0; clip && i < clip->morph_channel_count; i++) {
        if (!gather_track(baker, &clip->morph_channels[i].weight)) {
            return false;
        }
    }
    qsort(baker->key_times.items, baker->key_times.count, sizeof(KeyTime), compare_key_times);
    return true;
}

// Adds the pose sampled at `sampled` as the key at `time`. The two differ only for the first key of a step.
static bool add_key(ClipBaker *baker, float time, float sampled) {
    BakedKeys *bake = baker->bake;
    uint32_t key = bake->times.count, node_count = baker->model->node_count;
    size_t needed = (size_t)bake->poses.count + node_count;
    size_t weight_count = (size_t)bake->weights.count + baker->model->morph_count;
    if (needed > MAX_BAKED_TRANSFORMS || weight_count > MAX_BAKED_WEIGHTS) {
        return FAIL("it has too many keys: over %u for each of %u nodes", key, node_count);
    }
    if (!ARRAY_PUSH(bake->times, time - baker->def->start) || !ARRAY_RESERVE(bake->poses, needed) ||
        !ARRAY_RESERVE(bake->weights, weight_count + 1)) {
        return false;
    }
    model_sample_morphs(baker->model, baker->def->clip, sampled, bake->weights.items + bake->weights.count);
    bake->weights.count = (uint32_t)weight_count;
    bake->poses.count += node_count;
    Transform *pose = baked_pose(baker->bake, key);
    model_sample(baker->model, baker->def->clip, sampled, pose);
    for (uint32_t node = 0; key > 0 && node < node_count; node++) {
        if (glms_quat_dot(quat_load(pose[node].rotation), quat_load(baked_pose(baker->bake, key - 1)[node].rotation)) <
            0) {
            for (int i = 0; i < 4; i++) {
                pose[node].rotation[i] = -pose[node].rotation[i];
            }
        }
    }
    return true;
}

// How many intervals are needed from the last key to `time`. Between key times, every rotation is a single arc.
static uint32_t count_subdivisions(ClipBaker *baker, float time) {
    const Transform *from = baked_pose(baker->bake, baker->bake->times.count - 1);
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

static bool add_interval(ClipBaker *baker, float from, KeyTime to) {
    float sampled = to.is_step ? nextafterf(to.time, -INFINITY) : to.time;
    uint32_t subdivisions = count_subdivisions(baker, sampled);
    for (uint32_t i = 1; i < subdivisions; i++) {
        float time = fminf(from + (to.time - from) * (float)i / (float)subdivisions, sampled);
        if (!add_key(baker, time, time)) {
            return false;
        }
    }
    return add_key(baker, to.time, sampled) && (!to.is_step || add_key(baker, to.time, to.time));
}

static bool add_keys(ClipBaker *baker) {
    float time = baker->def->start;
    bool ok = add_key(baker, time, time);
    for (uint32_t i = 0; ok && i < baker->key_times.count; i++) {
        KeyTime key_time = baker->key_times.items[i];
        if (key_time.time > time) {
            ok = add_interval(baker, time, key_time);
            time = key_time.time;
        }
    }
    return ok;
}

// Makes the clip additive: each key becomes a translation, a rotation in the bone's space and a scale factor.
static void subtract_first_key(const ClipBaker *baker) {
    const Transform *first = baked_pose(baker->bake, 0);
    for (uint32_t key = baker->bake->times.count; key-- > 0;) {
        for (uint32_t node = 0; node < baker->model->node_count; node++) {
            Transform base = first[node], *pose = &baked_pose(baker->bake, key)[node];
            versors rotation = glms_quat_mul(glms_quat_conjugate(quat_load(base.rotation)), quat_load(pose->rotation));
            memcpy(pose->rotation, rotation.raw, sizeof pose->rotation);
            for (int i = 0; i < 3; i++) {
                pose->translation[i] -= base.translation[i];
                pose->scale[i] = base.scale[i] != 0 ? pose->scale[i] / base.scale[i] : 1;
            }
        }
    }
}

// Notes a seam in the morphs' weights, and makes an additive clip's relative to its first key.
static void finish_weights(const ClipBaker *baker) {
    BakedKeys *bake = baker->bake;
    uint32_t count = baker->model->morph_count;
    float *weights = bake->weights.items;
    for (uint32_t i = 0; i < count; i++) {
        bake->ends_differ |= fabsf(weights[bake->weights.count - count + i] - weights[i]) > WEIGHT_TOLERANCE;
    }
    for (uint32_t i = bake->weights.count; count && baker->def->additive && i-- > 0;) {
        weights[i] -= weights[i % count];
    }
}

static bool check_def(const Model *model, const ClipDef *def) {
    if (def->clip < -1 || def->clip >= (int64_t)model->clip_count) {
        return FAIL("there is no clip %d: the model has %u", def->clip, model->clip_count);
    }
    return (isfinite(def->end - def->start) && def->end >= def->start) ||
           FAIL("clip %d cannot play from %g s to %g s", def->clip, def->start, def->end);
}

bool bake_clip(const BakeTarget *target, const ClipDef *def, BakedKeys *bake) {
    const Model *model = target->model;
    if (!check_def(model, def)) {
        return false;
    }
    uint32_t count = bake->node_count = model->node_count;
    ClipBaker baker = {model, def, bake, .locals = NEW(Transform, count), .errors = NEW(float, count)};
    bool ok =
        baker.locals && baker.errors && gather_key_times(&baker) && add_keys(&baker) && bake_travel(target, def, bake);
    if (ok) {
        finish_weights(&baker);
    }
    if (ok && def->additive) {
        subtract_first_key(&baker);
    }
    free(baker.key_times.items);
    free(baker.locals);
    free(baker.errors);
    return ok || FAIL_IN("clip %d", def->clip);
}

void bake_free(BakedKeys *bake) {
    free(bake->times.items);
    free(bake->poses.items);
    free(bake->weights.items);
    free(bake->path);
}
