// Axis-aligned bounds, and the loose proxies that hold them.
#pragma once

#include "kernels/physics/shape/convex.cl"

typedef struct Bounds {
    float3 low, high;
} Bounds;

#define BOUNDS_OF(proxy) bounds(LOAD3((proxy).low), LOAD3((proxy).high))
#define EMPTY_BOUNDS bounds(HUGE_LENGTH, -HUGE_LENGTH)

INLINE Bounds bounds(float3 low, float3 high) {
    Bounds result = {low, high};
    return result;
}

INLINE Bounds bounds_grown(Bounds b, float margin) {
    return bounds(b.low - margin, b.high + margin);
}

INLINE Bounds bounds_swept(Bounds b, float3 motion) {
    return bounds(b.low + min(motion, 0.0f), b.high + max(motion, 0.0f));
}

INLINE bool bounds_overlap(Bounds a, Bounds b) {
    return largest(max(a.low, b.low) - min(a.high, b.high)) <= 0;
}

// How far the inner bounds are from leaving the outer; negative once they have.
INLINE float bounds_clearance(Bounds outer, Bounds inner) {
    return smallest(min(inner.low - outer.low, outer.high - inner.high));
}

INLINE Bounds convex_bounds(const Convex *convex, Frame at) {
    Bounds result;
    convex_extent(convex, at, &result.low, &result.high);
    return result;
}

// Contacts begin when two bodies are within the sum of their skins. Small bodies get thin ones, or a heap of pebbles
// would have contacts between all its neighbours' neighbours.
INLINE float skin_of(float reach) {
    return min(0.01f, 0.1f * reach);
}

INLINE void set_leaf(global TreeNode *nodes, uint leaf, Bounds b) {
    global TreeNode *node = nodes + leaf / 8;
    uint child = leaf % 8;
    node->low[0][child] = b.low.x, node->low[1][child] = b.low.y, node->low[2][child] = b.low.z;
    node->high[0][child] = b.high.x, node->high[1][child] = b.high.y, node->high[2][child] = b.high.z;
}

INLINE void set_proxy(global Proxy *proxy, Bounds b) {
    vstore3(b.low, 0, proxy->low);
    vstore3(b.high, 0, proxy->high);
}

// What a shape may cover in the next tick.
typedef struct Forecast {
    Bounds now, needed, loose;
} Forecast;

INLINE Forecast forecast(const global Shape *shape, const global float4 *geometry, uint piece, Pose pose, Motion motion,
                         float duration) {
    Convex convex = convex_of(shape, geometry, piece);
    float skin = skin_of(pose.reach);
    float3 travel = LOAD3(motion.velocity) * duration;
    float spin = min(norm(LOAD3(motion.angular_velocity)) * duration, 1.0f) * shape->sweep_radius;
    Forecast result;
    result.now = bounds_grown(convex_bounds(&convex, shape_frame(FRAME_OF(pose), shape)), skin);
    result.needed = bounds_swept(bounds_grown(result.now, spin), travel);
    result.loose = bounds_swept(bounds_grown(result.needed, 4 * skin), travel);
    return result;
}

INLINE bool layers_meet(const global Shape *a, const global Shape *b) {
    return a->layers & b->collides_with && b->layers & a->collides_with;
}
