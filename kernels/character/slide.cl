// Sweeping the capsule, and sliding along what it meets.
#pragma once

#include "kernels/character/nearby.cl"
#include "kernels/character/types.h"

#define MAX_SLIDES 8

typedef struct Mover {
    Nearby nearby;
    Convex capsule; // thinner than the character by its skin
    MoverSettings settings;
} Mover;

INLINE float3 flat(float3 v) {
    return (float3)(v.x, 0, v.z);
}

INLINE bool is_walkable(const Mover *mover, float3 normal) {
    return normal.y >= mover->settings.slope_cosine;
}

INLINE float3 centre_above(const Mover *mover, float3 feet) {
    return feet + UP * (0.5f * mover->settings.height);
}

INLINE Hit sweep_capsule(const Mover *mover, float3 feet, float3 motion) {
    return sweep(&mover->nearby, &mover->capsule, centre_above(mover, feet), motion, SKIN);
}

// The same heading and the same length, along a slope.
INLINE float3 along_slope(float3 motion, float3 normal) {
    float3 level = flat(motion);
    return direction_or(level - UP * (dot(level, normal) / normal.y), 0) * norm(motion);
}

typedef struct Slide {
    float3 feet;
    bool blocked; // by something too steep to walk on
    bool wedged;  // between planes that left it no way to go
    Hit first_hit;
} Slide;

// One plane slides, two give a crease, and three stop.
INLINE float3 clip_to_planes(float3 motion, const float3 *planes, uint count) {
    float3 newest = planes[count - 1], along = motion - newest * dot(motion, newest);
    for (uint i = 0; i + 1 < count; i++) {
        if (dot(along, planes[i]) < -1e-4f * norm(along)) {
            float3 crease = direction_or(cross(planes[i], newest), 0);
            along = crease * dot(crease, motion);
            return count == 3 && dot(along, planes[1 - i]) < -1e-4f * norm(along) ? 0.0f : along;
        }
    }
    return along;
}

// A level move follows ground that it can walk on, and takes anything steeper as an upright wall, so as not to climb
// it. A vertical move stops on such ground, and slides down the rest.
OUTLINE void slide(const Mover *mover, float3 motion, bool is_level, Slide *result) {
    float3 wanted = is_level ? flat(motion) : motion, planes[3];
    uint plane_count = 0;
    for (int i = 0; i < MAX_SLIDES && dot(motion, motion) > 1e-14f; i++) {
        Hit hit = sweep_capsule(mover, result->feet, motion);
        result->feet += motion * hit.measure;
        if (!hit.proxy) {
            return;
        }
        if (!result->first_hit.proxy) {
            result->first_hit = hit;
        }
        motion *= 1 - hit.measure;
        if (is_walkable(mover, hit.normal)) {
            motion = is_level ? along_slope(motion, hit.normal) : 0.0f;
            continue;
        }
        result->blocked = true;
        plane_count = min(plane_count + 1, 3U);
        planes[plane_count - 1] = is_level ? direction_or(flat(hit.normal), -direction_or(wanted, 0)) : hit.normal;
        motion = clip_to_planes(is_level ? flat(motion) : motion, planes, plane_count);
        // It never turns back.
        motion = dot(motion, wanted) > 0 ? motion : 0.0f;
        result->wedged = plane_count > 1 && fabs(motion.y) <= 0.1f * fabs(wanted.y) * (1 - hit.measure);
    }
}

// Deepest first, and straight up from ground, so that standing in a slope does not creep down it.
INLINE float3 push_out(const Mover *mover, float3 feet) {
    for (int i = 0; i < MAX_SLIDES; i++) {
        Hit overlap = deepest_overlap(&mover->nearby, &mover->capsule, centre_above(mover, feet), 0.9f * SKIN);
        if (!overlap.proxy) {
            break;
        }
        float depth = SKIN - overlap.measure;
        feet += is_walkable(mover, overlap.normal) ? UP * (depth / overlap.normal.y) : overlap.normal * depth;
    }
    return feet;
}
