// Reads animations as clips. A model has only linear keys, so STEP and CUBICSPLINE samplers are converted.
#include "asset/import/gltf/gltf_internal.h"
#include "asset/model/track.h"

#include <math.h>
#include <string.h>

enum { MAX_PIECES = 256 };

// The largest error of the linear pieces that replace a cubic, as a fraction of the track's range.
static const double CUBIC_TOLERANCE = 4e-5;

typedef struct Keys {
    Numbers times, values;
} Keys;

static bool keys_allocate(Gltf *gltf, Keys *keys, size_t count, uint32_t width) {
    return gltf_allocate_numbers(gltf, count, 1, &keys->times) &&
           gltf_allocate_numbers(gltf, count, width, &keys->values);
}

// Each step becomes two keys at the same time.
static bool double_steps(Gltf *gltf, const Keys *steps, Keys *keys) {
    uint32_t width = steps->values.width;
    bool ok = keys_allocate(gltf, keys, 2 * (size_t)steps->times.count - 1, width);
    for (size_t i = 0; ok && i < keys->times.count; i++) {
        keys->times.values[i] = steps->times.values[(i + 1) / 2];
        memcpy(&keys->values.values[i * width], &steps->values.values[i / 2 * width], width * sizeof(double));
    }
    return ok;
}

// One component between a key and the next, as a + b s + c s^2 + d s^3 for s from 0 to 1.
typedef struct Cubic {
    double a, b, c, d;
} Cubic;

// Each key is stored as its in-tangent, value and out-tangent.
static Cubic cubic_at(const Keys *spline, size_t key, size_t component) {
    size_t width = spline->values.width;
    const double *value = &spline->values.values[(3 * key + 1) * width + component];
    if (key + 1 == spline->times.count) {
        return (Cubic){.a = *value};
    }
    double span = spline->times.values[key + 1] - spline->times.values[key];
    double out_tangent = span * value[width], in_tangent = span * value[2 * width], change = value[3 * width] - *value;
    return (Cubic){*value, out_tangent, 3 * change - 2 * out_tangent - in_tangent,
                   out_tangent + in_tangent - 2 * change};
}

static double spline_range(const Keys *spline) {
    double range = spline->values.width == 4 ? 1 : 0;
    for (size_t key = 0; key < spline->times.count; key++) {
        for (size_t c = 0; c < spline->values.width; c++) {
            Cubic cubic = cubic_at(spline, key, c);
            range = fmax(range, fmax(fabs(cubic.a - cubic_at(spline, 0, c).a), fabs(cubic.b) / 4));
        }
    }
    return range;
}

// The error of a chord over 1/n of a curve is at most the second derivative over 8 n^2.
static uint32_t pieces_after(const Keys *spline, size_t key, double range) {
    double curvature = 0;
    for (size_t c = 0; c < spline->values.width; c++) {
        Cubic cubic = cubic_at(spline, key, c);
        curvature = fmax(curvature, fmax(fabs(2 * cubic.c), fabs(2 * cubic.c + 6 * cubic.d)));
        if (spline->values.width == 4) {
            curvature = fmax(curvature, cubic.b * cubic.b); // normalising curves even a straight line of quaternions
        }
    }
    return curvature > 0 ? (uint32_t)fmax(1, fmin(ceil(sqrt(curvature / (8 * CUBIC_TOLERANCE * range))), MAX_PIECES))
                         : 1;
}

static size_t count_pieces(const Keys *spline) {
    double range = spline_range(spline);
    size_t count = 0;
    for (size_t key = 0; key < spline->times.count; key++) {
        count += pieces_after(spline, key, range);
    }
    return count;
}

static bool resample_cubics(Gltf *gltf, const Keys *spline, Keys *keys) {
    double range = spline_range(spline);
    size_t width = spline->values.width;
    if (!keys_allocate(gltf, keys, count_pieces(spline), (uint32_t)width)) {
        return false;
    }
    for (size_t key = 0, out = 0; key < spline->times.count; key++) {
        const double *times = &spline->times.values[key];
        uint32_t pieces = pieces_after(spline, key, range);
        for (uint32_t piece = 0; piece < pieces; piece++, out++) {
            double s = (double)piece / pieces;
            keys->times.values[out] = piece == 0 ? times[0] : times[0] + s * (times[1] - times[0]);
            for (size_t c = 0; c < width; c++) {
                Cubic cubic = cubic_at(spline, key, c);
                keys->values.values[out * width + c] = cubic.a + s * (cubic.b + s * (cubic.c + s * cubic.d));
            }
        }
    }
    return true;
}

// Times are rounded as float milliseconds, as Assimp's glTF reader does, so that older recordings replay exactly.
static bool fill_track(const Keys *keys, ModelTrack *track) {
    TrackKind kind = (TrackKind)keys->values.width;
    free(track->times); // of two channels with one target, the later wins
    free(track->values);
    bool ok = track_allocate(track, kind, keys->times.count);
    for (size_t i = 0; ok && i < keys->times.count; i++) {
        track->times[i] = (float)keys->times.values[i] * 1000 / 1000;
        for (size_t c = 0; c < kind; c++) {
            track->values[i * kind + c] = (float)keys->values.values[i * kind + c];
        }
        if (kind == TRACK_ROTATION) {
            rotation_normalise(&track->values[i * kind]);
        }
    }
    return ok;
}

