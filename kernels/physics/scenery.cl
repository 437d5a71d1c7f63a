// The world as the kernels that search it see it.
#pragma once

#include "kernels/physics/collide.cl"
#include "kernels/physics/tree_walk.cl"

typedef struct Scenery {
    const global TreeNode *nodes;
    const global Proxy *proxies;
    const global Shape *shapes;
    const global float4 *geometry;
    const global Pose *poses;
    const global Motion *motions;
    const global Mass *masses;
} Scenery;

// The host passes these with SCENERY_BUFFERS.
#define SCENERY_PARAMETERS                                                                                             \
    const global TreeNode *nodes, const global Proxy *proxies, const global Shape *shapes,                             \
        const global float4 *geometry, const global Pose *poses, const global Motion *motions,                         \
        const global Mass *masses
#define SCENERY                                                                                                        \
    { nodes, proxies, shapes, geometry, poses, motions, masses }

// One convex piece of the world.
typedef struct Obstacle {
    Convex convex;
    Frame frame;
    const global Shape *shape;
    uint proxy, body;
} Obstacle;

INLINE Obstacle obstacle_at(const Scenery *scenery, uint proxy) {
    const global Shape *shape = scenery->shapes + scenery->proxies[proxy].shape;
    Obstacle obstacle = {convex_of(shape, scenery->geometry, scenery->proxies[proxy].piece),
                         frame_outer(FRAME_OF(scenery->poses[shape->body]), FRAME_OF(*shape)), shape, proxy,
                         shape->body};
    return obstacle;
}
