// Bounces a particle off the world's shapes. It is a point, so a raycast of its step is enough, and it cannot tunnel.
//
// A particle touches a surface once it comes within a margin, and is stopped two margins away. So rounding never puts
// it on the wrong side, and it slides over the seam between two flush shapes.
#pragma once

#include "kernels/particle/types.h"
#include "kernels/physics/collision/bvh_traverse.cl"

#define MAX_BOUNCES 3      // in one step: enough for a corner
#define MAX_ADVANCES 12    // towards one convex shape
#define RESTING_SPEED 0.4f // m/s: a slower bounce is dropped
#define SETTLING_TIME 0.1f // s
// In metres, at this distance from the origin.
#define TOUCH_MARGIN(distance) (1e-3f + 2e-6f * (distance))

typedef struct Obstacles {
    const global BvhNode *nodes;
    const global Proxy *proxies;
    const global Shape *shapes;
    const global float4 *geometry;
    const global Pose *poses;
    const global Motion *motions;
} Obstacles;

typedef struct Touch {
    float3 normal;
    float fraction; // of the step
    float gap;      // at that fraction
} Touch;

INLINE float4 further_plane(float4 a, float4 b) {
    return SEPARATION(b) > SEPARATION(a) ? b : a;
}

// The normal of the plane that best separates a point from a convex shape, and the point's distance from that plane.
INLINE float4 separating_plane(const Convex *convex, float3 point) {
    if (convex->kind == SHAPE_ROUND) {
        point.y -= clamp(point.y, -convex->half_size.y, convex->half_size.y);
        return (float4)(normalize_or(point, (float3)(0, 1, 0)), norm(point) - convex->radius);
    }
    if (convex->kind == SHAPE_HULL) {
        const global HullHeader *header = (const global HullHeader *)convex->rows;
        const global float4 *rows = convex->rows + 1 + (DIMENSIONS == 3 ? header->vertex_count : 0);
        float4 best = (float4)(0, 1, 0, -HUGE_LENGTH);
        for (uint i = 0; i < (DIMENSIONS == 3 ? header->face_count : header->vertex_count); i++) {
            float4 row = rows[i];
            best = further_plane(best, DIMENSIONS == 3 ? (float4)(row.xyz, dot(row.xyz, point) - PLANE_OFFSET(row))
                                                       : (float4)(SIDE_NORMAL(row), 0,
                                                                  dot(SIDE_NORMAL(row), point.xy - SIDE_START(row))));
        }
        return best;
    }
    float3 outside = fabs(point) - convex->half_size;
    float4 top = (float4)(0, sign_of(point.y), 0, outside.y);
    if (is_cylinder(convex)) {
        point.y = 0;
        return further_plane(top, (float4)(normalize_or(point, (float3)(1, 0, 0)), norm(point) - convex->half_size.x));
    }
    float4 best = further_plane(top, (float4)(sign_of(point.x), 0, 0, outside.x));
    return DIMENSIONS == 3 ? further_plane(best, (float4)(0, 0, sign_of(point.z), outside.z)) : best;
}

// Conservative advancement. A particle that starts deeper inside than `depth` is left to find its way out.
INLINE bool cast_at_convex(const Convex *convex, float3 start, float3 step, float margin, float depth, Touch *touch) {
    float fraction = 0;
    for (int i = 1;; i++) {
        float4 plane = separating_plane(convex, start + step * fraction);
        float gap = SEPARATION(plane), closing = -dot(step, plane.xyz);
        if (gap < -depth || closing <= 0 || gap - closing * (1 - fraction) >= margin) {
            return false;
        }
        if (gap <= margin || i == MAX_ADVANCES) {
            *touch = (Touch){plane.xyz, fraction, gap};
            return true;
        }
        fraction = min(fraction + (gap - 0.9f * margin) / closing, 1.0f);
    }
}

// A triangle, or in 2D a segment, from either side. Its edges are widened a little, so that none slips between two.
INLINE bool cast_at_face(const Convex *face, float3 start, float3 step, float margin, Touch *touch) {
    float3 a = listed_vertex(face, 0), b = listed_vertex(face, 1);
    float3 c = DIMENSIONS == 3 ? listed_vertex(face, 2) : a + (float3)(0, 0, 1);
    float3 front = normalize_or(cross(b - a, c - a), 0);
    float height = dot(start - a, front), gap = fabs(height);
    float3 normal = front * sign_of(height);
    float closing = -dot(step, normal);
    if (closing <= 0 || gap - closing >= margin) {
        return false;
    }
    float3 point = start + step * min(gap / closing, 1.0f);
    float slack = -0.25f * margin, fraction = max(gap - margin, 0.0f) / closing;
    *touch = (Touch){normal, fraction, min(gap, margin)};
    if (DIMENSIONS == 2) {
        return min(dot(point - a, b - a), dot(point - b, a - b)) >= slack * norm(b - a);
    }
    return dot(cross(b - a, point - a), front) >= slack * norm(b - a) &&
           dot(cross(c - b, point - b), front) >= slack * norm(c - b) &&
           dot(cross(a - c, point - c), front) >= slack * norm(a - c);
}