static bool read_values(Gltf *gltf, json_object *sampler, TrackKind kind, Keys *keys) {
    uint32_t per_key = gltf_text_is(sampler, "interpolation", "CUBICSPLINE") ? 3 : 1;
    return gltf_read_accessor(gltf, gltf_get(sampler, "output"), kind, &keys->values) &&
           (keys->values.count >= keys->times.count * per_key ||
            FAIL("it has %u times but only %u values", keys->times.count, keys->values.count));
}

static bool convert_track(Gltf *gltf, json_object *sampler, const Keys *given, ModelTrack *track) {
    bool is_step = gltf_text_is(sampler, "interpolation", "STEP");
    bool is_cubic = gltf_text_is(sampler, "interpolation", "CUBICSPLINE");
    Keys linear = {0};
    return (!is_step || double_steps(gltf, given, &linear)) && (!is_cubic || resample_cubics(gltf, given, &linear)) &&
           fill_track(is_step || is_cubic ? &linear : given, track);
}

static bool read_track(Gltf *gltf, json_object *sampler, Numbers times, TrackKind kind, ModelTrack *track) {
    Keys given = {.times = times};
    return read_values(gltf, sampler, kind, &given) && convert_track(gltf, sampler, &given, track);
}

// Counts the keys that a cubic channel will become. A channel that cannot be read is left for read_channel to report.
static bool count_cubic(Gltf *gltf, json_object *samplers, json_object *source) {
    json_object *sampler = gltf_at(samplers, gltf_size(source, "sampler")), *target = gltf_get(source, "target");
    TrackKind kind = gltf_text_is(target, "path", "rotation") ? TRACK_ROTATION : TRACK_VECTOR;
    Keys spline;
    bool is_cubic = gltf_text_is(sampler, "interpolation", "CUBICSPLINE") && !gltf_text_is(target, "path", "weights") &&
                    gltf_read_accessor(gltf, gltf_get(sampler, "input"), 1, &spline.times) &&
                    read_values(gltf, sampler, kind, &spline);
    return !is_cubic || import_charge(gltf->import, count_pieces(&spline), (kind + 1) * sizeof(double));
}

// The channels of the clip that is being read. `moved` lets a clip cost its own channels, and not every node.
typedef struct Channels {
    ModelChannel *by_node; // the file's nodes
    uint32_t *moved;       // the file's nodes that have keys
    uint32_t moved_count;
    ModelTrack *by_morph;
    ARRAY(uint32_t) morphed; // the morphs that have keys
} Channels;

// One sampler holds the weights of all of a node's morphs, and becomes a track for each.
static bool read_weights(Gltf *gltf, json_object *sampler, Numbers times, const GltfNode *node, Channels *channels) {
    size_t count = node->mesh && node->model_node >= 0 ? node->mesh->target_count : 0;
    bool is_cubic = gltf_text_is(sampler, "interpolation", "CUBICSPLINE");
    size_t length = (size_t)times.count * (is_cubic ? 3 : 1);
    Numbers all = {0};
    Keys one = {.times = times};
    bool ok = gltf_read_accessor(gltf, gltf_get(sampler, "output"), 1, &all) &&
              (all.count >= length * count ||
               FAIL("it has %u times for %zu morph targets, but only %u values", times.count, count, all.count)) &&
              gltf_allocate_numbers(gltf, length, 1, &one.values);
    for (size_t morph = 0; ok && morph < count; morph++) {
        for (size_t i = 0; i < length; i++) {
            one.values.values[i] = all.values[i * count + morph];
        }
        ModelTrack *track = &channels->by_morph[node->first_morph + morph];
        ok = (!is_cubic || import_charge(gltf->import, count_pieces(&one), 2 * sizeof(double))) &&
             (track->key_count > 0 || ARRAY_PUSH(channels->morphed, node->first_morph + (uint32_t)morph)) &&
             convert_track(gltf, sampler, &one, track);
    }
    return ok;
}

// An extension's channel only adds to the duration.
static bool read_channel(Gltf *gltf, json_object *samplers, json_object *source, Channels *channels, float *duration) {
    json_object *sampler = gltf_at(samplers, gltf_size(source, "sampler"));
    json_object *target = gltf_get(source, "target"), *node = gltf_get(target, "node");
    Numbers times;
    if (!(sampler || FAIL("its sampler does not exist")) ||
        !gltf_read_accessor(gltf, gltf_get(sampler, "input"), 1, &times)) {
        return false;
    }
    *duration = times.count > 0 ? fmaxf(*duration, (float)times.values[times.count - 1]) : *duration;
    bool is_rotation = gltf_text_is(target, "path", "rotation"), is_scale = gltf_text_is(target, "path", "scale");
    bool is_weights = gltf_text_is(target, "path", "weights");
    if (times.count == 0 || !node ||
        !(is_weights || is_rotation || is_scale || gltf_text_is(target, "path", "translation"))) {
        return true;
    }
    if (!gltf_follow(gltf, "nodes", node)) {
        return false;
    }
    if (is_weights) {
        return read_weights(gltf, sampler, times, &gltf->nodes[json_object_get_int(node)], channels);
    }
    ModelChannel *channel = &channels->by_node[json_object_get_int(node)];
    if (!channel->translation.key_count && !channel->rotation.key_count && !channel->scale.key_count) {
        channels->moved[channels->moved_count++] = (uint32_t)json_object_get_int(node);
    }
    return is_rotation
               ? read_track(gltf, sampler, times, TRACK_ROTATION, &channel->rotation)
               : read_track(gltf, sampler, times, TRACK_VECTOR, is_scale ? &channel->scale : &channel->translation);
}

