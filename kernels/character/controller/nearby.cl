// The shapes near a character, gathered once a tick. They are seen from its own frame, where its feet began the tick.
#pragma once

#include "kernels/character/controller/filters.cl"
#include "kernels/character/controller/static_proxy_cache.cl"
#include "kernels/physics/tick.h"

#define CACHE_SIZE HAUNT_SIZE
#define HAUNT_TICKS 8.0f
#define UP ((float3)(0, 1, 0))
#define NO_FENCE ((float4)(0, 0, 0, HUGE_LENGTH))

// A fence is a plane, as a normal and an offset, that a piece lies wholly behind. It comes from the last collision with
// the piece, and spares most of the later ones.
typedef struct Cached {
    float4 fence;
    uint proxy, traits;
    uint mesh, first_row; // for a triangle, its shape and its place in the geometry; else 0
} Cached;

typedef struct Nearby {
    CollisionWorld collision_world;
    Filters filters;
    MoverSettings settings;
    Frame frame;
    Axes axes;
    uint unseen;    // traits that queries pass over for now
    float caution;  // sweeps at other characters are this many times as long
    Bounds covered; // in the world; empty if the cache overflowed
    uint count;
    uint traits; // of all that was gathered
    // The last mesh that was looked at.
    uint mesh, mesh_body;
    float3 origin_in_mesh;
    Axes mesh_axes;
    float water_depth;
    uint water_body;
    Cached cache[CACHE_SIZE + 1]; // in order of proxy, whatever the tree's shape; the last is for searches of the tree
} Nearby;

INLINE void nearby_begin(Nearby *nearby, CollisionWorld collision_world, Filters filters,
                         const global MoverCommand *command, float3 origin) {
    nearby->collision_world = collision_world;
    nearby->filters = filters;
    nearby->settings = command->settings;
    nearby->frame = frame(origin, LOAD4(command->state.basis));
    nearby->axes = axes_of(nearby->frame.rotation);
    nearby->unseen = TRAIT_IGNORED | (command->flags & MOVE_DROPS ? TRAIT_ONE_WAY : 0);
    // Another may be coming the other way at this moment, so each takes only half of the gap.
    nearby->caution = 2;
    nearby->covered = EMPTY_BOUNDS;
    nearby->count = nearby->traits = nearby->mesh = nearby->water_body = 0;
    nearby->water_depth = 0;
}

INLINE float3 to_world(const Nearby *nearby, float3 point) {
    return nearby->frame.position + axes_outer(nearby->axes, point);
}

INLINE Bounds bounds_in_world(const Nearby *nearby, Bounds b) {
    float3 centre = to_world(nearby, 0.5f * (b.low + b.high));
    float3 half_size = axes_outer(axes_absolute(nearby->axes), 0.5f * (b.high - b.low));
    return bounds(centre - half_size, centre + half_size);
}

INLINE const global Shape *shape_of_proxy(const Nearby *nearby, uint proxy) {
    return nearby->collision_world.shapes + nearby->collision_world.proxies[proxy].shape;
}

INLINE Treatment treatment_of_proxy(const Nearby *nearby, uint proxy) {
    return treatment_of(&nearby->collision_world, &nearby->filters, &nearby->settings, shape_of_proxy(nearby, proxy));
}

INLINE Obstacle nearby_obstacle(const Nearby *nearby, uint proxy) {
    Obstacle obstacle = obstacle_at(&nearby->collision_world, proxy);
    obstacle.frame = frame(axes_inner(nearby->axes, obstacle.frame.position - nearby->frame.position),
                           combine_rotations(inverse_rotation(nearby->frame.rotation), obstacle.frame.rotation));
    return obstacle;
}

// The water's surface is the top of its box.
OUTLINE void sound_water(Nearby *nearby, uint proxy, float3 feet, float height) {
    Obstacle water = nearby_obstacle(nearby, proxy);
    float3 at = to_inner(water.frame, feet), beyond = fabs(at) - water.convex.half_size;
    float depth = water.convex.half_size.y - at.y;
    bool is_within =
        max(beyond.x, DIMENSIONS == 3 ? beyond.z : 0) <= 0 && at.y + 0.5f * height > -water.convex.half_size.y;
    if (is_within &&
        (depth > nearby->water_depth || (depth == nearby->water_depth && water.body < nearby->water_body))) {
        nearby->water_depth = depth, nearby->water_body = water.body;
    }
}

