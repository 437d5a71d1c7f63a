// Allocates, copies and samples keyframe tracks.
#include "asset/model/track.h"

#include "base/vector.h"

#include <math.h>
#include <string.h>

static double rotation_dot(const float a[4], const float b[4]) {
    return (double)a[0] * b[0] + (double)a[1] * b[1] + (double)a[2] * b[2] + (double)a[3] * b[3];
}

void rotation_normalise(float rotation[4]) {
    double length = sqrt(rotation_dot(rotation, rotation));
    for (int i = 0; i < 4; i++) {
        rotation[i] = length == 0 ? (float)(i == 3) : (float)(rotation[i] / length);
    }
}

// Shortest-path slerp. cglm's takes the long way between nearly equal rotations of opposite sign.
static void rotation_slerp(const float from[4], const float to[4], float fraction, float result[4]) {
    double cosine = rotation_dot(from, to);
    double from_weight = 1.0 - fraction, to_weight = fraction;
    if (fabs(cosine) < 0.99999) {
        double angle = acos(fabs(cosine));
        from_weight = sin(from_weight * angle);
        to_weight = sin(to_weight * angle);
    }
    to_weight = cosine < 0 ? -to_weight : to_weight;
    for (int i = 0; i < 4; i++) {
        result[i] = (float)(from_weight * from[i] + to_weight * to[i]);
    }
    rotation_normalise(result);
}

// How many keys lie at or before the time.
static uint32_t keys_reached(const ModelTrack *track, float time) {
    uint32_t low = 0, high = track->key_count;
    while (low < high) {
        uint32_t middle = low + (high - low) / 2;
        if (track->times[middle] <= time) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    return low;
}

void track_sample(const ModelTrack *track, TrackKind kind, float time, float *value) {
    if (track->key_count == 0) {
        return;
    }
    uint32_t next = keys_reached(track, time);
    const float *from = &track->values[(size_t)(next == 0 ? 0 : next - 1) * kind];
    if (next == 0 || next == track->key_count) {
        memcpy(value, from, kind * sizeof *value);
        return;
    }
    const float *to = from + kind;
    float fraction = (time - track->times[next - 1]) / (track->times[next] - track->times[next - 1]);
    if (kind == TRACK_ROTATION) {
        rotation_slerp(from, to, fraction, value);
        return;
    }
    for (int i = 0; i < (int)kind; i++) {
        value[i] = from[i] + (to[i] - from[i]) * fraction;
    }
}

bool track_allocate(ModelTrack *track, TrackKind kind, uint32_t key_count) {
    *track = (ModelTrack){key_count, NEW(float, key_count), NEW(float, (size_t)key_count *kind)};
    return track->times && track->values;
}

bool track_copy(const ModelTrack *from, TrackKind kind, float speed, ModelTrack *to) {
    bool ok = from->key_count == 0 || track_allocate(to, kind, from->key_count);
    for (size_t key = 0; ok && key < from->key_count; key++) {
        to->times[key] = from->times[key] / speed;
        memcpy(&to->values[key * kind], &from->values[key * kind], kind * sizeof(float));
    }
    return ok;
}

bool track_set_constant(ModelTrack *track, TrackKind kind, const float *value) {
    return track_allocate(track, kind, 1) && memcpy(track->values, value, kind * sizeof *value);
}

void channel_sample(const ModelChannel *channel, float time, Transform *local) {
    track_sample(&channel->translation, TRACK_VECTOR, time, local->translation);
    track_sample(&channel->rotation, TRACK_ROTATION, time, local->rotation);
    track_sample(&channel->scale, TRACK_VECTOR, time, local->scale);
}

ModelClip *model_copy_clip(Model *model, int32_t clip, char *name, float speed) {
    const ModelClip source = model->clips[clip];
    ModelClip *copy = model_add_clip(model, name);
    if (!copy || !(copy->channels = NEW(ModelChannel, source.channel_count))) {
        return NULL;
    }
    copy->duration = source.duration / speed;
    bool ok = true;
    for (const ModelChannel *from = source.channels; ok && copy->channel_count < source.channel_count; from++) {
        ModelChannel *to = &copy->channels[copy->channel_count++];
        to->node = from->node;
        ok = track_copy(&from->translation, TRACK_VECTOR, speed, &to->translation) &&
             track_copy(&from->rotation, TRACK_ROTATION, speed, &to->rotation) &&
             track_copy(&from->scale, TRACK_VECTOR, speed, &to->scale);
    }
    ok = ok && (copy->morph_channels = NEW(ModelMorphChannel, source.morph_channel_count));
    for (uint32_t i = 0; ok && i < source.morph_channel_count; i++) {
        copy->morph_channels[copy->morph_channel_count++].morph = source.morph_channels[i].morph;
        ok = track_copy(&source.morph_channels[i].weight, TRACK_WEIGHT, speed, &copy->morph_channels[i].weight);
    }
    return ok ? copy : NULL;
}

bool channel_is_still(const ModelChannel *channel) {
    const float *turns = channel->rotation.values, *places = channel->translation.values;
    bool is_still = true;
    for (size_t key = 1; is_still && key < channel->rotation.key_count; key++) {
        is_still = fabs(rotation_dot(turns, &turns[4 * key])) >= 1 - 1e-6;
    }
    for (size_t key = 1; is_still && key < channel->translation.key_count; key++) {
        is_still = glms_vec3_distance(vec3_load(places), vec3_load(&places[3 * key])) <=
                   1e-3F * glms_vec3_norm(vec3_load(places));
    }
    return is_still;
}