// A track that the file leaves out gets one key of the rest value.
static bool complete_channel(ModelChannel *channel, Transform rest) {
    rotation_normalise(rest.rotation); // as every key is
    return (channel->translation.key_count ||
            track_set_constant(&channel->translation, TRACK_VECTOR, rest.translation)) &&
           (channel->rotation.key_count || track_set_constant(&channel->rotation, TRACK_ROTATION, rest.rotation)) &&
           (channel->scale.key_count || track_set_constant(&channel->scale, TRACK_VECTOR, rest.scale));
}

static int by_node(const void *a, const void *b) {
    return (int)((const ModelChannel *)a)->node - (int)((const ModelChannel *)b)->node;
}

// Moves the channels of the scene's nodes into the clip, in the model's order.
static bool take_channels(Gltf *gltf, const Channels *channels, ModelClip *clip) {
    ModelNode *nodes = gltf->import->model->nodes;
    bool ok = (clip->channels = NEW(ModelChannel, channels->moved_count)) != NULL;
    for (uint32_t i = 0; ok && i < channels->moved_count; i++) {
        int32_t node = gltf->nodes[channels->moved[i]].model_node;
        if (node >= 0) {
            ModelChannel *channel = &clip->channels[clip->channel_count++];
            *channel = channels->by_node[channels->moved[i]];
            channels->by_node[channels->moved[i]] = (ModelChannel){0};
            channel->node = (uint32_t)node;
            nodes[node].is_bone = true;
            ok = complete_channel(channel, nodes[node].rest);
        }
    }
    if (ok) {
        qsort(clip->channels, clip->channel_count, sizeof *clip->channels, by_node);
    }
    return ok && import_warn_unbound(gltf->import, clip, channels->moved_count - clip->channel_count);
}

// Moves the morphs' tracks into the clip, or frees them if that fails.
static bool take_morph_channels(Channels *channels, ModelClip *clip) {
    clip->morph_channels = NEW(ModelMorphChannel, channels->morphed.count);
    for (uint32_t i = 0; i < channels->morphed.count; i++) {
        ModelTrack *track = &channels->by_morph[channels->morphed.items[i]];
        if (clip->morph_channels) {
            clip->morph_channels[clip->morph_channel_count++] = (ModelMorphChannel){channels->morphed.items[i], *track};
        } else {
            free(track->times);
            free(track->values);
        }
        *track = (ModelTrack){0};
    }
    channels->morphed.count = 0;
    return clip->morph_channels != NULL;
}

bool gltf_read_clips(Gltf *gltf) {
    Model *model = gltf->import->model;
    json_object *animations = gltf_get(gltf->root, "animations");
    Channels channels = {GLTF_NEW(gltf, ModelChannel, gltf->node_count), GLTF_NEW(gltf, uint32_t, gltf->node_count),
                         .by_morph = GLTF_NEW(gltf, ModelTrack, model->morph_count)};
    bool ok = channels.by_node && channels.by_morph && channels.moved &&
              (model->clips = NEW(ModelClip, gltf_length(animations)));
    for (uint32_t i = 0; ok && i < gltf_length(animations); i++) {
        json_object *source = gltf_at(animations, i), *listed = gltf_get(source, "channels");
        for (uint32_t c = 0; ok && c < gltf_length(listed); c++) {
            ok = count_cubic(gltf, gltf_get(source, "samplers"), gltf_at(listed, c)) || FAIL_IN("animations[%u]", i);
            gltf_release(&gltf->scratch);
        }
    }
    for (uint32_t i = 0; ok && i < gltf_length(animations); i++) {
        json_object *source = gltf_at(animations, i), *listed = gltf_get(source, "channels");
        ModelClip *clip = &model->clips[model->clip_count++];
        ok = (clip->name = gltf_name(source)) != NULL;
        for (uint32_t c = 0; ok && c < gltf_length(listed); c++) {
            ok = read_channel(gltf, gltf_get(source, "samplers"), gltf_at(listed, c), &channels, &clip->duration) ||
                 FAIL_IN("animations[%u].channels[%u]", i, c);
            gltf_release(&gltf->scratch);
        }
        ok = take_morph_channels(&channels, clip) && ok && take_channels(gltf, &channels, clip);
        while (channels.moved_count > 0) {
            channel_free(&channels.by_node[channels.moved[--channels.moved_count]]);
        }
    }
    free(channels.morphed.items);
    return ok;
}
