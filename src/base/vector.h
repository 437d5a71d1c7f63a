// Host-side vector maths: cglm's by-value API, and its bridge to the public types.
#pragma once

#include "keel/base.h"

#include <cglm/struct.h>

static inline vec3s vec3_from_keel(keel_vec3 v) {
    return (vec3s){{v.x, v.y, v.z}};
}

static inline vec3s vec3_load(const float v[3]) {
    return (vec3s){{v[0], v[1], v[2]}};
}

static inline void vec3_store(float to[3], vec3s v) {
    glm_vec3_copy(v.raw, to);
}

static inline keel_vec3 keel_vec3_load(const float v[3]) {
    return (keel_vec3){v[0], v[1], v[2]};
}

static inline versors quat_load(const float q[4]) {
    return (versors){{q[0], q[1], q[2], q[3]}};
}