typedef struct Impact {
    float3 stop, normal, surface_velocity;
    float fraction, travelled; // of the step: to the touch, and to the stop
    bool has_moving_neighbour;
} Impact;

// A moving body is cast at in its own frame, as if it had carried the start along for `carry_time` seconds. Otherwise
// it would swallow a particle that lies still. Ties go to the lower proxy, so that the BVH's shape never shows.
INLINE bool find_impact(const Obstacles *world, uint layers, float3 from, float3 to, float carry_time, Impact *impact) {
    float margin = TOUCH_MARGIN(max_of(fabs(from)));
    impact->has_moving_neighbour = false;
    uint first = NO_INDEX;
    BvhQuery walk;
    bvh_begin(&walk, aabb_grown((Aabb){min(from, to), max(from, to)}, margin), true);
    for (uint proxy; (proxy = bvh_next(&walk, world->nodes));) {
        const global Shape *shape = world->shapes + world->proxies[proxy].shape;
        if (!(shape->layers & layers) || shape->flags & (SHAPE_SENSOR | SHAPE_KINEMATIC_PROXY)) {
            continue;
        }
        Frame body = FRAME_OF(world->poses[shape->body]), at = shape_frame(body, shape);
        const global Motion *motion = world->motions + shape->body;
        float3 velocity = LOAD3(motion->velocity) + cross(LOAD3(motion->angular_velocity), from - body.position);
        impact->has_moving_neighbour |= any(velocity != 0);
        float3 start = from + velocity * carry_time, step = to - start;
        float3 own_start = inv_transform_point(at, start), own_step = inv_rotate_vec(at.rotation, step);
        Convex convex = convex_of(shape, world->geometry, world->proxies[proxy].piece);
        Touch touch;
        bool touches = convex.kind == SHAPE_MESH
                           ? cast_at_face(&convex, own_start, own_step, margin, &touch)
                           : cast_at_convex(&convex, own_start, own_step, margin, norm(start - from), &touch);
        if (touches && (first == NO_INDEX || touch.fraction < impact->fraction ||
                        (touch.fraction == impact->fraction && proxy < first))) {
            // It backs away along its own path, which is known to be free, unless it started too near.
            float3 normal = rotate_vec(at.rotation, touch.normal);
            bool is_too_near = touch.gap < 0.8f * margin;
            float back = is_too_near ? 0 : (2 * margin - touch.gap) / -dot(own_step, touch.normal);
            float travelled = max(touch.fraction - back, 0.0f), lift = is_too_near ? margin - touch.gap : 0;
            *impact = (Impact){start + step * travelled + normal * lift,
                               normal,
                               velocity,
                               touch.fraction,
                               travelled,
                               impact->has_moving_neighbour};
            first = proxy;
        }
    }
    return first != NO_INDEX;
}

// The particle has been moved freely, for dt seconds from `from`.
OUTLINE void bounce(const Obstacles *world, const global EmitterRow *emitter, global Particle *particle, float3 from,
                    float dt) {
    float3 to = LOAD3(particle->position), velocity = LOAD3(particle->velocity);
    float carry_time = dt, time_left = dt;
    bool rests = false;
    int bounces = 0;
    for (Impact impact; find_impact(world, emitter->collides_with, from, to, carry_time, &impact);) {
        float3 relative = velocity - impact.surface_velocity;
        float approach = max(-dot(relative, impact.normal), 0.0f), rebound = approach * emitter->restitution;
        rests |= rebound < RESTING_SPEED;
        float3 sliding = relative - impact.normal * dot(relative, impact.normal);
        rebound = rebound < RESTING_SPEED ? 0 : rebound;
        // Coulomb friction.
        sliding *= max(1 - emitter->friction * (approach + rebound) / max(norm(sliding), 1e-9f), 0.0f);
        relative = sliding + impact.normal * rebound;
        velocity = relative + impact.surface_velocity;
        carry_time = any(impact.surface_velocity != 0) ? 0 : carry_time;
        time_left *= 1 - impact.travelled;
        from = to = impact.stop;
        if (++bounces == MAX_BOUNCES || (all(relative == 0) && (carry_time == 0 || !impact.has_moving_neighbour))) {
            break;
        }
        to += relative * time_left;
    }
    if (bounces) {
        vstore3(to, 0, particle->position);
        vstore3(velocity, 0, particle->velocity);
        uint more = rests ? (uint)(FULLY_SETTLED * min(dt / SETTLING_TIME, 1.0f)) + 1 : 0;
        uint settled = min((particle->traits >> SETTLED_SHIFT) + more, FULLY_SETTLED);
        particle->traits = (particle->traits & RANDOM_TRAITS) | settled << SETTLED_SHIFT;
    }
}
