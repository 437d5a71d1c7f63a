// An emitter's clock: how many particles it bears in each tick, and a bound on how many of them are still alive. The
// host works both out, so that it never has to ask the device.
#pragma once

#include "keel/particle.h"
#include "kernels/particle/types.h"

enum { AGE_BANDS = 16 };

// Starts zeroed. Part of the save format: add fields only at the end.
typedef struct Emission {
    uint64_t ticks;
    double owed;     // the fraction of a steady particle that is still to be born
    double band_age; // how far the newest band has aged, from 0 to 1
    uint32_t serial; // of the next particle
    uint32_t asked;  // by keel_emitter_burst, since the last tick
    uint32_t is_stopped, reserved;
    uint32_t bands[AGE_BANDS]; // births, by age and newest first; older particles are all dead
} Emission;

// Advances by a tick of dt seconds.
Births emission_advance(Emission *emission, const keel_emitter_def *def, double dt);
// Only so many of its latest particles can be alive.
uint64_t emission_window(const Emission *emission);
// The most that the window comes to, with no calls to keel_emitter_burst.
uint64_t emission_usual_window(const keel_emitter_def *def, double dt);
// Whether it is stopped or a spent one-shot, and has no particles.
bool emission_is_over(const Emission *emission, const keel_emitter_def *def, double dt);
// For one from a save.
bool emission_check(const Emission *emission);
