// Samples a source's clips, fits each pose to the target, and writes the result as the target's keys.
#include "asset/humanoid/retarget.h"

#include "asset/import/clip_cache.h"
#include "asset/model/names.h"
#include "asset/model/track.h"
#include "base/ascii.h"
#include "base/hash.h"

// Raise this whenever the same models would give other clips, so that caches are renewed.
enum { RETARGET_VERSION = 5 };
enum { FAST_RATE = 60, SLOW_RATE = 30, MOST_KEYS = 20000 };
// Seconds. A shorter clip is likely to be quick, whatever its keys.
static const float SHORT_CLIP = 1.5F;
// Seconds to either side. An arm that slides off the body, or a hand that meets the floor, would otherwise jerk.
static const float SMOOTHING = 0.055F;
// A bone under a parent of next to no size would need a larger offset than a model may hold, and stays at rest.
static const float FURTHEST = 1e11F;
// A track that moves less than this, in leg lengths or as a quaternion, is constant.
static const float STILL = 2e-5F;

typedef struct Retargeter {
    Body from, to;
    Motion motion;
    Affine unstage;     // from the standard space to the target's own
    Affine *worlds;     // per node of the target: the pose being written
    int32_t *namesakes; // per node of the target: the source's bone that a tail, a cape or the like follows; or -1
} Retargeter;

// The angle by which a link is twisted about its own length, against its parent.
static float twist_of(const Body *body, const BodyPose *pose, int link) {
    versors local = glms_quat_mul(glms_quat_conjugate(pose->turns[body->links[link].parent]), pose->turns[link]);
    float angle = remainderf(2 * atan2f(local.x, local.w), 2 * GLM_PIf);
    // It fades out towards half a turn, where its sign would flip, and towards a full swing, where it has no meaning.
    return angle * (1 - glm_smoothstep(2.2F, GLM_PIf, fabsf(angle))) *
           glm_smoothstep(0.1F, 0.4F, hypotf(local.x, local.w));
}

static Transform place_node(const Retargeter *r, const BodyPose *pose, uint32_t index) {
    const Body *body = &r->to;
    const ModelNode *node = &body->stance.model->nodes[index];
    BodyNode own = body->nodes[index];
    versors turn = pose->turns[own.link];
    if (own.twist != 0) {
        turn = glms_quat_mul(turn, glms_quatv(own.twist * twist_of(body, pose, own.link + (own.twist > 0)), X_AXIS));
    }
    Affine wanted = matrix_make(glms_mat3_mul(glms_quat_mat3(turn), matrix_linear(&body->t_pose[index])),
                                body_carry(body, pose, own.link, matrix_origin(&body->t_pose[index])));
    wanted = affine_multiply(&r->unstage, &wanted);
    if (node->parent >= 0) {
        Affine into_parent = matrix_inverse(&r->worlds[node->parent]);
        wanted = affine_multiply(&into_parent, &wanted);
    }
    mat3s axes = matrix_axes(&wanted);
    for (int i = 0; i < 3; i++) {
        axes.col[i] = glms_vec3_scale(axes.col[i], copysignf(1, node->rest.scale[i]));
    }
    Transform local = node->rest;
    if (glms_vec3_norm(matrix_origin(&wanted)) < FURTHEST) {
        memcpy(local.rotation, rotation_of(axes).raw, sizeof local.rotation);
        vec3_store(local.translation, matrix_origin(&wanted));
    }
    return local;
}

// The namesake's rotation from its rest, in this bone's axes.
static Transform follow_namesake(const Retargeter *r, uint32_t index) {
    int32_t other = r->namesakes[index];
    Transform local = r->to.stance.model->nodes[index].rest;
    versors moved = glms_quat_mul(glms_quat_conjugate(quat_load(r->from.stance.model->nodes[other].rest.rotation)),
                                  quat_load(r->from.stance.locals[other].rotation));
    versors change = rotation_of(
        glms_mat3_mul(glms_mat3_transpose(matrix_axes(&r->from.t_pose[other])), matrix_axes(&r->to.t_pose[index])));
    moved = glms_quat_mul(glms_quat_conjugate(change), glms_quat_mul(moved, change));
    memcpy(local.rotation, glms_quat_normalize(glms_quat_mul(quat_load(local.rotation), moved)).raw,
           sizeof local.rotation);
    return local;
}

static bool has_keys(const Retargeter *r, uint32_t node) {
    return r->to.nodes[node].is_placed || r->namesakes[node] >= 0;
}

static void write_key(const Retargeter *r, const BodyPose *pose, ModelClip *clip, size_t key, float time) {
    const Model *model = r->to.stance.model;
    ModelChannel *channel = clip->channels;
    for (uint32_t i = 0; i < model->node_count; i++) {
        Transform local = model->nodes[i].rest;
        if (has_keys(r, i)) {
            local = r->to.nodes[i].is_placed ? place_node(r, pose, i) : follow_namesake(r, i);
            channel->translation.times[key] = channel->rotation.times[key] = time;
            memcpy(&channel->translation.values[3 * key], local.translation, sizeof local.translation);
            memcpy(&channel->rotation.values[4 * key], local.rotation, sizeof local.rotation);
            channel++;
        }
        Affine matrix = affine_from_transform(&local);
        r->worlds[i] =
            model->nodes[i].parent < 0 ? matrix : affine_multiply(&r->worlds[model->nodes[i].parent], &matrix);
    }
}

