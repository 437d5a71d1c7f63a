// Adds keys to an FBX file's sparse animation curves, since Assimp joins all keys with straight lines, and Euler angles
// with the shortest arc.
#include "asset/import/assimp/assimp_internal.h"
#include "asset/import/assimp/bezier.h"

#include <math.h>

enum { TIMES, VALUES, FLAGS, DATA, KEY_COUNTS };
// A key's flags. The second group says how a cubic key gets its slopes; with neither TCB nor USER they are automatic.
enum { CONSTANT = 0x2, CUBIC = 0x8, HOLDS_NEXT = 0x100, WEIGHTED = 0x1000000, NEXT_WEIGHTED = 0x2000000 };
enum { TCB = 0x200, USER = 0x400, FLAT_ON_PLATEAU = 0x1000, TIME_INDEPENDENT = 0x2000, NO_OVERSHOOT = 0x4000 };
// A key's row of data, which for a TCB key is its tension, continuity and bias instead.
enum { SLOPE, NEXT_SLOPE, WEIGHTS, ROW_SIZE = 4 };
enum { BEFORE, AFTER };
enum { MAX_KEYS_ADDED = 1024, BYTES_PER_KEY = 128 };

static const double SECOND = 46186158000;
// Added keys lie on one grid for all curves, so that a clip's timeline gains few times.
static const double GRID = SECOND / 120;
// A baked curve has a key on every frame, and its tangents mean nothing.
static const double LONGEST_FRAME = SECOND / 20;
static const double STEP_TIME = SECOND / 10000;
// Degrees over which Euler angles and the shortest arc stay together. It does no harm to other units.
static const double STRAIGHT_CHANGE = 5;

// The curve from one key to the next. A cubic is a Bezier curve in time and value.
typedef struct Segment {
    double times[2], values[2];
    double slopes[2];  // per second
    double weights[2]; // the handles' shares of the time
    uint32_t flags;
} Segment;

typedef struct Curve {
    const double *times, *values, *flags, *rows;
    uint32_t *runs; // for each key, the index of its flags and its row, which neighbours share
    uint32_t count;
} Curve;

typedef struct Keys {
    FbxArray times, values;
} Keys;

static bool add_key(Keys *keys, double time, double value) {
    return ARRAY_PUSH(keys->times.numbers, rint(time)) && ARRAY_PUSH(keys->values.numbers, value);
}

static double value_at(const Segment *segment, double time) {
    const double *values = segment->values, *weights = segment->weights;
    double length = segment->times[1] - segment->times[0], share = (time - segment->times[0]) / length;
    if (!(segment->flags & CUBIC)) {
        return values[0] + (values[1] - values[0]) * share;
    }
    const double shares[] = {0, weights[0], 1 - weights[1], 1};
    const double points[] = {values[0], values[0] + segment->slopes[0] * weights[0] * length / SECOND,
                             values[1] - segment->slopes[1] * weights[1] * length / SECOND, values[1]};
    return bezier_value_at(shares, points, share);
}

static bool add_keys_within(const Segment *segment, Keys *keys) {
    double start = segment->times[0], end = segment->times[1], change = fabs(segment->values[1] - segment->values[0]);
    if (!(end - start > LONGEST_FRAME) || fmax(-start, end) > 1e18) {
        return true;
    }
    if (segment->flags & CONSTANT) {
        bool holds_next = segment->flags & HOLDS_NEXT;
        return change == 0 ||
               add_key(keys, holds_next ? start + STEP_TIME : end - STEP_TIME, segment->values[holds_next]);
    }
    bool bends = segment->flags & CUBIC ? change > 0 || segment->slopes[0] != 0 || segment->slopes[1] != 0
                                        : change > STRAIGHT_CHANGE;
    double step = GRID * ceil((end - start) / GRID / MAX_KEYS_ADDED), first = ceil((start + STEP_TIME) / step);
    bool ok = true;
    for (int i = 0; ok && bends && (first + i) * step < end - STEP_TIME; i++) {
        ok = add_key(keys, (first + i) * step, value_at(segment, (first + i) * step));
    }
    return ok;
}

static double unpack_float(double bits) {
    float value;
    memcpy(&value, &(uint32_t){(uint32_t)bits}, sizeof value);
    return isfinite(value) ? value : 0;
}

static uint32_t flags_of(const Curve *curve, uint32_t key) {
    return (uint32_t)llround(curve->flags[curve->runs[key]]);
}

static const double *row_of(const Curve *curve, uint32_t key) {
    return curve->rows + (size_t)curve->runs[key] * ROW_SIZE;
}

// What lies before a key is stored with the key before it.
static double weight_of(const Curve *curve, uint32_t key, int side) {
    uint32_t owner = side == AFTER ? key : key - 1, both = (uint32_t)row_of(curve, owner)[WEIGHTS];
    bool is_weighted = flags_of(curve, owner) & (side == AFTER ? WEIGHTED : NEXT_WEIGHTED);
    return is_weighted ? fmin((side == AFTER ? both & 0xffff : both >> 16) / 9999.0, 1) : 1 / 3.0;
}

