// Continuous collision for a box that turns as it moves, such as a blade. It follows the screw motion between its two
// poses, which is the true arc of a swing about any fixed pivot.
#pragma once

#include "kernels/character/controller/pushing.cl"

// A swing touches what it comes within this many metres of. One that grazes a surface takes many short steps, so after
// FINE_STEPS the tolerance widens to what COARSE_STEPS more are sure to cover.
#define SWING_TOLERANCE 0.002f
#define FINE_STEPS 128
#define COARSE_STEPS 128

// In the character's local frame.
typedef struct HitboxSweep {
    Convex convex;
    Frame from;
    float3 motion;
    float3 spin; // of a box: its turn over the sweep, as an axis times an angle of at most pi
} HitboxSweep;

INLINE float4 rotation_about(float3 axis, float angle) {
    return (float4)(axis * sin(0.5f * angle), cos(0.5f * angle));
}

OUTLINE Frame swing_frame(const HitboxSweep *swing, float time) {
    float angle = norm(swing->spin);
    if (angle < 1e-4f) {
        return frame(swing->from.position + swing->motion * time, swing->from.rotation);
    }
    float3 axis = swing->spin / angle, along = axis * dot(swing->motion, axis);
    float3 chord = rotate_vec(rotation_about(axis, 0.5f * (time - 1) * angle), swing->motion - along);
    return frame(swing->from.position + along * time + chord * (sin(0.5f * time * angle) / sin(0.5f * angle)),
                 rotation_mul(rotation_about(axis, time * angle), swing->from.rotation));
}

// How far the turn can add to the travel of any point of the box, beyond the straight motion of its centre.
INLINE float swing_excess(const HitboxSweep *swing) {
    return norm(swing->spin) * (norm(swing->convex.half_size) + 0.7f * norm(swing->motion));
}

INLINE Aabb swing_bounds(const HitboxSweep *swing) {
    float bulge = 0.25f * norm(swing->spin) * norm(swing->motion);
    float3 reach = 1.5f * norm(swing->convex.half_size) + bulge + SWING_TOLERANCE, at = in_plane(swing->from.position);
    return aabb_swept(aabb(at - reach, at + reach), in_plane(swing->motion));
}

// In 2D, a capsule round the shadow of the box's length.
INLINE Convex swing_shape(const HitboxSweep *swing, float time, Frame *at) {
    *at = swing_frame(swing, time);
#if DIMENSIONS == 3
    return swing->convex;
#else
    float3 half_size = swing->convex.half_size;
    float radius = max(half_size.x, half_size.z);
    float3 length = in_plane(rotate_vec(at->rotation, UP * max(half_size.y - radius, 0.0f)));
    *at = frame(in_plane(at->position), rotation_about((float3)(0, 0, 1), atan2(-length.x, length.y)));
    return round_convex(radius, norm(length));
#endif
}

// Conservative advancement (Brian Mirtich): no step is long enough for any point of the box to cross the gap.
OUTLINE Hit swing_at_piece(const Nearby *nearby, const LISTED Candidate *candidate, const HitboxSweep *swing) {
    Obstacle obstacle = nearby_obstacle(nearby, candidate->proxy);
    float excess = swing_excess(swing), time = 0;
    for (int step = 0; step <= FINE_STEPS + COARSE_STEPS && time <= 1; step++) {
        float tolerance = max(step < FINE_STEPS ? 0 : (norm(swing->motion) + excess) / COARSE_STEPS, SWING_TOLERANCE);
        Frame at;
        Convex shape = swing_shape(swing, time, &at);
        at = frame_inv_mul(obstacle.frame, at);
        Contact contact;
        collide(&obstacle.convex, &shape, at, (Range){0, tolerance}, &contact);
        float3 normal = rotate_vec(obstacle.frame.rotation, contact.normal);
        if (contact.gap <= tolerance) {
            float depth = convex_support(&shape, -inv_rotate_vec(at.rotation, contact.normal)) + contact.gap;
            float3 point = at.position - contact.normal * depth;
            if (contact.count > 0) {
                float4 middle = (contact.points[0] + contact.points[contact.count - 1]) * 0.5f;
                point = middle.xyz - contact.normal * SEPARATION(middle);
            }
            return (Hit){normal,           transform_point(obstacle.frame, point), time, obstacle.proxy, obstacle.body,
                         candidate->traits};
        }
        time += contact.gap / max(excess - dot(swing->motion, normal), 1e-9f);
    }
    return (Hit){.measure = 2};
}

// How far a point of the hitbox would move in the whole sweep, at the speed that it has at this time.
INLINE float3 swing_travel_at(const HitboxSweep *swing, float time, float3 point) {
    if (swing->convex.kind != SHAPE_BOX) {
        return swing->motion;
    }
    float3 before = swing_frame(swing, time - 0.05f).position, after = swing_frame(swing, time + 0.05f).position;
    float3 offset = in_plane(point - 0.5f * (before + after));
    return in_plane((after - before) * 10 + cross(swing->spin, offset));
}
