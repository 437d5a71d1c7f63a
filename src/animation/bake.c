#include "animation/bake.h"

#include "animation/affine.h"
#include "asset/model_pose.h"

#include <string.h>

// Radians by which the kernel's straight blend may leave the true arcs, summed down any chain of bones.
// A tip then strays by that share of the chain's length.
#define ARC_TOLERANCE 4e-5f
// A straight blend across an arc of `a` radians is off by at most a^3 / this, up to the sizes that are kept.
#define ARC_ERROR_DIVISOR 240.0f
// Shares of the skeleton's size.
#define LEAST_TRAVEL 0.02f
#define LEAST_SEAM 1e-4f

enum { MAX_BAKED_TRANSFORMS = 1 << 24 };

typedef struct Moment {
    float time;
    bool is_step;
} Moment;

typedef struct Baker {
    const Model *model;
    const ClipDef *def;
    Bake *bake;
    ARRAY(Moment) moments;
    Transform *locals; // scratch, a node each
    Affine *worlds;
    float *errors;
} Baker;

static Transform *pose_at(const Baker *baker, uint32_t key) {
    return baker->bake->poses.items + (size_t)key * baker->model->node_count;
}

static bool gather_track(Baker *baker, const ModelTrack *track) {
    for (uint32_t key = 0; key < track->key_count; key++) {
        Moment moment = {track->times[key], key > 0 && track->times[key - 1] == track->times[key]};
        if (moment.time > baker->def->start && moment.time <= baker->def->end && !ARRAY_PUSH(baker->moments, moment)) {
            return false;
        }
    }
    return true;
}

// Among equal times a step comes first, so that it is the one that is kept.
static int compare_moments(const void *left, const void *right) {
    const Moment *a = left, *b = right;
    return a->time != b->time ? (a->time < b->time ? -1 : 1) : b->is_step - a->is_step;
}

static bool gather_moments(Baker *baker) {
    if (!ARRAY_PUSH(baker->moments, (Moment){.time = baker->def->start}) ||
        !ARRAY_PUSH(baker->moments, (Moment){.time = baker->def->end})) {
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
    qsort(baker->moments.items, baker->moments.count, sizeof(Moment), compare_moments);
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

static float angle_between(const float a[4], const float b[4]) {
    versors turn = glms_quat_mul(quat_load(a), glms_quat_conjugate(quat_load(b)));
    return 2 * atan2f(glms_quat_imaglen(turn), fabsf(turn.w));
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

static bool add_span(Baker *baker, float from, Moment to) {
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
        Moment moment = baker->moments.items[i];
        if (moment.time > time) {
            ok = add_span(baker, time, moment);
            time = moment.time;
        }
    }
    return ok;
}

// The longest side of the box round the nodes in baker->worlds.
static float skeleton_size(const Baker *baker) {
    float size = 0;
    for (int axis = 0; axis < 3; axis++) {
        float low = INFINITY, high = -INFINITY;
        for (uint32_t node = 0; node < baker->model->node_count; node++) {
            low = fminf(low, baker->worlds[node].rows[axis][3]);
            high = fmaxf(high, baker->worlds[node].rows[axis][3]);
        }
        size = fmaxf(size, high - low);
    }
    return size;
}

static mat3s parent_linear(const Baker *baker, uint32_t node) {
    int32_t parent = baker->model->nodes[node].parent;
    return parent < 0 ? glms_mat3_identity() : affine_linear(&baker->worlds[parent]);
}

// How far a node's own translation has moved it by the last key, in model space.
static vec3s drift(const Baker *baker, uint32_t node) {
    const Transform *first = pose_at(baker, 0), *last = pose_at(baker, baker->bake->times.count - 1);
    vec3s moved = glms_vec3_sub(vec3_load(last[node].translation), vec3_load(first[node].translation));
    return glms_mat3_mulv(parent_linear(baker, node), moved);
}

// Takes out steady travel and leaves the sway. Any node may carry it: a root, the hips, or feet that hang off the root.
static void remove_travel(Baker *baker, vec3s up, float size) {
    const Bake *bake = baker->bake;
    for (uint32_t node = 0; node < baker->model->node_count; node++) {
        vec3s travel = drift(baker, node);
        travel = glms_vec3_sub(travel, glms_vec3_scale(up, glms_vec3_dot(travel, up)));
        if (glms_vec3_norm(travel) <= LEAST_TRAVEL * size) {
            continue;
        }
        travel = linear_solve(parent_linear(baker, node), travel);
        for (uint32_t key = 1; key < bake->times.count; key++) {
            float share = bake->times.items[key] / bake->times.items[bake->times.count - 1];
            glm_vec3_muladds(travel.raw, -share, pose_at(baker, key)[node].translation);
        }
    }
}

static bool ends_differ(const Baker *baker, float size) {
    const Transform *first = pose_at(baker, 0), *last = pose_at(baker, baker->bake->times.count - 1);
    for (uint32_t node = 0; node < baker->model->node_count; node++) {
        vec3s scale = vec3_load(first[node].scale);
        if (glms_vec3_norm(drift(baker, node)) > LEAST_SEAM * size ||
            angle_between(first[node].rotation, last[node].rotation) > LEAST_SEAM ||
            glms_vec3_distance(scale, vec3_load(last[node].scale)) > LEAST_SEAM * glms_vec3_norm(scale)) {
            return true;
        }
    }
    return false;
}

static bool check_def(const Model *model, const ClipDef *def) {
    if (def->clip < -1 || def->clip >= (int64_t)model->clip_count) {
        return FAIL("there is no clip %d: the model has %u", def->clip, model->clip_count);
    }
    return (isfinite(def->end - def->start) && def->end >= def->start) ||
           FAIL("clip %d cannot play from %g s to %g s", def->clip, def->start, def->end);
}

bool bake_clip(const Model *model, const ClipDef *def, const float up[3], Bake *bake) {
    if (!check_def(model, def)) {
        return false;
    }
    Baker baker = {.model = model,
                   .def = def,
                   .bake = bake,
                   .locals = NEW(Transform, model->node_count),
                   .worlds = NEW(Affine, model->node_count),
                   .errors = NEW(float, model->node_count)};
    bool ok = baker.locals && baker.worlds && baker.errors && gather_moments(&baker) && add_keys(&baker);
    if (ok) {
        model_compose(model, pose_at(&baker, 0), baker.worlds);
        float size = skeleton_size(&baker);
        if (def->in_place) {
            remove_travel(&baker, vec3_load(up), size);
        }
        bake->ends_differ = ends_differ(&baker, size);
    }
    free(baker.moments.items);
    free(baker.locals);
    free(baker.worlds);
    free(baker.errors);
    return ok || FAIL_IN("clip %d", def->clip);
}

void bake_free(Bake *bake) {
    free(bake->times.items);
    free(bake->poses.items);
    *bake = (Bake){0};
}
