// Validation and presets of an emitter's definition.
#pragma once

#include "keel/particle.h"

enum { MAX_PARTICLES = 1 << 23 }; // that a world has room for

// As files spell them, by enum value. Each list ends with NULL.
extern const char *const PARTICLE_SHAPE_NAMES[], *const PARTICLE_PRESET_NAMES[];

// Checks all but that its parent and its picture exist. Errors start with the field's name.
bool emitter_def_check(const keel_emitter_def *def);
// The most particles that the rate and the bursts can have been given in this many seconds.
double emitter_births_within(const keel_emitter_def *def, double seconds);
