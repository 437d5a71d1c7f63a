// The manual's formulas for light, in doubles, and ways to build what they describe.
#pragma once

#include "base/vector.h"
#include "world/snapshot.h"

static const uint32_t BLACK = 0x000000ff, WHITE = 0xffffffff;

static inline double linear_from_level(double level) {
    double value = level / 255;
    return value < 0.04045 ? value / 12.92 : pow((value + 0.055) / 1.055, 2.4);
}

static inline double level_from_linear(double value) {
    return 255 * (value < 0.0031308 ? 12.92 * value : 1.055 * pow(value, 1 / 2.4) - 0.055);
}

// The 8-bit level that this much light is shown as, under a sky.
static inline double level_from_light(double light) {
    const double knee = 0.6, over = light - knee;
    return level_from_linear(over < 0 ? light : knee + (1 - knee) * over / (over + 1 - knee));
}

// Lux on a surface that faces the light. The cone is KHR_lights_punctual's.
static inline double illuminance(const SnapshotLight *light, vec3s point) {
    vec3s ray = glms_vec3_sub(point, vec3_from_keel(light->position));
    double distance = glms_vec3_norm(ray), window = fmax(1 - pow(distance / light->range, 4), 0), cone = 1;
    if (light->type == KEEL_LIGHT_SPOT) {
        double cosine = glms_vec3_dot(ray, vec3_from_keel(light->direction)) / distance;
        cone = (cosine - cosf(light->outer_angle)) / (cosf(light->inner_angle) - cosf(light->outer_angle));
        cone = fmin(fmax(cone, 0), 1);
    }
    return light->intensity / (distance * distance) * window * window * cone * cone;
}

static inline SnapshotLight white_light(uint64_t id, keel_vec3 position, float intensity, float range) {
    return (SnapshotLight){.id = id,
                           .position = position,
                           .direction = {0, -1, 0},
                           .color = {1, 1, 1},
                           .intensity = intensity,
                           .range = range};
}

// No sun, and no ambient light.
static inline keel_sky dark_sky(void) {
    keel_sky sky = KEEL_SKY_DEFAULTS;
    sky.color = BLACK;
    sky.sun_intensity = 0;
    return sky;
}