static bool stays_at(const ModelTrack *track, TrackKind kind, const float *value, float tolerance) {
    bool stays = true;
    for (size_t i = 0; stays && i < (size_t)track->key_count * kind; i++) {
        stays = fabsf(track->values[i] - value[i % kind]) <= tolerance;
    }
    return stays;
}

// Leaves a constant track one key, or none if that is the rest value.
static bool shrink_track(ModelTrack *track, TrackKind kind, const float *rest, float tolerance) {
    ModelTrack whole = *track;
    if (!stays_at(&whole, kind, whole.values, tolerance)) {
        return true;
    }
    *track = (ModelTrack){0};
    bool ok = stays_at(&whole, kind, rest, tolerance) || track_set_constant(track, kind, whole.values);
    free(whole.times);
    free(whole.values);
    return ok;
}

static bool shrink_channel(const Retargeter *r, ModelChannel *channel) {
    const ModelNode *node = &r->to.stance.model->nodes[channel->node];
    float *rotations = channel->rotation.values;
    for (size_t key = 0; key < channel->rotation.key_count; key++) {
        const float *before = key > 0 ? &rotations[4 * (key - 1)] : node->rest.rotation;
        float sign = copysignf(1, glms_quat_dot(quat_load(before), quat_load(&rotations[4 * key])));
        for (size_t i = 0; i < 4; i++) {
            rotations[4 * key + i] *= sign;
        }
    }
    float scale = node->parent < 0 ? 1 : glms_vec3_norm(matrix_linear(&r->worlds[node->parent]).col[0]);
    return shrink_track(&channel->rotation, TRACK_ROTATION, node->rest.rotation, STILL) &&
           shrink_track(&channel->translation, TRACK_VECTOR, node->rest.translation,
                        STILL * r->to.stance.leg_length / fmaxf(scale, FLT_MIN));
}

static uint32_t count_keys(const ModelClip *source, float length) {
    uint32_t most = 0;
    for (uint32_t i = 0; i < source->channel_count; i++) {
        most = MAX(most, source->channels[i].rotation.key_count);
    }
    float rate = length < SHORT_CLIP || (float)most > 1.4F * SLOW_RATE * length ? FAST_RATE : SLOW_RATE;
    return length > 0 ? (uint32_t)glm_clamp(roundf(length * rate), 1, MOST_KEYS) + 1 : 1;
}

// A triangular filter, which narrows towards the ends of the clip so that a loop still closes.
static ArmCorrections smooth_corrections(const ArmCorrections *all, int count, int key, int radius) {
    ArmCorrections mean = all[key];
    radius = MIN(radius, MIN(key, count - 1 - key));
    float total = (float)(radius + 1);
    for (int offset = -radius; offset <= radius; offset++) {
        float weight = offset == 0 ? 0 : (float)(radius + 1 - abs(offset));
        total += weight;
        for (int i = 0; i < 6; i++) {
            mean.turns[i / 3][i % 3] =
                rotation_mix(mean.turns[i / 3][i % 3], all[key + offset].turns[i / 3][i % 3], weight / total);
        }
    }
    return mean;
}

static bool write_keys(const Retargeter *r, const RetargetRequest *request, uint32_t count, ModelClip *clip) {
    ArmCorrections *corrections = NEW(ArmCorrections, count);
    float start = r->motion.start, step = (clip->duration - start) / (float)MAX(count - 1, 1);
    int radius = step > 0 ? (int)fminf(roundf(SMOOTHING / step), FAST_RATE) : 0;
    for (uint32_t i = 0; corrections && i < 2 * count; i++) {
        uint32_t key = i % count;
        float time = key + 1 == count ? clip->duration : fminf(start + step * (float)key, clip->duration);
        BodyPose from, to;
        const Fit fit = {&r->from, &r->to, &from, &to, request->style};
        motion_read(&r->motion, time, &from);
        fit_body(&fit);
        if (i < count) {
            corrections[key] = fit_find_corrections(&fit);
        } else {
            ArmCorrections smoothed = smooth_corrections(corrections, (int)count, (int)key, radius);
            fit_finish(&fit, &smoothed);
            write_key(r, &to, clip, key, time);
        }
    }
    bool ok = corrections != NULL;
    free(corrections);
    return ok;
}

static bool convert_clip(Retargeter *r, const RetargetRequest *request, ModelClip *clip) {
    const Model *model = r->to.stance.model;
    const ModelClip *source = &r->from.stance.model->clips[request->clip];
    motion_select(&r->motion, request->clip);
    uint32_t count = count_keys(source, source->duration - r->motion.start);
    clip->duration = source->duration;
    bool ok = (clip->channels = NEW(ModelChannel, model->node_count)) != NULL;
    for (uint32_t i = 0; ok && i < model->node_count; i++) {
        if (has_keys(r, i)) {
            ModelChannel *channel = &clip->channels[clip->channel_count++];
            channel->node = i;
            ok = track_allocate(&channel->translation, TRACK_VECTOR, count) &&
                 track_allocate(&channel->rotation, TRACK_ROTATION, count);
        }
    }
    ok = ok && write_keys(r, request, count, clip);
    for (uint32_t i = 0; ok && i < clip->channel_count; i++) {
        ok = shrink_channel(r, &clip->channels[i]);
    }
    return ok;
}

