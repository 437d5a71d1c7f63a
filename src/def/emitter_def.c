#include "def/emitter_def.h"

#include "base/memory.h"
#include "def/range.h"

#include <math.h>

const char *const PARTICLE_SHAPE_NAMES[] = {"soft", "disc", "puff", "flame", "chip", NULL};

enum { MAX_FRAMES_A_SIDE = 64 };
static const float shortest_time = 1e-3F, longest_life = 600, half_turn = 3.1416F;

#define CHECK(field, low, high) range_check(#field, def->field, low, high)

static bool count_check(const char *field, uint32_t count, uint32_t low, uint32_t high) {
    return (count >= low && count <= high) || FAIL("%s: must be from %u to %u, not %u", field, low, high, count);
}

static bool pair_check(const char *field, const float pair[2], float low, float high) {
    return range_check(field, pair[0], low, high) && range_check(field, pair[1], low, high) &&
           (pair[0] <= pair[1] || FAIL("%s: the least, %g, must come before the most, %g", field, pair[1], pair[0]));
}

static bool place_check(const keel_emitter_def *def) {
    return (!def->parent.body.id || !def->parent.figure.id ||
            FAIL("body: an emitter is on a body or on a bone, not on both")) &&
           (def->parent.figure.id || !def->parent.bone ||
            FAIL("bone: it needs the character or the figure that has it")) &&
           vector_check("position", def->position) && range_check("box", def->box.x, 0, LARGEST_VALUE) &&
           range_check("box", def->box.y, 0, LARGEST_VALUE) && range_check("box", def->box.z, 0, LARGEST_VALUE) &&
           CHECK(radius, 0, LARGEST_VALUE) && CHECK(scale, 1e-3F, 1e3F);
}

double emitter_births_within(const keel_emitter_def *def, double seconds) {
    double emitting = def->duration > 0 ? fmin(seconds, def->duration) : seconds;
    double bursts = 1 + (def->burst_interval > 0 ? floor(emitting / def->burst_interval) : 0);
    return ceil(def->rate * (emitting + (def->prewarm ? def->lifetime[1] : 0.0))) + bursts * def->burst;
}

static bool timing_check(const keel_emitter_def *def) {
    if (!CHECK(rate, 0, 1e9F) || !count_check("burst", def->burst, 0, MAX_PARTICLES / 2) ||
        (def->burst_interval != 0 && !CHECK(burst_interval, shortest_time, LARGEST_VALUE)) ||
        !CHECK(delay, 0, LARGEST_VALUE) || !CHECK(duration, 0, LARGEST_VALUE) ||
        !count_check("prewarm", def->prewarm, 0, 1) || !count_check("one_shot", def->one_shot, 0, 1) ||
        !pair_check("lifetime", def->lifetime, shortest_time, longest_life)) {
        return false;
    }
    double most = emitter_births_within(def, def->lifetime[1]);
    return 2 * most <= MAX_PARTICLES || FAIL("%s: it needs room for %.0f particles at once, and the limit is %d",
                                             def->rate > 0 ? "rate" : "burst", most, MAX_PARTICLES / 2);
}

static bool motion_check(const keel_emitter_def *def) {
    keel_vec3 aim = def->direction;
    return vector_check("direction", aim) &&
           (fabsf(aim.x) + fabsf(aim.y) + fabsf(aim.z) >= 1e-6F || FAIL("direction: must not be zero")) &&
           ((def->spread >= 0 && def->spread <= half_turn) || FAIL("spread: must be from 0 to half a turn")) &&
           pair_check("speed", def->speed, 0, LARGEST_VALUE) && vector_check("velocity", def->velocity) &&
           CHECK(inherit_velocity, -10, 10) && CHECK(follow, 0, 1) && CHECK(gravity_scale, -1e3F, 1e3F) &&
           vector_check("acceleration", def->acceleration) && CHECK(drag, 0, 1e3F) && vector_check("wind", def->wind) &&
           CHECK(turbulence, 0, LARGEST_VALUE) && CHECK(turbulence_size, 1e-3F, LARGEST_VALUE) &&
           CHECK(taper, 0, 1e3F) && CHECK(restitution, 0, 1) && CHECK(friction, 0, 1e3F);
}

static bool look_check(const keel_emitter_def *def) {
    bool ok = count_check("shape", def->shape, 0, KEEL_PARTICLE_CHIP) &&
              count_check("size_count", def->size_count, 1, KEEL_MAX_PARTICLE_KEYS) &&
              count_check("color_count", def->color_count, 1, KEEL_MAX_PARTICLE_KEYS);
    for (uint32_t key = 0; ok && key < def->size_count; key++) {
        ok = range_check("size", def->sizes[key], 0, 1e4F);
    }
    return ok && CHECK(size_variation, 0, 1) && CHECK(color_variation, 0, 1) && CHECK(aspect, 1e-2F, 1e2F) &&
           CHECK(stretch, 0, 10) &&
           ((def->tilt >= 0 && def->tilt <= half_turn) || FAIL("tilt: must be from 0 to half a turn")) &&
           CHECK(spin, 0, 1e3F) && CHECK(glow, 0, 1e3F) && CHECK(additive, 0, 1) &&
           count_check("frames", def->frames[0], 1, MAX_FRAMES_A_SIDE) &&
           count_check("frames", def->frames[1], 1, MAX_FRAMES_A_SIDE) &&
           (!def->picture || def->shape != KEEL_PARTICLE_CHIP || FAIL("picture: a chip takes none"));
}

bool emitter_def_check(const keel_emitter_def *def) {
    return place_check(def) && timing_check(def) && motion_check(def) && look_check(def);
}
