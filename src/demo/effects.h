// The lighthouse's particles. Each emitter but the brazier's removes itself, so the level's state keeps none.
#pragma once

#include "demo/rules.h"

// Planks, splinters and dust fly apart from a cube, and along `blow`.
bool effect_broken_crate(keel_world *world, keel_vec3 centre, float side, keel_vec3 blow);
bool effect_shards(keel_world *world, keel_vec3 point, uint32_t color);
bool effect_blow(keel_world *world, keel_vec3 point);
bool effect_glitter(keel_world *world, keel_vec3 point);
bool effect_splash(keel_world *world, keel_vec3 point);
bool effect_firework(keel_world *world, keel_vec3 point, uint32_t color);
// It burns from now on.
bool effect_brazier(keel_world *world, keel_vec3 point);
