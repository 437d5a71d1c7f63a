// The read-only tables that a kernel needs in order to query the world.
#pragma once

#include "kernels/physics/collision/bvh_traverse.cl"
#include "kernels/physics/collision/collide.cl"

typedef struct CollisionWorld {
    const global BvhNode *nodes;
    const global Proxy *proxies;
    const global Shape *shapes;
    const global float4 *geometry;
    const global Pose *poses;
    const global Motion *motions;
    const global Mass *masses;
} CollisionWorld;

// The host passes these with COLLISION_WORLD_BUFFERS.
#define COLLISION_WORLD_PARAMETERS                                                                                     \
    const global BvhNode *nodes, const global Proxy *proxies, const global Shape *shapes,                              \
        const global float4 *geometry, const global Pose *poses, const global Motion *motions,                         \
        const global Mass *masses
#define COLLISION_WORLD                                                                                                \
    { nodes, proxies, shapes, geometry, poses, motions, masses }

// One proxy's convex piece, placed in the world.
typedef struct Obstacle {
    Convex convex;
    Frame frame;
    const global Shape *shape;
    uint proxy, body;
} Obstacle;

INLINE Obstacle obstacle_at(const CollisionWorld *world, uint proxy) {
    const global Shape *shape = world->shapes + world->proxies[proxy].shape;
    return (Obstacle){convex_of(shape, world->geometry, world->proxies[proxy].piece),
                      frame_mul(FRAME_OF(world->poses[shape->body]), FRAME_OF(*shape)), shape, proxy, shape->body};
}
