// Assimp takes every sampler for a linear one, so steps and cubics are turned into linear keys first.
#include "asset/import/gltf.h"

#include <math.h>
#include <string.h>

enum { MAX_PIECES = 256 };

// How far the straight pieces may stray from a cubic, as a share of the track's range.
static const double CUBIC_TOLERANCE = 4e-5;

typedef struct Keys {
    Numbers times, values;
} Keys;

static bool keys_allocate(Keys *keys, size_t count, uint32_t width) {
    return numbers_allocate(&keys->times, count, 1) && numbers_allocate(&keys->values, count, width);
}

static void keys_free(Keys *keys) {
    free(keys->times.values);
    free(keys->values.values);
}

static bool double_steps(const Keys *steps, Keys *keys) {
    uint32_t width = steps->values.width;
    bool ok = keys_allocate(keys, 2 * (size_t)steps->times.count - 1, width);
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
    double leaving = span * value[width], arriving = span * value[2 * width], change = value[3 * width] - *value;
    return (Cubic){*value, leaving, 3 * change - 2 * leaving - arriving, leaving + arriving - 2 * change};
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

// A chord over 1/n of a curve strays by at most its second derivative over 8 n^2.
static uint32_t pieces_after(const Keys *spline, size_t key, double range) {
    double bend = 0;
    for (size_t c = 0; c < spline->values.width; c++) {
        Cubic cubic = cubic_at(spline, key, c);
        bend = fmax(bend, fmax(fabs(2 * cubic.c), fabs(2 * cubic.c + 6 * cubic.d)));
        if (spline->values.width == 4) {
            bend = fmax(bend, cubic.b * cubic.b); // normalising bends even a straight run of quaternions
        }
    }
    return bend > 0 ? (uint32_t)fmax(1, fmin(ceil(sqrt(bend / (8 * CUBIC_TOLERANCE * range))), MAX_PIECES)) : 1;
}

static bool resample_cubics(const Keys *spline, Keys *keys) {
    double range = spline_range(spline);
    size_t count = 0, width = spline->values.width;
    for (size_t key = 0; key < spline->times.count; key++) {
        count += pieces_after(spline, key, range);
    }
    if (!keys_allocate(keys, count, (uint32_t)width)) {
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

static bool sampler_rewrite(Gltf *gltf, json_object *old, Keys *given, uint32_t width, json_object *sampler) {
    const char *interpolation = gltf_text(old, "interpolation");
    bool is_step = interpolation && strcmp(interpolation, "STEP") == 0;
    bool is_cubic = interpolation && strcmp(interpolation, "CUBICSPLINE") == 0;
    Keys made = {0};
    const Keys *keys = is_step || is_cubic ? &made : given;
    bool ok = gltf_read(gltf, gltf_get(old, "output"), width, &given->values) &&
              (given->values.count >= given->times.count * (is_cubic ? 3 : 1) ||
               FAIL("it has %u times but only %u values", given->times.count, given->values.count)) &&
              (!is_step || double_steps(given, &made)) && (!is_cubic || resample_cubics(given, &made)) &&
              gltf_write(gltf, &keys->times, GLTF_FLOAT, sampler, "input") &&
              gltf_write(gltf, &keys->values, GLTF_FLOAT, sampler, "output");
    keys_free(&made);
    return ok;
}

// 0 for a channel that moves no node: morph weights, or an extension's.
static uint32_t target_width(json_object *target) {
    const char *path = gltf_text(target, "path");
    if (!path || !gltf_get(target, "node")) {
        return 0;
    }
    if (strcmp(path, "rotation") == 0) {
        return 4;
    }
    return strcmp(path, "translation") == 0 || strcmp(path, "scale") == 0 ? 3 : 0;
}

static bool channel_rewrite(Gltf *gltf, json_object *old_clip, json_object *channel, json_object *clip,
                            float *duration) {
    json_object *old =
        gltf_at(gltf_get(old_clip, "samplers"), (size_t)json_object_get_int(gltf_get(channel, "sampler")));
    json_object *target = gltf_get(channel, "target"), *samplers = gltf_get(clip, "samplers");
    Keys given = {0};
    bool ok = (old || FAIL("its sampler does not exist")) && gltf_read(gltf, gltf_get(old, "input"), 1, &given.times);
    if (ok && given.times.count > 0) {
        *duration = fmaxf(*duration, (float)given.times.values[given.times.count - 1]);
    }
    if (ok && given.times.count > 0 && target_width(target) > 0) {
        json_object *sampler = json_object_new_object();
        gltf_set(channel, "sampler", json_object_new_int64(gltf_length(samplers)));
        json_object_array_add(samplers, sampler);
        json_object_array_add(gltf_get(clip, "channels"), json_object_get(channel));
        ok =
            (json_object_get_int64(gltf_get(target, "node")) != gltf->nodes.count || FAIL("its node does not exist")) &&
            gltf_follow(gltf, "nodes", gltf_get(target, "node")) &&
            sampler_rewrite(gltf, old, &given, target_width(target), sampler);
    }
    keys_free(&given);
    return ok;
}

bool gltf_normalise_clips(Gltf *gltf) {
    json_object *old_clips = gltf_get(gltf->root, "animations"), *clips = json_object_new_array();
    bool ok = true;
    for (uint32_t i = 0; ok && i < gltf_length(old_clips); i++) {
        json_object *old = gltf_at(old_clips, i), *channels = gltf_get(old, "channels");
        json_object *clip = json_tokener_parse("{\"channels\": [], \"samplers\": []}");
        gltf_set(clip, "name", json_object_new_string(gltf_text(old, "name") ? gltf_text(old, "name") : ""));
        json_object_array_add(clips, clip);
        float duration = 0;
        for (uint32_t c = 0; ok && c < gltf_length(channels); c++) {
            ok = channel_rewrite(gltf, old, gltf_at(channels, c), clip, &duration) ||
                 FAIL_IN("animations[%u].channels[%u]", i, c);
        }
        ok = ok && ARRAY_PUSH(gltf->clip_durations, duration);
    }
    gltf_set(gltf->root, "animations", clips);
    return ok;
}
