// Lists the proxies in some bounds, in order, so that no result depends on the trees' shapes.
#pragma once

#include "kernels/character/types.h"
#include "kernels/physics/collision/collision_world.cl"

typedef struct ProxyList {
    uint count; // more than fit, if it has overflowed
    uint proxies[HAUNT_SIZE];
} ProxyList;

// It reads none of the proxies, so that the waits for their memory overlap.
OUTLINE void list_tree(const CollisionWorld *collision_world, uint tree, Bounds b, ProxyList *list) {
    TreeWalk walk;
    walk_begin(&walk, b, false);
    walk.stack[0] = tree;
    for (uint proxy; list->count <= HAUNT_SIZE && (proxy = walk_next(&walk, collision_world->nodes)); list->count++) {
        fetch_early(collision_world->proxies + proxy);
        uint place = list->count;
        if (place < HAUNT_SIZE) {
            for (; place > 0 && list->proxies[place - 1] > proxy; place--) {
                list->proxies[place] = list->proxies[place - 1];
            }
            list->proxies[place] = proxy;
        }
    }
}

INLINE void renew_haunt(const CollisionWorld *collision_world, global StaticProxyCache *haunt, uint revision,
                        Bounds b) {
    ProxyList list;
    list.count = 0;
    list_tree(collision_world, TREE_STATIC, b, &list);
    vstore3(b.low, 0, haunt->low);
    vstore3(b.high, 0, haunt->high);
    haunt->revision = revision, haunt->count = list.count;
    for (uint i = 0; i < min(list.count, (uint)HAUNT_SIZE); i++) {
        haunt->proxies[i] = list.proxies[i];
    }
}

// `ahead` is where it is expected to go in the next several ticks. With no haunt, it searches both trees.
INLINE void list_proxies(const CollisionWorld *collision_world, global StaticProxyCache *haunt, uint revision, Bounds b,
                         float3 ahead, ProxyList *list) {
    if (haunt && (haunt->revision != revision || bounds_clearance(BOUNDS_OF(*haunt), b) < 0)) {
        renew_haunt(collision_world, haunt, revision,
                    bounds_swept(bounds_grown(b, 0.1f * (b.high.y - b.low.y)), ahead));
    }
    bool has_list = haunt && haunt->count <= HAUNT_SIZE;
    uint count = 0, haunt_count = has_list ? haunt->count : 0;
    for (uint i = 0; i < haunt_count; i++) {
        uint proxy = list->proxies[count] = haunt->proxies[i];
        count += bounds_overlap(b, BOUNDS_OF(collision_world->proxies[proxy]));
    }
    list->count = count;
    if (!has_list) {
        list_tree(collision_world, TREE_STATIC, b, list);
    }
    list_tree(collision_world, TREE_MOVING, b, list);
}
