// Lists the proxies in an AABB, sorted, so that no result depends on the shape of a BVH.
#pragma once

#include "kernels/character/types.h"
#include "kernels/physics/collision/collision_world.cl"

typedef struct ProxyList {
    uint count; // over MAX_CANDIDATES if the list overflowed
    uint proxies[MAX_CANDIDATES];
} ProxyList;

// Only prefetches the proxies, so that their cache misses overlap.
OUTLINE void list_tree(const CollisionWorld *world, uint tree, Aabb b, ProxyList *list) {
    BvhQuery walk;
    bvh_begin(&walk, b, false);
    walk.stack[0] = tree;
    for (uint proxy; list->count <= MAX_CANDIDATES && (proxy = bvh_next(&walk, world->nodes)); list->count++) {
        fetch_early(world->proxies + proxy);
        uint slot = list->count;
        if (slot < MAX_CANDIDATES) {
            for (; slot > 0 && list->proxies[slot - 1] > proxy; slot--) {
                list->proxies[slot] = list->proxies[slot - 1];
            }
            list->proxies[slot] = proxy;
        }
    }
}

INLINE void refresh_static_cache(const CollisionWorld *world, global StaticProxyCache *static_cache, uint revision,
                                 Aabb b) {
    ProxyList list;
    list.count = 0;
    list_tree(world, TREE_STATIC, b, &list);
    vstore3(b.low, 0, static_cache->low);
    vstore3(b.high, 0, static_cache->high);
    static_cache->revision = revision, static_cache->count = list.count;
    for (uint i = 0; i < min(list.count, (uint)MAX_CANDIDATES); i++) {
        static_cache->proxies[i] = list.proxies[i];
    }
}

// `ahead` is the displacement expected over the next few ticks. With a null cache, both BVHs are searched.
INLINE void list_proxies(const CollisionWorld *world, global StaticProxyCache *static_cache, uint revision, Aabb b,
                         float3 ahead, ProxyList *list) {
    if (static_cache && (static_cache->revision != revision || aabb_clearance(AABB_OF(*static_cache), b) < 0)) {
        refresh_static_cache(world, static_cache, revision,
                             aabb_swept(aabb_grown(b, 0.1f * (b.high.y - b.low.y)), ahead));
    }
    bool has_list = static_cache && static_cache->count <= MAX_CANDIDATES;
    uint count = 0, cached_count = has_list ? static_cache->count : 0;
    for (uint i = 0; i < cached_count; i++) {
        uint proxy = list->proxies[count] = static_cache->proxies[i];
        count += aabb_overlap(b, AABB_OF(world->proxies[proxy]));
    }
    list->count = count;
    if (!has_list) {
        list_tree(world, TREE_STATIC, b, list);
    }
    list_tree(world, TREE_MOVING, b, list);
}
