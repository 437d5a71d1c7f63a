// Converts Assimp's animations to clips in seconds, with one channel per node however many parts Assimp split it into.
#include "asset/import/assimp/assimp_internal.h"
#include "asset/model/pose.h"
#include "asset/model/track.h"
#include "base/ascii.h"
#include "base/vector.h"

#include <math.h>

enum { DEFAULT_TICKS_PER_SECOND = 25 };

typedef ARRAY(float) Times;

typedef struct ClipSource {
    const struct aiAnimation *animation;
    double ticks_per_second;
    bool *is_bound; // one per channel
} ClipSource;

// One node's parts in one clip.
typedef struct Parts {
    uint32_t count;
    Transform defaults[MAX_NODE_PARTS]; // the values of tracks that have no keys
    ModelChannel channels[MAX_NODE_PARTS];
    bool has_pivot;
} Parts;

static bool copy_vectors(const ClipSource *clip, const struct aiVectorKey *keys, unsigned count, ModelTrack *track) {
    bool ok = track_allocate(track, TRACK_VECTOR, count);
    for (size_t i = 0; ok && i < count; i++) {
        track->times[i] = (float)(keys[i].mTime / clip->ticks_per_second);
        memcpy(&track->values[i * TRACK_VECTOR], &keys[i].mValue, TRACK_VECTOR * sizeof(float));
    }
    return ok;
}

static bool copy_rotations(const ClipSource *clip, const struct aiQuatKey *keys, unsigned count, ModelTrack *track) {
    bool ok = track_allocate(track, TRACK_ROTATION, count);
    for (size_t i = 0; ok && i < count; i++) {
        struct aiQuaternion key = keys[i].mValue;
        float *value = &track->values[i * TRACK_ROTATION];
        track->times[i] = (float)(keys[i].mTime / clip->ticks_per_second);
        memcpy(value, (float[]){key.x, key.y, key.z, key.w}, TRACK_ROTATION * sizeof(float));
        rotation_normalise(value);
    }
    return ok;
}

static bool copy_channel(const ClipSource *clip, const struct aiNodeAnim *source, ModelChannel *channel) {
    return copy_vectors(clip, source->mPositionKeys, source->mNumPositionKeys, &channel->translation) &&
           copy_rotations(clip, source->mRotationKeys, source->mNumRotationKeys, &channel->rotation) &&
           copy_vectors(clip, source->mScalingKeys, source->mNumScalingKeys, &channel->scale);
}

static const struct aiNodeAnim *find_channel(const ClipSource *clip, const struct aiNode *node) {
    const struct aiNodeAnim *found = NULL;
    for (unsigned i = 0; i < clip->animation->mNumChannels; i++) {
        if (strcmp(clip->animation->mChannels[i]->mNodeName.data, node->mName.data) == 0) {
            clip->is_bound[i] = true;
            found = found ? found : clip->animation->mChannels[i];
        }
    }
    return found;
}

// When Assimp animates an FBX node and none of its helpers, it has already baked these helpers into the node's keys.
static bool is_baked_into_keys(const char *kind) {
    return is_listed(kind, strcmp, TEXTS("Translation", "PreRotation", "Rotation", "PostRotation", "Scaling"));
}

static bool gather_parts(const ClipSource *clip, const NodeSource *source, Parts *parts) {
    bool helpers_move = false;
    for (uint32_t i = 0; i + 1 < source->part_count; i++) {
        helpers_move = helpers_move || find_channel(clip, source->parts[i]);
    }
    parts->count = source->part_count;
    for (uint32_t i = 0; i < parts->count; i++) {
        const char *kind = convert_helper_kind(source->parts[i]);
        const struct aiNodeAnim *keys = find_channel(clip, source->parts[i]);
        Affine rest = affine_from_assimp(&source->parts[i]->mTransformation);
        parts->defaults[i] =
            kind && !helpers_move && is_baked_into_keys(kind) ? TRANSFORM_IDENTITY : transform_from_affine(&rest);
        parts->has_pivot = parts->has_pivot || (kind && !is_baked_into_keys(kind));
        if (keys && !copy_channel(clip, keys, &parts->channels[i])) {
            return false;
        }
    }
    return true;
}

// Every time at which any part has a key, in order.
static bool list_key_times(const Parts *parts, Times *times) {
    bool ok = true;
    for (uint32_t i = 0; i < parts->count; i++) {
        const ModelChannel *channel = &parts->channels[i];
        const ModelTrack *tracks[] = {&channel->translation, &channel->rotation, &channel->scale};
        for (size_t t = 0; t < COUNT_OF(tracks); t++) {
            for (uint32_t key = 0; ok && key < tracks[t]->key_count; key++) {
                ok = ARRAY_PUSH(*times, tracks[t]->times[key]);
            }
        }
    }
    if (times->items) {
        qsort(times->items, times->count, sizeof(float), compare_floats);
    }
    return ok;
}

