// The mover's broad phase: gathers the candidate pieces near a character once a tick. They are expressed in its local
// frame, whose origin is its feet at the start of the tick.
#pragma once

#include "kernels/character/controller/filters.cl"
#include "kernels/character/controller/static_proxy_cache.cl"
#include "kernels/physics/tick.h"

#define CACHE_LOOKAHEAD_TICKS 8.0f
#define UP ((float3)(0, 1, 0))
#define NO_PLANE ((float4)(0, 0, 0, HUGE_LENGTH))

// A convex piece that the character may hit. `plane` is a cached separating plane, as a normal and an offset, with the
// piece wholly behind it. It comes from the last test against the piece, and culls most later ones.
typedef struct Candidate {
    float4 plane;
    uint proxy, traits;
    uint mesh, first_row; // for a mesh triangle, its shape and its first geometry row; else `mesh` is 0
} Candidate;

typedef char CandidateSizeCheck[sizeof(Candidate) == CANDIDATE_SIZE ? 1 : -1];

// Where a character's candidates are kept. A CPU's stack stays in its cache from one character to the next. A GPU sets
// a stack aside for every work-item that it could run, so there each character has a list in a buffer.
#if ON_CPU
#define LISTED
#else
#define LISTED global
#endif

typedef struct Nearby {
    CollisionWorld world;
    Filters filters;
    MoverSettings settings;
    Frame frame;
    Axes axes;
    uint ignored_traits;         // queries skip candidates with any of these
    float character_sweep_scale; // lengthens sweeps against other characters
    Aabb covered;                // the gathered AABB, in world space; empty if the list overflowed
    uint count;
    uint traits; // the union over everything gathered
    // The transform of the mesh that was tested last, cached.
    uint mesh, mesh_body;
    float3 origin_in_mesh;
    Axes mesh_axes;
    float water_depth;
    uint water_body;
    // Sorted by proxy, so that the BVH's shape affects no result. The last is scratch space for BVH searches.
#if ON_CPU
    Candidate candidates[CANDIDATE_LIST_LENGTH];
#else
    global Candidate *candidates;
#endif
} Nearby;

INLINE void nearby_begin(Nearby *nearby, CollisionWorld world, Filters filters, const global MoverCommand *command,
                         float3 origin, global Candidate *candidate_lists, uint slot) {
#if ON_CPU
    (void)candidate_lists, (void)slot;
#else
    nearby->candidates = candidate_lists + (size_t)slot * CANDIDATE_LIST_LENGTH;
#endif
    nearby->world = world;
    nearby->filters = filters;
    nearby->settings = command->settings;
    nearby->frame = frame(origin, LOAD4(command->state.basis));
    nearby->axes = axes_of(nearby->frame.rotation);
    nearby->ignored_traits = TRAIT_IGNORED | (command->flags & MOVE_DROPS ? TRAIT_ONE_WAY : 0);
    // Another character may be approaching in the same tick, so each takes only half of the gap.
    nearby->character_sweep_scale = 2;
    nearby->covered = EMPTY_AABB;
    nearby->count = nearby->traits = nearby->mesh = nearby->water_body = 0;
    nearby->water_depth = 0;
}

// Drops z in 2D.
INLINE float3 in_plane(float3 v) {
    return DIMENSIONS == 3 ? v : (float3)(v.xy, 0);
}

INLINE float3 to_world(const Nearby *nearby, float3 point) {
    return nearby->frame.position + axes_mul(nearby->axes, point);
}

INLINE Aabb bounds_in_world(const Nearby *nearby, Aabb b) {
    float3 centre = to_world(nearby, 0.5f * (b.low + b.high));
    float3 half_size = axes_mul(axes_absolute(nearby->axes), 0.5f * (b.high - b.low));
    return aabb(centre - half_size, centre + half_size);
}

INLINE const global Shape *shape_of_proxy(const Nearby *nearby, uint proxy) {
    return nearby->world.shapes + nearby->world.proxies[proxy].shape;
}

INLINE SurfaceResponse response_to_proxy(const Nearby *nearby, uint proxy) {
    return response_to_shape(&nearby->world, &nearby->filters, &nearby->settings, shape_of_proxy(nearby, proxy));
}

INLINE Obstacle nearby_obstacle(const Nearby *nearby, uint proxy) {
    Obstacle obstacle = obstacle_at(&nearby->world, proxy);
    obstacle.frame = frame(axes_inv_mul(nearby->axes, obstacle.frame.position - nearby->frame.position),
                           rotation_mul(inverse_rotation(nearby->frame.rotation), obstacle.frame.rotation));
    return obstacle;
}

// The water's surface is the top of its box.
OUTLINE void measure_water_depth(Nearby *nearby, uint proxy, float3 feet, float height) {
    Obstacle water = nearby_obstacle(nearby, proxy);
    float3 at = inv_transform_point(water.frame, feet), beyond = fabs(at) - water.convex.half_size;
    float depth = water.convex.half_size.y - at.y;
    bool is_within =
        max(beyond.x, DIMENSIONS == 3 ? beyond.z : 0) <= 0 && at.y + 0.5f * height > -water.convex.half_size.y;
    if (is_within &&
        (depth > nearby->water_depth || (depth == nearby->water_depth && water.body < nearby->water_body))) {
        nearby->water_depth = depth, nearby->water_body = water.body;
    }
}

