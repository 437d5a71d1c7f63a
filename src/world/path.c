// Evaluates a scene path: straight legs at constant speed, with optional waits and easing.
#include "world/path.h"

static vec3s waypoint(const ScenePath *path, uint32_t index, uint32_t leg_count) {
    index %= leg_count;
    return vec3_from_keel(path->points[index < path->point_count ? index : leg_count - index]);
}

static double leg_time(const ScenePath *path, uint32_t leg, uint32_t leg_count) {
    return glms_vec3_distance(waypoint(path, leg, leg_count), waypoint(path, leg + 1, leg_count)) / path->speed;
}

vec3s path_position(const ScenePath *path, double seconds) {
    uint32_t leg_count = path->loop ? path->point_count : 2 * (path->point_count - 1);
    double period = 0;
    for (uint32_t leg = 0; leg < leg_count; leg++) {
        period += path->wait + leg_time(path, leg, leg_count);
    }
    double left = period > 0 ? fmod(seconds, period) : 0;
    for (uint32_t leg = 0; leg < leg_count; leg++) {
        double duration = leg_time(path, leg, leg_count);
        left -= path->wait;
        if (left < duration) {
            float fraction = left > 0 ? (float)(left / duration) : 0;
            return glms_vec3_lerp(waypoint(path, leg, leg_count), waypoint(path, leg + 1, leg_count),
                                  path->ease ? glm_smooth(fraction) : fraction);
        }
        left -= duration;
    }
    return vec3_from_keel(path->points[0]);
}