static double secant(const Curve *curve, uint32_t from, uint32_t to) {
    double length = curve->times[to] - curve->times[from];
    return length > 0 ? (curve->values[to] - curve->values[from]) * SECOND / length : 0;
}

// Kochanek and Bartels. A key at an end has only one neighbour to weigh.
static double tcb_slope(const Curve *curve, uint32_t key, int side) {
    const double *row = row_of(curve, key);
    double tension = unpack_float(row[0]), bias = unpack_float(row[2]);
    double continuity = side == AFTER ? unpack_float(row[1]) : -unpack_float(row[1]);
    uint32_t before = key - (key > 0), after = key + (key + 1 < curve->count);
    return (1 - tension) / (after - before) *
           ((1 + bias) * (1 + continuity) * secant(curve, before, key) +
            (1 - bias) * (1 - continuity) * secant(curve, key, after));
}

static double automatic_slope(const Curve *curve, uint32_t key) {
    uint32_t flags = flags_of(curve, key), before = key - (key > 0), after = key + (key + 1 < curve->count);
    double in = secant(curve, before, key), out = secant(curve, key, after), slope = secant(curve, before, after);
    if (before == key || after == key) {
        return flags & NO_OVERSHOOT ? 0 : slope;
    }
    if ((flags & FLAT_ON_PLATEAU && in * out == 0) || (flags & NO_OVERSHOOT && in * out <= 0)) {
        return 0;
    }
    slope = flags & TIME_INDEPENDENT ? slope : (in + out) / 2;
    // A handle may reach its neighbour's value, and no further.
    double limit = fmin(fabs(in) / weight_of(curve, key, BEFORE), fabs(out) / weight_of(curve, key, AFTER));
    return flags & NO_OVERSHOOT ? copysign(fmin(fabs(slope), limit), slope) : slope;
}

static double slope_of(const Curve *curve, uint32_t key, int side) {
    uint32_t flags = flags_of(curve, key);
    if (flags & CUBIC && (flags & TCB || !(flags & USER))) {
        return flags & TCB ? tcb_slope(curve, key, side) : automatic_slope(curve, key);
    }
    if (side == AFTER) {
        return unpack_float(row_of(curve, key)[SLOPE]);
    }
    return flags_of(curve, key - 1) & TCB ? 0 : unpack_float(row_of(curve, key - 1)[NEXT_SLOPE]);
}

static Segment segment_after(const Curve *curve, uint32_t key) {
    return (Segment){{curve->times[key], curve->times[key + 1]},
                     {curve->values[key], curve->values[key + 1]},
                     {slope_of(curve, key, AFTER), slope_of(curve, key + 1, BEFORE)},
                     {weight_of(curve, key, AFTER), weight_of(curve, key + 1, BEFORE)},
                     flags_of(curve, key)};
}

static uint32_t *find_runs(const FbxArray *lengths, uint32_t key_count) {
    uint32_t *runs = NEW(uint32_t, key_count), run = 0;
    double end = lengths->numbers.items[0];
    for (uint32_t key = 0; runs && key < key_count; key++) {
        while (key >= end && run + 1 < lengths->numbers.count) {
            end += lengths->numbers.items[++run];
        }
        runs[key] = run;
    }
    return runs;
}

static bool resample_curve(int64_t id, FbxArray *arrays, void *import) {
    (void)id;
    uint32_t count = arrays[TIMES].numbers.count, run_count = arrays[FLAGS].numbers.count;
    if (arrays[VALUES].numbers.count != count || run_count == 0 || arrays[KEY_COUNTS].numbers.count != run_count ||
        arrays[DATA].numbers.count != run_count * ROW_SIZE) {
        return true;
    }
    Curve curve = {arrays[TIMES].numbers.items, arrays[VALUES].numbers.items,          arrays[FLAGS].numbers.items,
                   arrays[DATA].numbers.items,  find_runs(&arrays[KEY_COUNTS], count), count};
    Keys keys = {0};
    bool ok = curve.runs != NULL;
    for (uint32_t key = 0; ok && key < count; key++) {
        ok = add_key(&keys, curve.times[key], curve.values[key]);
        if (ok && key + 1 < count) {
            Segment segment = segment_after(&curve, key);
            uint32_t before = keys.times.numbers.count;
            ok = add_keys_within(&segment, &keys) &&
                 import_charge(import, keys.times.numbers.count - before, BYTES_PER_KEY);
        }
    }
    free(curve.runs);
    keys.times.is_changed = keys.values.is_changed = keys.times.numbers.count > count;
    free(arrays[TIMES].numbers.items);
    free(arrays[VALUES].numbers.items);
    arrays[TIMES] = keys.times;
    arrays[VALUES] = keys.values;
    return ok;
}

FbxEditor fbx_curve_editor(Import *import) {
    return (FbxEditor){"AnimationCurve",
                       {"KeyTime", "KeyValueFloat", "KeyAttrFlags", "KeyAttrDataFloat", "KeyAttrRefCount"},
                       .packed = "KeyAttrDataFloat",
                       .edit = resample_curve,
                       .user = import};
}
