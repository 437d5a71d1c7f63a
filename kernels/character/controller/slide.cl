// Collide and slide: sweeps the character's shape, and redirects the remaining motion along what it hits.
#pragma once

#include "kernels/character/controller/sweep.cl"

#define MAX_SLIDES 8

typedef struct Mover {
    Nearby nearby;
    Convex probe; // the character's shape, shrunk by SKIN
    float half_height, step_height;
    float duration;
    float3 velocity; // the commanded velocity, as changed by hits so far
    global MoverHit *hits;
    uint hit_count;
    global StaticProxyCache *static_cache;
    uint static_revision;
} Mover;

INLINE float3 horizontal_part(float3 v) {
    return (float3)(v.x, 0, v.z);
}

INLINE void set_probe_shape(Mover *mover, const CharacterShape *shape) {
    float3 half_size = LOAD3(shape->half_size);
    mover->probe = round_convex(half_size.x - min(SKIN, 0.5f * half_size.x), half_size.y - half_size.x);
    if (shape->is_box) {
        mover->probe = (Convex){(half_size - SKIN) * (float3)(1, 1, DIMENSIONS == 3), 0, SHAPE_BOX, 0};
    }
    mover->half_height = half_size.y;
    mover->step_height = shape->step_height;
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

// Records a hit, and sets the velocity to `after`. Several hits on one face count once.
OUTLINE void record_hit(Mover *mover, const Hit *hit, float3 after) {
    const Nearby *nearby = &mover->nearby;
    float3 normal = axes_mul(nearby->axes, hit->normal), before = mover->velocity;
    mover->velocity = after;
    for (uint i = 0; i < mover->hit_count; i++) {
        if (mover->hits[i].body == hit->body && dot(LOAD3(mover->hits[i].normal), normal) > 0.7f) {
            return;
        }
    }
    // A full list overwrites its last entry, since the ground is recorded last and must be listed.
    global MoverHit *recorded = mover->hits + min(mover->hit_count, MAX_HITS - 1U);
    mover->hit_count = min(mover->hit_count + 1, (uint)MAX_HITS);
    recorded->body = hit->body;
    vstore3(to_world(nearby, hit->point), 0, recorded->point);
    vstore3(normal, 0, recorded->normal);
    vstore3(axes_mul(nearby->axes, before), 0, recorded->velocity_before);
    vstore3(axes_mul(nearby->axes, after), 0, recorded->velocity_after);
}

// Tilts a motion into a slope's plane, keeping its heading and its length.
INLINE float3 along_slope(float3 motion, float3 normal) {
    float3 horizontal = horizontal_part(motion);
    return normalize_or(horizontal - UP * (dot(horizontal, normal) / normal.y), 0) * norm(motion);
}

typedef struct Slide {
    float3 feet;
    Hit first_hit;
    Hit wall;    // the last thing that was too steep to walk on
    bool wedged; // stopped between two or more planes
} Slide;

// Motion slides along one plane, follows the crease of two, and is stopped by three.
INLINE float3 clip_to_planes(float3 motion, const float3 *planes, uint count) {
    float3 newest = planes[count - 1], along = motion - newest * dot(motion, newest);
    for (uint i = 0; i + 1 < count; i++) {
        if (dot(along, planes[i]) < -1e-4f * norm(along)) {
            float3 crease = normalize_or(cross(planes[i], newest), 0);
            along = crease * dot(crease, motion);
            return count == 3 && dot(along, planes[1 - i]) < -1e-4f * norm(along) ? 0.0f : along;
        }
    }
    return along;
}

// A horizontal move follows walkable ground, and treats anything steeper as a vertical wall, so as not to climb it. A
// vertical move stops on walkable ground, and slides down anything steeper.
enum { SLIDE_HORIZONTAL = 1, SLIDE_UNRECORDED = 2 };

OUTLINE void collide_and_slide(Mover *mover, float3 motion, uint mode, Slide *result) {
    bool is_horizontal = mode & SLIDE_HORIZONTAL;
    float3 wanted = is_horizontal ? horizontal_part(motion) : motion, planes[3];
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
            motion = is_horizontal ? along_slope(motion, hit.normal) : 0.0f;
        } else {
            result->wall = hit;
            plane_count = min(plane_count + 1, 3U);
            planes[plane_count - 1] =
                is_horizontal ? normalize_or(horizontal_part(hit.normal), -normalize_or(wanted, 0)) : hit.normal;
            motion = clip_to_planes(is_horizontal ? horizontal_part(motion) : motion, planes, plane_count);
            // Never move against the original direction.
            motion = dot(motion, wanted) > 0 ? motion : 0.0f;
            result->wedged = plane_count > 1 && fabs(motion.y) <= 0.1f * fabs(wanted.y);
        }
        if (!(mode & SLIDE_UNRECORDED)) {
            record_hit(mover, &hit, mover->velocity + (motion - before) / mover->duration);
        }
    }
}

// A displacement forced by a moving body, which only stationary shapes can block.
OUTLINE float3 forced_move(Mover *mover, float3 feet, float3 motion) {
    uint ignored_traits = mover->nearby.ignored_traits;
    mover->nearby.ignored_traits |= TRAIT_MOVING;
    Slide moved = {.feet = feet};
    collide_and_slide(mover, UP * max(motion.y, 0.0f), SLIDE_UNRECORDED, &moved);
    collide_and_slide(mover, horizontal_part(motion), SLIDE_HORIZONTAL | SLIDE_UNRECORDED, &moved);
    collide_and_slide(mover, UP * min(motion.y, 0.0f), SLIDE_UNRECORDED, &moved);
    mover->nearby.ignored_traits = ignored_traits;
    return moved.feet;
}