INLINE Candidate make_candidate(const Nearby *nearby, uint proxy, uint traits) {
    const global Proxy *held = nearby->world.proxies + proxy;
    const global Shape *shape = nearby->world.shapes + held->shape;
    return (Candidate){NO_PLANE, proxy, traits, shape->kind == SHAPE_MESH ? held->shape : 0,
                       shape->first_row + held->piece * TRIANGLE_ROWS};
}

// Gathers the candidates in the local AABB `b`, and the water that a character of this height would be in at `feet`.
// It is not inlined, so that its lists are off the stack before the sweeps begin.
OUTLINE void nearby_gather(Nearby *nearby, global StaticProxyCache *static_cache, uint revision, Aabb b, float3 feet,
                           float height) {
    nearby->covered = bounds_in_world(nearby, b);
    ProxyList list;
    list_proxies(&nearby->world, static_cache, revision, nearby->covered,
                 axes_mul(nearby->axes, feet) * CACHE_LOOKAHEAD_TICKS, &list);
    uint traits = 0;
    bool fits = list.count <= MAX_CANDIDATES;
    BvhQuery walk;
    bvh_begin(&walk, nearby->covered, true);
    const global Shape *last = 0;
    for (uint i = 0, proxy;
         (proxy = fits ? (i < list.count ? list.proxies[i++] : 0) : bvh_next(&walk, nearby->world.nodes));) {
        const global Shape *shape = shape_of_proxy(nearby, proxy);
        if (shape != last) {
            last = shape;
            traits = shape->body == nearby->settings.body ? TRAIT_IGNORED : response_to_proxy(nearby, proxy).traits;
        }
        if (shape->flags & SHAPE_WATER && !(traits & TRAIT_IGNORED)) {
            measure_water_depth(nearby, proxy, feet, height);
        }
        if (traits & TRAIT_IGNORED || shape->flags & SHAPE_SENSOR) {
            continue;
        }
        nearby->traits |= traits;
        if (fits) {
            Candidate candidate = nearby->candidates[nearby->count++] = make_candidate(nearby, proxy, traits);
            if (candidate.mesh) {
                const global float4 *rows = nearby->world.geometry + candidate.first_row;
                fetch_early(rows), fetch_early(rows + TRIANGLE_FRONT_ROW);
            }
        }
    }
    nearby->covered = fits ? nearby->covered : EMPTY_AABB;
}

// Iterates over the gathered candidates, or over the BVH if the query's AABB reaches beyond them.
typedef struct CandidateSearch {
    BvhQuery walk;
    uint next_candidate; // NO_INDEX when searching the BVH
} CandidateSearch;

INLINE bool is_gathered(const Nearby *nearby, Aabb world_bounds) {
    return aabb_clearance(nearby->covered, world_bounds) >= 0;
}

INLINE void search_begin(CandidateSearch *search, const Nearby *nearby, Aabb b) {
    bvh_begin(&search->walk, bounds_in_world(nearby, b), true);
    search->next_candidate = is_gathered(nearby, search->walk.bounds) ? 0 : NO_INDEX;
}

INLINE bool is_in_tree(const CandidateSearch *search) {
    return search->next_candidate == NO_INDEX;
}

OUTLINE LISTED Candidate *next_in_tree(CandidateSearch *search, Nearby *nearby) {
    for (uint proxy; (proxy = bvh_next(&search->walk, nearby->world.nodes));) {
        uint traits = response_to_proxy(nearby, proxy).traits;
        if (!(traits & nearby->ignored_traits) && !(shape_of_proxy(nearby, proxy)->flags & SHAPE_SENSOR)) {
            nearby->candidates[MAX_CANDIDATES] = make_candidate(nearby, proxy, traits);
            return nearby->candidates + MAX_CANDIDATES;
        }
    }
    return 0;
}

INLINE bool matches_search(Aabb world_bounds, const Nearby *nearby, const LISTED Candidate *candidate) {
    return !(candidate->traits & nearby->ignored_traits) &&
           aabb_overlap(world_bounds, AABB_OF(nearby->world.proxies[candidate->proxy]));
}

// Returns 0 at the end.
INLINE LISTED Candidate *search_next(CandidateSearch *search, Nearby *nearby) {
    if (is_in_tree(search)) {
        return next_in_tree(search, nearby);
    }
    while (search->next_candidate < nearby->count) {
        LISTED Candidate *candidate = nearby->candidates + search->next_candidate++;
        if (matches_search(search->walk.bounds, nearby, candidate)) {
            return candidate;
        }
    }
    return 0;
}

// The velocity of a point on a body, in world space.
INLINE float3 world_velocity_at(const CollisionWorld *world, uint body, float3 point) {
    const global Motion *motion = world->motions + body;
    return LOAD3(motion->velocity) + cross(LOAD3(motion->angular_velocity), point - LOAD3(world->poses[body].position));
}

// The same in the character's local frame.
INLINE float3 velocity_at(const Nearby *nearby, uint body, float3 point) {
    return axes_inv_mul(nearby->axes, world_velocity_at(&nearby->world, body, to_world(nearby, point)));
}
