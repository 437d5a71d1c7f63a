// Turns an emitter's definition into what the kernels take.
#pragma once

#include "keel/particle.h"
#include "kernels/particle/types.h"

// Fills in all but the ring, the births and the parent. `time` is the emitter's age in seconds.
EmitterRow emitter_row(const keel_emitter_def *def, keel_vec3 gravity, uint32_t dimensions, uint32_t seed, double time);
