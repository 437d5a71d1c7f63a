// The shapes near a character, gathered once a tick, and the queries that run against them.
// Ties go to the lower proxy, so that the order of the tree never shows.
#pragma once

#include "kernels/physics/scenery.cl"
#include "kernels/physics/tick.h"

#define CACHE_SIZE 64
#define SKIN 0.01f
#define SWEEP_TOLERANCE 2e-4f
#define UP ((float3)(0, 1, 0))

typedef struct Nearby {
    Scenery scenery;
    uint own_body;
    const global Shape *own_shape;
    Bounds covered; // empty if the cache overflowed
    uint count;
    uint proxies[CACHE_SIZE];
} Nearby;

INLINE void nearby_begin(Nearby *nearby, Scenery scenery, uint own_body) {
    nearby->scenery = scenery;
    nearby->own_body = own_body;
    nearby->own_shape = scenery.shapes + scenery.masses[own_body].first_shape;
    nearby->covered = EMPTY_BOUNDS;
}

INLINE void nearby_gather(Nearby *nearby, Bounds b) {
    TreeWalk walk;
    walk_begin(&walk, b, true);
    nearby->covered = b;
    nearby->count = 0;
    for (uint proxy; (proxy = walk_next(&walk, nearby->scenery.nodes));) {
        if (nearby->count == CACHE_SIZE) {
            nearby->covered = EMPTY_BOUNDS;
            return;
        }
        nearby->proxies[nearby->count++] = proxy;
    }
}

// Goes through the cache, or through the tree for bounds that the cache does not cover.
typedef struct Search {
    TreeWalk walk;
    uint next_cached; // NO_INDEX in the tree
} Search;

INLINE void search_begin(Search *search, const Nearby *nearby, Bounds b) {
    walk_begin(&search->walk, b, true);
    search->next_cached = bounds_clearance(nearby->covered, b) >= 0 ? 0 : NO_INDEX;
}

OUTLINE bool search_next(Search *search, const Nearby *nearby, Obstacle *obstacle) {
    const Scenery *scenery = &nearby->scenery;
    for (;;) {
        uint proxy = search->next_cached == NO_INDEX       ? walk_next(&search->walk, scenery->nodes)
                     : search->next_cached < nearby->count ? nearby->proxies[search->next_cached++]
                                                           : 0;
        if (!proxy) {
            return false;
        }
        if (bounds_overlap(search->walk.bounds, BOUNDS_OF(scenery->proxies[proxy]))) {
            *obstacle = obstacle_at(scenery, proxy);
            if (obstacle->body != nearby->own_body && !(obstacle->shape->flags & SHAPE_SENSOR) &&
                layers_meet(obstacle->shape, nearby->own_shape)) {
                return true;
            }
        }
    }
}

typedef struct Hit {
    float3 normal, point;
    float measure;    // the share of a sweep's motion, or an overlap's gap
    uint proxy, body; // 0 for no hit
} Hit;

INLINE Frame upright_at(float3 centre) {
    return frame(centre, (float4)(0, 0, 0, 1));
}

INLINE void keep_if_first(Hit *best, const Obstacle *obstacle, const Convex *probe, float3 centre, float measure,
                          const Contact *contact) {
    if (measure < best->measure || (measure == best->measure && obstacle->proxy < best->proxy)) {
        float3 normal = turn(obstacle->frame.rotation, contact->normal);
        float3 point = centre - normal * (probe->radius + contact->gap);
        if (contact->count > 0) {
            float4 middle = (contact->points[0] + contact->points[contact->count - 1]) * 0.5f;
            point = to_outer(obstacle->frame, middle.xyz) - normal * middle.w;
        }
        *best = (Hit){normal, point, measure, obstacle->proxy, obstacle->body};
    }
}

// Moves an upright round probe until it is `skin` from something.
OUTLINE Hit sweep(const Nearby *nearby, const Convex *probe, float3 centre, float3 motion, float skin) {
    Hit best = {.measure = 1};
    Search search;
    // Twice as far, for other characters.
    search_begin(&search, nearby,
                 bounds_swept(bounds_grown(convex_bounds(probe, upright_at(centre)), skin), 2 * motion));
    for (Obstacle obstacle; search_next(&search, nearby, &obstacle);) {
        // Another character may be coming the other way at this moment, so each takes only half of the gap.
        float3 tried = turn_back(obstacle.frame.rotation,
                                 obstacle.shape->flags & SHAPE_PUPPET ? motion * (float3)(2, 1, 2) : motion);
        Contact contact;
        float time = cast(&obstacle.convex, probe, frame_inner(obstacle.frame, upright_at(centre)), tried, skin,
                          SWEEP_TOLERANCE, &contact);
        keep_if_first(&best, &obstacle, probe, centre + motion * time, time, &contact);
    }
    return best;
}

// The deepest overlap with a gap under `least_gap`.
OUTLINE Hit deepest_overlap(const Nearby *nearby, const Convex *probe, float3 centre, float least_gap) {
    Hit best = {.measure = least_gap};
    Search search;
    search_begin(&search, nearby, bounds_grown(convex_bounds(probe, upright_at(centre)), least_gap));
    for (Obstacle obstacle; search_next(&search, nearby, &obstacle);) {
        Contact contact;
        collide(&obstacle.convex, probe, frame_inner(obstacle.frame, upright_at(centre)), (Range){0, least_gap},
                &contact);
        keep_if_first(&best, &obstacle, probe, centre, contact.gap, &contact);
    }
    return best;
}

INLINE float3 velocity_at(const Scenery *scenery, uint body, float3 point) {
    float3 arm = point - LOAD3(scenery->poses[body].position);
    return LOAD3(scenery->motions[body].velocity) + cross(LOAD3(scenery->motions[body].angular_velocity), arm);
}