// Only bones that are no part of a humanoid, and that hang from the same part of both.
static void find_namesakes(Retargeter *r) {
    const Model *model = r->to.stance.model, *source = r->from.stance.model;
    for (uint32_t i = 0; i < model->node_count; i++) {
        BodyNode own = r->to.nodes[i];
        r->namesakes[i] = -1;
        for (uint32_t j = 0;
             model->nodes[i].is_bone && !own.is_placed && own.link < HUMAN_BONE_COUNT && j < source->node_count; j++) {
            if (r->from.nodes[j].link == own.link && !r->from.nodes[j].is_placed && source->nodes[j].is_bone &&
                !starts_with(source->nodes[j].name, "nodes[") &&
                names_match(source->nodes[j].name, model->nodes[i].name)) {
                r->namesakes[i] = (int32_t)j;
            }
        }
    }
}

static uint64_t hash_floats(uint64_t hash, const void *values, size_t size) {
    uint64_t sum = size > 0 ? hash_checksum(values, size) : 0;
    return HASH_VALUE(hash, sum);
}

static uint64_t hash_body(uint64_t hash, const Body *body) {
    const Model *model = body->stance.model;
    hash = HASH_VALUE(HASH_VALUE(HASH_VALUE(hash, body->links), body->shape), body->stance.leg_length);
    for (uint32_t i = 0; i < model->node_count; i++) {
        const float facts[] = {(float)model->nodes[i].parent, body->nodes[i].link, body->nodes[i].is_placed,
                               body->nodes[i].twist};
        hash = HASH_VALUE(HASH_VALUE(hash, facts), model->nodes[i].rest);
    }
    return hash_floats(hash, body->t_pose, model->node_count * sizeof *body->t_pose);
}

static uint64_t hash_track(uint64_t hash, const ModelTrack *track, TrackKind kind) {
    hash = hash_floats(hash, track->times, track->key_count * sizeof(float));
    return hash_floats(hash, track->values, (size_t)track->key_count * kind * sizeof(float));
}

// Covers all that convert_clip reads.
static uint64_t cache_key(const Retargeter *r, const RetargetRequest *requests, uint32_t count) {
    const uint32_t facts[] = {RETARGET_VERSION, r->from.stance.model->is_capture};
    uint64_t hash = hash_body(hash_body(HASH_VALUE(HASH_START, facts), &r->from), &r->to);
    hash = HASH_VALUE(HASH_VALUE(hash, r->unstage), r->motion.stage);
    hash = hash_floats(hash, r->namesakes, r->to.stance.model->node_count * sizeof *r->namesakes);
    for (const RetargetRequest *request = requests; request < requests + count; request++) {
        const ModelClip *clip = &r->from.stance.model->clips[request->clip];
        const float style[] = {clip->duration, request->style.grip, request->style.is_afloat,
                               request->style.is_falling};
        hash = HASH_VALUE(hash, style);
        for (const ModelChannel *channel = clip->channels; channel < clip->channels + clip->channel_count; channel++) {
            hash = hash_track(HASH_VALUE(hash, channel->node), &channel->translation, TRACK_VECTOR);
            hash = hash_track(hash_track(hash, &channel->rotation, TRACK_ROTATION), &channel->scale, TRACK_VECTOR);
        }
    }
    return hash;
}

bool retarget_clips(const RetargetTarget *target, const Model *source, const HumanMap *source_map,
                    const RetargetRequest *requests, uint32_t count, ModelClip *clips) {
    const Model *model = target->model;
    Retargeter r = {.worlds = NEW(Affine, model->node_count), .namesakes = NEW(int32_t, model->node_count)};
    bool ok = r.worlds && r.namesakes && body_create(model, target->map, target->hidden, NULL, &r.to) &&
              body_create(source, source_map, NULL, &r.to.stance, &r.from) && motion_create(&r.from, &r.motion);
    if (ok) {
        mat3s back = glms_quat_mat3(glms_quat_conjugate(target->rotation));
        r.unstage = matrix_make(glms_mat3_scale(back, r.to.stance.leg_length), glms_mat3_mulv(back, target->origin));
        find_namesakes(&r);
        uint64_t key = cache_key(&r, requests, count);
        bool is_cached = clip_cache_read(key, model, clips, count);
        for (uint32_t i = 0; ok && !is_cached && i < count; i++) {
            ok = convert_clip(&r, &requests[i], &clips[i]);
        }
        if (ok && !is_cached) {
            clip_cache_write(key, model, clips, count);
        }
    }
    motion_free(&r.motion);
    body_free(&r.from);
    body_free(&r.to);
    free(r.worlds);
    free(r.namesakes);
    return ok;
}
