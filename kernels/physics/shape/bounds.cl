// AABBs, and the fat AABBs of broad-phase proxies.
#pragma once

#include "kernels/physics/shape/convex.cl"

typedef struct Aabb {
    float3 low, high;
} Aabb;

#define AABB_OF(proxy) aabb(LOAD3((proxy).low), LOAD3((proxy).high))
#define EMPTY_AABB aabb(HUGE_LENGTH, -HUGE_LENGTH)

INLINE Aabb aabb(float3 low, float3 high) {
    return (Aabb){low, high};
}

INLINE Aabb aabb_grown(Aabb b, float margin) {
    return aabb(b.low - margin, b.high + margin);
}

INLINE Aabb aabb_swept(Aabb b, float3 motion) {
    return aabb(b.low + min(motion, 0.0f), b.high + max(motion, 0.0f));
}

INLINE bool aabb_overlap(Aabb a, Aabb b) {
    return max_of(max(a.low, b.low) - min(a.high, b.high)) <= 0;
}

// How far the inner AABB is from leaving the outer; negative once it has.
INLINE float aabb_clearance(Aabb outer, Aabb inner) {
    return min_of(min(inner.low - outer.low, outer.high - inner.high));
}

INLINE Aabb convex_aabb(const Convex *convex, Frame at) {
    Axes axes = axes_of(at.rotation);
    float3 high = axes_mul(axes_absolute(axes), convex->half_size) + convex->radius, low = -high;
    if (is_cylinder(convex)) {
        high = fabs(axes.y) * convex->half_size.y + sqrt(axes.x * axes.x + axes.z * axes.z) * convex->half_size.x;
        low = -high;
    } else if (lists_vertices(convex)) {
        low = HUGE_LENGTH, high = -HUGE_LENGTH;
        for (uint i = 0, count = listed_vertex_count(convex); i < count; i++) {
            float3 vertex = axes_mul(axes, listed_vertex(convex, i));
            low = min(low, vertex), high = max(high, vertex);
        }
    }
    return aabb(at.position + low, at.position + high);
}

#define MAX_SPECULATIVE_MARGIN 0.01f

// Speculative contacts begin when two bodies are within the sum of their margins. Small bodies get thin margins, or
// each pebble in a heap would have contacts with its neighbours' neighbours.
INLINE float speculative_margin(float reach) {
    return min(MAX_SPECULATIVE_MARGIN, 0.1f * reach);
}

INLINE void set_leaf(global BvhNode *nodes, uint leaf, Aabb b) {
    global BvhNode *node = nodes + leaf / 8;
    uint child = leaf % 8;
    node->low[0][child] = b.low.x, node->low[1][child] = b.low.y, node->low[2][child] = b.low.z;
    node->high[0][child] = b.high.x, node->high[1][child] = b.high.y, node->high[2][child] = b.high.z;
}

// Whether a proxy is a triangle, which it can tell without its shape. So a mesh's first triangle is never fine.
INLINE bool can_be_fine(const global Proxy *proxy) {
    return DIMENSIONS == 3 && proxy->piece != 0;
}

// See BvhNode.
INLINE uint mesh_of_leaf(const global Proxy *proxy) {
    return !proxy->shape ? NO_INDEX : can_be_fine(proxy) ? proxy->shape : 0;
}

INLINE void set_proxy(global Proxy *proxy, Aabb b) {
    vstore3(b.low, 0, proxy->low);
    vstore3(b.high, 0, proxy->high);
}

// How far a shape's surface can move when it turns by a radian about its own position.
INLINE float own_sweep_radius(const global Shape *shape) {
    return min(norm(LOAD3(shape->half_size)), shape->sweep_radius + norm(LOAD3(shape->position)));
}

// As its body spins, a shape's surface stays within `spread` of where a translation by `travel` would put it.
typedef struct SpinSweep {
    float3 travel;
    float spread;
} SpinSweep;

INLINE SpinSweep spin_sweep(const global Shape *shape, float4 body_rotation, float3 spin, float duration) {
    float3 offset = LOAD3(shape->position);
    float angle = norm(spin) * duration, own_angle = angle;
    SpinSweep whole = {0, min(angle, 1.0f) * shape->sweep_radius};
    if (DIMENSIONS == 3 && shape->kind == SHAPE_CYLINDER) {
        // A cylinder's spin about its own axis moves only its centre, so a fast wheel needs no wider margin.
        float3 axis = axes_of(LOAD4(shape->rotation)).y, turn = inv_rotate_vec(body_rotation, spin) * duration;
        float about_axis = min(fabs(dot(turn, axis)), 1.0f) * norm(cross(axis, offset));
        own_angle = norm(cross(turn, axis));
        whole.spread = min(min(own_angle, 1.0f) * shape->sweep_radius + about_axis, shape->sweep_radius);
    }
    if (dot(offset, offset) == 0) {
        return whole;
    }
    // A part that is far from the centre moves mostly along a tangent, and needs no wide margin in other directions.
    SpinSweep part = {cross(spin, rotate_vec(body_rotation, offset)) * duration,
                      own_angle * own_sweep_radius(shape) + 0.5f * angle * angle * norm(offset)};
    return part.spread < 0.5f * whole.spread ? part : whole;
}

// A shape's AABB now, the AABB that it may sweep in the next tick, and a fat AABB with room to spare.
typedef struct ProxyFit {
    Aabb now, needed, fat;
} ProxyFit;

INLINE ProxyFit fit_proxy(const global Shape *shape, const global float4 *geometry, uint piece, Pose pose,
                          Motion motion, float duration) {
    Convex convex = convex_of(shape, geometry, piece);
    float margin = speculative_margin(pose.reach);
    SpinSweep spin = spin_sweep(shape, LOAD4(pose.rotation), LOAD3(motion.angular_velocity), duration);
    float3 travel = LOAD3(motion.velocity) * duration + spin.travel;
    Aabb now = aabb_grown(convex_aabb(&convex, shape_frame(FRAME_OF(pose), shape)), margin);
    Aabb needed = aabb_swept(aabb_grown(now, spin.spread), travel);
    return (ProxyFit){now, needed, aabb_swept(aabb_grown(needed, 4 * margin), travel)};
}

INLINE bool layers_collide(const global Shape *a, const global Shape *b) {
    return a->layers & b->collides_with && b->layers & a->collides_with && (!a->group || a->group != b->group);
}