static Transform parts_at(const Parts *parts, float time) {
    Transform posed[MAX_NODE_PARTS];
    memcpy(posed, parts->defaults, sizeof posed);
    for (uint32_t i = 0; i < parts->count; i++) {
        channel_sample(&parts->channels[i], time, &posed[i]);
    }
    return convert_join_parts(posed, parts->count);
}

// Rotation about a pivot moves a node's origin on an arc, so a key is added for each degree.
static bool add_times_between(const Parts *parts, float from, float to, Times *times) {
    Transform first = parts_at(parts, from), last = parts_at(parts, to);
    float cosine = fabsf(glms_quat_dot(quat_load(first.rotation), quat_load(last.rotation)));
    int pieces = (int)ceilf(glm_deg(2 * acosf(fminf(cosine, 1))));
    bool ok = true;
    for (int piece = 1; ok && piece < pieces; piece++) {
        ok = ARRAY_PUSH(*times, fminf(from + (to - from) * (float)piece / (float)pieces, to));
    }
    return ok;
}

static bool list_joined_times(const Parts *parts, Times *times) {
    Times keys = {0};
    bool ok = list_key_times(parts, &keys);
    for (uint32_t i = 0; ok && i < keys.count; i++) {
        if (i == 0 || keys.items[i] != keys.items[i - 1]) {
            ok = (i == 0 || !parts->has_pivot || add_times_between(parts, keys.items[i - 1], keys.items[i], times)) &&
                 ARRAY_PUSH(*times, keys.items[i]);
        }
    }
    free(keys.items);
    return ok;
}

static void set_key(ModelTrack *track, TrackKind kind, size_t key, float time, const float *value) {
    track->times[key] = time;
    memcpy(&track->values[key * kind], value, kind * sizeof *value);
}

static bool join_parts(const Parts *parts, ModelChannel *channel) {
    Times times = {0};
    bool ok = list_joined_times(parts, &times) && track_allocate(&channel->translation, TRACK_VECTOR, times.count) &&
              track_allocate(&channel->rotation, TRACK_ROTATION, times.count) &&
              track_allocate(&channel->scale, TRACK_VECTOR, times.count);
    for (uint32_t key = 0; ok && key < times.count; key++) {
        float time = times.items[key];
        Transform whole = parts_at(parts, time);
        set_key(&channel->translation, TRACK_VECTOR, key, time, whole.translation);
        set_key(&channel->rotation, TRACK_ROTATION, key, time, whole.rotation);
        set_key(&channel->scale, TRACK_VECTOR, key, time, whole.scale);
    }
    free(times.items);
    return ok;
}

static bool add_channel(const Conversion *conversion, const ClipSource *source, uint32_t node, ModelClip *clip) {
    const NodeSource *origin = &conversion->sources[node];
    bool moves = false;
    for (uint32_t i = 0; i < origin->part_count; i++) {
        moves = moves || find_channel(source, origin->parts[i]);
    }
    if (!moves || convert_find_node(conversion, origin->node->mName.data) != (int32_t)node) {
        return true;
    }
    conversion->model->nodes[node].is_bone = true;
    ModelChannel *channel = &clip->channels[clip->channel_count++];
    channel->node = node;
    if (origin->part_count == 1) {
        return copy_channel(source, find_channel(source, origin->node), channel);
    }
    Parts parts = {0};
    bool ok = gather_parts(source, origin, &parts) && join_parts(&parts, channel);
    for (uint32_t i = 0; i < parts.count; i++) {
        channel_free(&parts.channels[i]);
    }
    return ok;
}

static bool add_clip(const Conversion *conversion, uint32_t index, ModelClip *clip) {
    const struct aiAnimation *animation = conversion->scene->mAnimations[index];
    ClipSource source = {animation,
                         animation->mTicksPerSecond > 0 ? animation->mTicksPerSecond : DEFAULT_TICKS_PER_SECOND,
                         NEW(bool, animation->mNumChannels)};
    clip->name = text_sanitise(conversion->has_merged_clip ? "" : animation->mName.data);
    clip->duration = (float)fmax(animation->mDuration / source.ticks_per_second, 0);
    clip->channels = NEW(ModelChannel, conversion->model->node_count);
    bool ok = source.is_bound && clip->name && clip->channels;
    for (uint32_t node = 0; ok && node < conversion->model->node_count; node++) {
        ok = add_channel(conversion, &source, node, clip);
    }
    uint32_t unbound = 0;
    for (unsigned i = 0; ok && i < animation->mNumChannels; i++) {
        unbound += !source.is_bound[i];
    }
    free(source.is_bound);
    return ok && convert_morph_channels(conversion, animation, source.ticks_per_second, clip) &&
           import_warn_unbound(conversion->import, clip, unbound);
}

bool convert_clips(Conversion *conversion) {
    Model *model = conversion->model;
    model->clips = NEW(ModelClip, conversion->scene->mNumAnimations);
    bool ok = model->clips != NULL;
    for (uint32_t i = 0; ok && i < conversion->scene->mNumAnimations; i++) {
        ok = add_clip(conversion, i, &model->clips[model->clip_count++]);
    }
    return ok;
}