INLINE Cached cached_of(const Nearby *nearby, uint proxy, uint traits) {
    const global Proxy *held = nearby->collision_world.proxies + proxy;
    const global Shape *shape = nearby->collision_world.shapes + held->shape;
    return (Cached){NO_FENCE, proxy, traits, shape->kind == SHAPE_MESH ? held->shape : 0,
                    shape->first_row + held->piece * TRIANGLE_ROWS};
}

// It also finds the water that a character of this height would be in at `feet`.
INLINE void nearby_gather(Nearby *nearby, global StaticProxyCache *haunt, uint revision, Bounds b, float3 feet,
                          float height) {
    nearby->covered = bounds_in_world(nearby, b);
    ProxyList list;
    list_proxies(&nearby->collision_world, haunt, revision, nearby->covered,
                 axes_outer(nearby->axes, feet) * HAUNT_TICKS, &list);
    uint traits = 0;
    bool fits = list.count <= CACHE_SIZE;
    TreeWalk walk;
    walk_begin(&walk, nearby->covered, true);
    const global Shape *last = 0;
    for (uint i = 0, proxy;
         (proxy = fits ? (i < list.count ? list.proxies[i++] : 0) : walk_next(&walk, nearby->collision_world.nodes));) {
        const global Shape *shape = shape_of_proxy(nearby, proxy);
        if (shape != last) {
            last = shape;
            traits = shape->body == nearby->settings.body ? TRAIT_IGNORED : treatment_of_proxy(nearby, proxy).traits;
        }
        if (shape->flags & SHAPE_WATER && !(traits & TRAIT_IGNORED)) {
            sound_water(nearby, proxy, feet, height);
        }
        if (traits & TRAIT_IGNORED || shape->flags & SHAPE_SENSOR) {
            continue;
        }
        nearby->traits |= traits;
        if (fits) {
            Cached cached = nearby->cache[nearby->count++] = cached_of(nearby, proxy, traits);
            if (cached.mesh) {
                fetch_early(nearby->collision_world.geometry + cached.first_row),
                    fetch_early(nearby->collision_world.geometry + cached.first_row + 3);
            }
        }
    }
    nearby->covered = fits ? nearby->covered : EMPTY_BOUNDS;
}

// Goes through the cache, or through the tree for bounds that the cache does not cover.
typedef struct Search {
    TreeWalk walk;
    uint next_cached; // NO_INDEX in the tree
} Search;

INLINE void search_begin(Search *search, const Nearby *nearby, Bounds b) {
    walk_begin(&search->walk, bounds_in_world(nearby, b), true);
    search->next_cached = bounds_clearance(nearby->covered, search->walk.bounds) >= 0 ? 0 : NO_INDEX;
}

INLINE bool is_in_tree(const Search *search) {
    return search->next_cached == NO_INDEX;
}

OUTLINE Cached *next_in_tree(Search *search, Nearby *nearby) {
    for (uint proxy; (proxy = walk_next(&search->walk, nearby->collision_world.nodes));) {
        uint traits = treatment_of_proxy(nearby, proxy).traits;
        if (!(traits & nearby->unseen) && !(shape_of_proxy(nearby, proxy)->flags & SHAPE_SENSOR)) {
            nearby->cache[CACHE_SIZE] = cached_of(nearby, proxy, traits);
            return nearby->cache + CACHE_SIZE;
        }
    }
    return 0;
}

INLINE bool is_sought(const Search *search, const Nearby *nearby, const Cached *cached) {
    return !(cached->traits & nearby->unseen) &&
           bounds_overlap(search->walk.bounds, BOUNDS_OF(nearby->collision_world.proxies[cached->proxy]));
}

// Returns 0 at the end.
INLINE Cached *search_next(Search *search, Nearby *nearby) {
    if (is_in_tree(search)) {
        return next_in_tree(search, nearby);
    }
    while (search->next_cached < nearby->count) {
        Cached *cached = nearby->cache + search->next_cached++;
        if (is_sought(search, nearby, cached)) {
            return cached;
        }
    }
    return 0;
}

// Of a body's point, in the character's own frame.
INLINE float3 velocity_at(const Nearby *nearby, uint body, float3 point) {
    const CollisionWorld *collision_world = &nearby->collision_world;
    float3 arm = to_world(nearby, point) - LOAD3(collision_world->poses[body].position);
    return axes_inner(nearby->axes, LOAD3(collision_world->motions[body].velocity) +
                                        cross(LOAD3(collision_world->motions[body].angular_velocity), arm));
}
