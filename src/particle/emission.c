#include "particle/emission.h"

#include "base/memory.h"
#include "def/emitter_def.h"

#include <math.h>
#include <string.h>

// The newest band is partly filled, and one more allows for the kernel's rounding.
enum { BANDS_IN_A_LIFE = AGE_BANDS - 2, MAX_PREWARM_STEPS = 32 };

// Seconds from the emitter's start. Times such as 0.1 are inexact, and must not slip into the tick before.
static double time_at(const keel_emitter_def *def, uint64_t ticks, double dt) {
    return ((double)ticks - 1e-3) * dt - def->delay;
}

static double bursts_before(const keel_emitter_def *def, double time) {
    if (time <= 0 || def->burst_interval == 0) {
        return time > 0;
    }
    return ceil(fmin(time, def->duration > 0 ? def->duration * (1 - 1e-6) : INFINITY) / def->burst_interval);
}

static double emitting_until(const keel_emitter_def *def, double time) {
    return fmin(fmax(time, 0), def->duration > 0 ? def->duration : INFINITY);
}

// A band is a fraction of the longest lifetime, as a particle's life is, so the bound holds when that is changed.
static void age_bands(Emission *emission, const keel_emitter_def *def, double dt) {
    emission->band_age += BANDS_IN_A_LIFE * dt / def->lifetime[1];
    uint32_t shift = (uint32_t)fmin(emission->band_age, AGE_BANDS);
    emission->band_age -= floor(emission->band_age);
    memmove(emission->bands + shift, emission->bands, (AGE_BANDS - shift) * sizeof *emission->bands);
    memset(emission->bands, 0, shift * sizeof *emission->bands);
}

Births emission_advance(Emission *emission, const keel_emitter_def *def, double dt) {
    age_bands(emission, def, dt);
    uint64_t tick = emission->ticks++;
    Births births = {.serial = emission->serial, .steps = 1};
    double count = emission->asked;
    if (!emission->is_stopped) {
        double from = (double)tick * dt - def->delay, to = from + dt;
        double span = emitting_until(def, to) - emitting_until(def, from);
        if (def->prewarm && def->rate > 0 && span > 0 && emission->serial == 0 && from <= 0) {
            span += def->lifetime[1];
            births.steps = (uint32_t)fmin(ceil(span / dt), MAX_PREWARM_STEPS);
        }
        emission->owed += def->rate * span;
        double steady = fmin(fmax(floor(emission->owed + 1e-4), 0), MAX_PARTICLES);
        emission->owed = fmin(emission->owed - steady, 1);
        births.steady_count = (uint32_t)steady;
        births.interval = steady > 0 ? (float)fmin(1 / def->rate, span) : 0;
        births.youngest_age = steady > 0 ? (float)fmin(fmax(emission->owed, 0) / def->rate, dt) : 0;
        count += steady + def->burst * (bursts_before(def, time_at(def, tick + 1, dt)) -
                                        bursts_before(def, time_at(def, tick, dt)));
    }
    births.count = (uint32_t)fmin(count, MAX_PARTICLES);
    emission->asked = 0;
    emission->serial += births.count;
    emission->bands[0] += births.count;
    return births;
}

uint64_t emission_window(const Emission *emission) {
    uint64_t sum = 0;
    for (int band = 0; band < AGE_BANDS; band++) {
        sum += emission->bands[band];
    }
    return sum;
}

uint64_t emission_usual_window(const keel_emitter_def *def, double dt) {
    return (uint64_t)emitter_births_within(def, (double)def->lifetime[1] * AGE_BANDS / BANDS_IN_A_LIFE + dt);
}

bool emission_is_over(const Emission *emission, const keel_emitter_def *def, double dt) {
    double time = time_at(def, emission->ticks, dt);
    bool goes_on = def->rate > 0 || (def->burst > 0 && def->burst_interval > 0);
    bool is_spent = time > 0 && (!goes_on || (def->duration > 0 && time >= def->duration));
    return (emission->is_stopped || (def->one_shot && is_spent)) && !emission->asked && !emission_window(emission);
}

bool emission_check(const Emission *emission) {
    return (emission->ticks <= INT64_MAX && fabs(emission->owed) <= 1 && emission->band_age >= 0 &&
            emission->band_age < 1 && emission->asked + emission_window(emission) <= MAX_PARTICLES) ||
           FAIL("its clock is damaged");
}
