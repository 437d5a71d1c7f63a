// Sweeping a character's shape, and sliding along what it meets.
#pragma once

#include "kernels/character/controller/sweep.cl"

#define MAX_SLIDES 8

typedef struct Mover {
    Nearby nearby;
    Convex probe; // smaller than the character by its skin
    float half_height, step_height;
    float duration;
    float3 velocity; // what it was sent, as hits have changed it
    global MoverHit *hits;
    uint hit_count;
    global StaticProxyCache *haunt;
    uint static_revision;
} Mover;

INLINE float3 flat(float3 v) {
    return (float3)(v.x, 0, v.z);
}

INLINE void take_stature(Mover *mover, const CharacterShape *stature) {
    float3 half_size = LOAD3(stature->half_size);
    mover->probe = round_convex(half_size.x - min(SKIN, 0.5f * half_size.x), half_size.y - half_size.x);
    if (stature->is_box) {
        mover->probe = (Convex){(half_size - SKIN) * (float3)(1, 1, DIMENSIONS == 3), 0, SHAPE_BOX, 0};
    }
    mover->half_height = half_size.y;
    mover->step_height = stature->step_height;
}

INLINE bool is_walkable(const Mover *mover, const Hit *hit) {
    return hit->normal.y >= mover->nearby.settings.slope_cosine && !(hit->traits & TRAIT_NOT_GROUND);
}

INLINE float3 centre_above(const Mover *mover, float3 feet) {
    return feet + UP * mover->half_height;
}

INLINE Hit sweep_shape(Mover *mover, float3 feet, float3 motion) {
    return sweep(&mover->nearby, &mover->probe, centre_above(mover, feet), motion, SKIN);
}

// Its velocity becomes `after`. Several hits on one face count once.
OUTLINE void record_hit(Mover *mover, const Hit *hit, float3 after) {
    const Nearby *nearby = &mover->nearby;
    float3 normal = axes_outer(nearby->axes, hit->normal), before = mover->velocity;
    mover->velocity = after;
    for (uint i = 0; i < mover->hit_count; i++) {
        if (mover->hits[i].body == hit->body && dot(LOAD3(mover->hits[i].normal), normal) > 0.7f) {
            return;
        }
    }
    // The ground comes last, and must always be listed.
    global MoverHit *recorded = mover->hits + min(mover->hit_count, MAX_HITS - 1U);
    mover->hit_count = min(mover->hit_count + 1, (uint)MAX_HITS);
    recorded->body = hit->body;
    vstore3(to_world(nearby, hit->point), 0, recorded->point);
    vstore3(normal, 0, recorded->normal);
    vstore3(axes_outer(nearby->axes, before), 0, recorded->velocity_before);
    vstore3(axes_outer(nearby->axes, after), 0, recorded->velocity_after);
}

// The same heading and the same length, along a slope.
INLINE float3 along_slope(float3 motion, float3 normal) {
    float3 level = flat(motion);
    return direction_or(level - UP * (dot(level, normal) / normal.y), 0) * norm(motion);
}

typedef struct Slide {
    float3 feet;
    Hit first_hit;
    Hit wall;    // the last thing that was too steep to walk on
    bool wedged; // between planes that left it no way to go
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
enum { SLIDE_LEVEL = 1, SLIDE_UNRECORDED = 2 };

OUTLINE void slide(Mover *mover, float3 motion, uint how, Slide *result) {
    bool is_level = how & SLIDE_LEVEL;
    float3 wanted = is_level ? flat(motion) : motion, planes[3];
    uint plane_count = 0;
    float left = 1;
    for (int i = 0; i < MAX_SLIDES && dot(motion, motion) * left * left > 1e-14f; i++) {
        Hit hit = sweep_shape(mover, result->feet, motion * left);
        result->feet += motion * (left * hit.measure);
        if (!hit.proxy) {
            return;
        }
        if (!result->first_hit.proxy) {
            result->first_hit = hit;
        }
        left *= 1 - hit.measure;
        float3 before = motion;
        if (is_walkable(mover, &hit)) {
            motion = is_level ? along_slope(motion, hit.normal) : 0.0f;
        } else {
            result->wall = hit;
            plane_count = min(plane_count + 1, 3U);
            planes[plane_count - 1] = is_level ? direction_or(flat(hit.normal), -direction_or(wanted, 0)) : hit.normal;
            motion = clip_to_planes(is_level ? flat(motion) : motion, planes, plane_count);
            // It never turns back.
            motion = dot(motion, wanted) > 0 ? motion : 0.0f;
            result->wedged = plane_count > 1 && fabs(motion.y) <= 0.1f * fabs(wanted.y);
        }
        if (!(how & SLIDE_UNRECORDED)) {
            record_hit(mover, &hit, mover->velocity + (motion - before) / mover->duration);
        }
    }
}

// For a move that something else forces on it: only what stands still can stop that.
OUTLINE float3 shift(Mover *mover, float3 feet, float3 motion) {
    uint unseen = mover->nearby.unseen;
    mover->nearby.unseen |= TRAIT_MOVING;
    Slide shifted = {.feet = feet};
    slide(mover, UP * max(motion.y, 0.0f), SLIDE_UNRECORDED, &shifted);
    slide(mover, flat(motion), SLIDE_LEVEL | SLIDE_UNRECORDED, &shifted);
    slide(mover, UP * min(motion.y, 0.0f), SLIDE_UNRECORDED, &shifted);
    mover->nearby.unseen = unseen;
    return shifted.feet;
}
