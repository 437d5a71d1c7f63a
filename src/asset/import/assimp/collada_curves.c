// Replaces a COLLADA document's cubic and stepped samplers with linear ones, since Assimp joins all keys with straight
// lines.
#include "asset/import/assimp/assimp_internal.h"
#include "asset/import/assimp/bezier.h"
#include "asset/import/assimp/collada_samplers.h"

#include <stdarg.h>
#include <stdio.h>

// Assimp takes time in the square of a curve's keys, so a long curve gets fewer pieces between each two.
enum { MOST_PIECES = 32, FEWEST_GOOD_PIECES = 8, KEY_BUDGET = 2048, MAX_WIDTH = 16, BYTES_PER_NUMBER = 128 };

// In seconds. Added keys lie on one grid for all curves, so that a clip's timeline gains few times.
static const double GRID = 1.0 / 120;
// A baked curve has a key on every frame, and its tangents mean nothing.
static const double LONGEST_FRAME = 0.05;
static const double STEP_TIME = 1e-4;

typedef struct Curve {
    const ColladaSource *inputs[COLLADA_INPUT_COUNT]; // or NULL
    size_t count, width;
    ColladaNumbers times, values; // of the linear keys
    bool is_inexact;
} Curve;

static const double *row_of(const Curve *curve, int input, size_t key) {
    const ColladaSource *source = curve->inputs[input];
    return source->numbers.items + source->offset + key * source->stride;
}

static bool add_key(Curve *curve, double time, const double *values) {
    bool ok = ARRAY_PUSH(curve->times, time);
    for (size_t i = 0; ok && i < curve->width; i++) {
        ok = ARRAY_PUSH(curve->values, values[i]);
    }
    return ok;
}

// A tangent has a time and a value for each number. Older files give only the value.
static bool has_tangents(const Curve *curve, int input) {
    const ColladaSource *source = curve->inputs[input];
    return source && (source->width == curve->width || source->width == 2 * curve->width);
}

// The Bezier control points of one number, from a key to the next. Hermite tangents are derivatives, not points.
static void control_points(const Curve *curve, size_t key, size_t number, double times[4], double values[4]) {
    bool is_hermite = *row_of(curve, COLLADA_KINDS, key) == COLLADA_HERMITE;
    times[0] = *row_of(curve, COLLADA_TIMES, key), times[3] = *row_of(curve, COLLADA_TIMES, key + 1);
    for (size_t side = 0; side < 2; side++) {
        int input = side ? COLLADA_IN_TANGENTS : COLLADA_OUT_TANGENTS;
        bool has_time = curve->inputs[input]->width > curve->width;
        const double *tangent = row_of(curve, input, key + side) + number * (1 + has_time);
        double third = side ? -1.0 / 3 : 1.0 / 3, time = times[3 * side] + third * (times[3] - times[0]);
        if (has_time) {
            time = is_hermite ? times[3 * side] + third * tangent[0] : tangent[0];
        }
        times[1 + side] = fmin(fmax(time, times[0]), times[3]);
        values[3 * side] = row_of(curve, COLLADA_VALUES, key + side)[number];
        values[1 + side] = is_hermite ? values[3 * side] + third * tangent[has_time] : tangent[has_time];
    }
}

static bool add_cubic_keys(Curve *curve, size_t key, double start, double end) {
    double times[MAX_WIDTH][4], points[MAX_WIDTH][4], values[MAX_WIDTH] = {0};
    bool moves = false;
    for (size_t i = 0; i < curve->width; i++) {
        control_points(curve, key, i, times[i], points[i]);
        moves = moves || points[i][1] != points[i][0] || points[i][2] != points[i][0] || points[i][3] != points[i][0];
    }
    int pieces = moves ? (int)MIN(MOST_PIECES, 1 + KEY_BUDGET / curve->count) : 0;
    curve->is_inexact = curve->is_inexact || (moves && pieces < FEWEST_GOOD_PIECES);
    double step = GRID * ceil((end - start) / GRID / MAX(pieces, 1)), first = ceil((start + STEP_TIME) / step);
    bool ok = true;
    for (int piece = 0; ok && piece < pieces && (first + piece) * step < end - STEP_TIME; piece++) {
        for (size_t i = 0; i < curve->width; i++) {
            values[i] = bezier_value_at(times[i], points[i], (first + piece) * step);
        }
        ok = add_key(curve, (first + piece) * step, values);
    }
    return ok;
}

