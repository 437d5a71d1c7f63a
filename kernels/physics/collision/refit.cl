// Keeps a moving body's shapes inside their fat AABBs.
#pragma once

#include "kernels/physics/graph.cl"
#include "kernels/physics/shape/bounds.cl"

typedef struct Refit {
    const global Shape *shapes;
    const global float4 *geometry;
    const global uint *leaf_of;
    global Proxy *proxies;
    global uint *moved;
    global BvhNode *nodes;
} Refit;

// Refits the proxies that are too small or far too large, sets the body's slack, and returns how many it refitted.
OUTLINE uint refit_body(const Refit *fitting, uint first_shape, const global Pose *pose, global Motion *motion,
                        float duration, bool is_lost) {
    uint renewed = 0;
    float slack = HUGE_LENGTH;
    for (uint index = first_shape; index; index = fitting->shapes[index].next) {
        uint proxy = fitting->shapes[index].first_proxy;
        ProxyFit fit = fit_proxy(fitting->shapes + index, fitting->geometry, 0, *pose, *motion, duration);
        Aabb held = AABB_OF(fitting->proxies[proxy]);
        bool too_loose = max_of((held.high - held.low) - 1.5f * (fit.fat.high - fit.fat.low)) > 0;
        if (is_lost || too_loose || aabb_clearance(held, fit.needed) < 0) {
            held = is_lost ? EMPTY_AABB : fit.fat;
            set_proxy(fitting->proxies + proxy, held);
            set_leaf(fitting->nodes, fitting->leaf_of[proxy], held);
            fitting->moved[proxy] = PROXY_MOVED;
            renewed++;
        }
        slack = min(slack, aabb_clearance(held, fit.now));
    }
    motion->slack = slack;
    return renewed;
}
