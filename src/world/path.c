#include "world/path.h"

static vec3s stop_at(const ScenePath *path, uint32_t stop, uint32_t leg_count) {
    stop %= leg_count;
    return vec3_from_keel(path->points[stop < path->point_count ? stop : leg_count - stop]);
}

static double leg_time(const ScenePath *path, uint32_t leg, uint32_t leg_count) {
    return glms_vec3_distance(stop_at(path, leg, leg_count), stop_at(path, leg + 1, leg_count)) / path->speed;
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
            float share = left > 0 ? (float)(left / duration) : 0;
            return glms_vec3_lerp(stop_at(path, leg, leg_count), stop_at(path, leg + 1, leg_count),
                                  path->ease ? glm_smooth(share) : share);
        }
        left -= duration;
    }
    return vec3_from_keel(path->points[0]);
}