static bool add_keys_after(Curve *curve, size_t key) {
    double start = *row_of(curve, COLLADA_TIMES, key), end = *row_of(curve, COLLADA_TIMES, key + 1);
    double kind = *row_of(curve, COLLADA_KINDS, key);
    if (kind == COLLADA_STEP) {
        double time = end - fmax(STEP_TIME, fabs(end) * 1e-6); // Assimp's times are floats
        return time <= start || add_key(curve, time, row_of(curve, COLLADA_VALUES, key));
    }
    if (kind == COLLADA_LINEAR || end - start <= LONGEST_FRAME) {
        return true;
    }
    bool is_cubic = (kind == COLLADA_BEZIER || kind == COLLADA_HERMITE) && has_tangents(curve, COLLADA_IN_TANGENTS) &&
                    has_tangents(curve, COLLADA_OUT_TANGENTS);
    curve->is_inexact = curve->is_inexact || !is_cubic;
    return !is_cubic || add_cubic_keys(curve, key, start, end);
}

// Its count is 0 if it has no interpolations, or is Assimp's to refuse.
static Curve curve_of(const ColladaSamplers *samplers, const ColladaSampler *sampler) {
    Curve curve = {0};
    const ColladaSource *times = collada_source(samplers, sampler->inputs[COLLADA_TIMES]);
    for (int input = 0; times && sampler->end && input < COLLADA_INPUT_COUNT; input++) {
        const ColladaSource *source = collada_source(samplers, sampler->inputs[input]);
        curve.inputs[input] = source && source->count == times->count ? source : NULL;
    }
    const ColladaSource *values = curve.inputs[COLLADA_VALUES];
    if (values && values->width <= MAX_WIDTH && curve.inputs[COLLADA_KINDS]) {
        curve.count = values->count, curve.width = values->width;
    }
    return curve;
}

static bool resample(Import *import, Curve *curve) {
    bool ok = import_charge(import, curve->count, sizeof(double) * (1 + curve->width));
    for (size_t key = 0; ok && key < curve->count; key++) {
        ok = add_key(curve, *row_of(curve, COLLADA_TIMES, key), row_of(curve, COLLADA_VALUES, key)) &&
             (key + 1 == curve->count || add_keys_after(curve, key));
    }
    return ok && (curve->times.count == curve->count || import_charge(import, curve->values.count, BYTES_PER_NUMBER));
}

PRINTF_LIKE(2) static void put(ByteWriter *out, const char *format, ...) {
    char text[256];
    va_list arguments;
    va_start(arguments, format);
    int length = vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    bytes_put(out, text, (size_t)length);
}

static void put_source(ByteWriter *out, const char *kind, uint32_t index, const ColladaNumbers *numbers, size_t width) {
    put(out, "<source id='keel-%s-%u'><float_array id='keel-%s-%u-array' count='%u'>", kind, index, kind, index,
        numbers->count);
    for (uint32_t i = 0; i < numbers->count; i++) {
        put(out, "%.9f ", fmin(fmax(numbers->items[i], -1e18), 1e18));
    }
    put(out, "</float_array><technique_common><accessor source='#keel-%s-%u-array' count='%zu' stride='%zu'>", kind,
        index, numbers->count / width, width);
    for (size_t i = 0; i < width; i++) {
        put(out, "<param type='float'/>");
    }
    put(out, "</accessor></technique_common></source>");
}

bool collada_resample_curves(Import *import, Bytes document, ByteWriter *out) {
    ColladaSamplers samplers = {0};
    const char *text = document.data;
    bool ok = collada_samplers_read(&samplers, document), is_inexact = samplers.is_incomplete;
    size_t copied = 0;
    for (uint32_t i = 0; ok && i < samplers.list.count; i++) {
        const ColladaSampler *sampler = &samplers.list.items[i];
        Curve curve = curve_of(&samplers, sampler);
        ok = resample(import, &curve);
        if (ok && curve.width && curve.times.count > curve.count) {
            // Other samplers may share its sources, so it gets new ones.
            bytes_put(out, text + copied, sampler->start - copied);
            put_source(out, "times", i, &curve.times, 1);
            put_source(out, "values", i, &curve.values, curve.width);
            bytes_put(out, text + sampler->start, sampler->content - sampler->start);
            put(out, "<input semantic='INPUT' source='#keel-times-%u'/>", i);
            put(out, "<input semantic='OUTPUT' source='#keel-values-%u'/>", i);
            copied = sampler->end;
        }
        is_inexact = is_inexact || curve.is_inexact;
        free(curve.times.items);
        free(curve.values.items);
    }
    bytes_put(out, text + copied, document.size - copied);
    collada_samplers_free(&samplers);
    return ok && !out->failed &&
           (!is_inexact || IMPORT_WARN(import, "some curves are joined by straight lines: bake every frame"));
}
