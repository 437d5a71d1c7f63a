// Rays, shape casts and overlaps, one to a work-item.
#include "kernels/compute/append_buffer.h"
#include "kernels/physics/collision/collision_world.cl"
#include "kernels/physics/query/query.h"
#include "kernels/physics/query/query_cast.cl"
#include "kernels/physics/query/query_walk.cl"
#include "kernels/physics/tick.h"

INLINE bool query_sees(const global Query *query, const global Shape *shape) {
    // A limp character's puppet stays behind, and meets nothing.
    bool is_idle_puppet = shape->flags & SHAPE_KINEMATIC_PROXY && !shape->collides_with;
    return shape->layers & query->layers && !(shape->flags & query->ignored_flags) && !is_idle_puppet &&
           shape->body != query->ignored_body && shape->body != query->ignored_kinematic_proxy;
}

// With room for the rounding of a walk, so that the tree never decides what is hit.
INLINE Bounds probe_bounds(const global Query *query, const Convex *probe) {
    float3 origin = LOAD3(query->origin);
    Bounds b = convex_bounds(probe, frame(origin + LOAD3(query->probe.position), LOAD4(query->probe.rotation)));
    return bounds_grown(b, 1e-3f + 1e-6f * largest(fabs(origin) + fabs(LOAD3(query->translation))));
}

// The probe after a fraction of its translation, as seen from an obstacle. The rounding of the long way between them is
// added back, so that a probe from a kilometre off arrives as exactly as one from nearby.
INLINE Frame probe_from(const global Query *query, float fraction, Frame obstacle) {
    float3 origin = LOAD3(query->origin), apart = origin - obstacle.position, taken = apart - origin;
    float3 lost = (origin - (apart - taken)) - (obstacle.position + taken);
    float3 offset = fma(LOAD3(query->translation), (float3)fraction, apart) + lost + LOAD3(query->probe.position);
    return frame_inner(frame(0, obstacle.rotation), frame(offset, LOAD4(query->probe.rotation)));
}

// Counts through all the body's shapes.
INLINE uint piece_in_body(const CollisionWorld *collision_world, uint proxy) {
    uint own = collision_world->proxies[proxy].shape, piece = collision_world->proxies[proxy].piece;
    for (uint shape = collision_world->masses[collision_world->shapes[own].body].first_shape; shape && shape != own;
         shape = collision_world->shapes[shape].next) {
        piece += collision_world->shapes[shape].piece_count;
    }
    return piece;
}

// Each obstacle is tried from its own bounds, whatever was hit before, and ties go to the lower proxy. So the order of
// the tree never shows.
INLINE void find_first(const CollisionWorld *collision_world, const global Query *query, const Convex *probe,
                       QueryHit *hit) {
    float3 translation = LOAD3(query->translation), direction = direction_or(translation, 0);
    float distance = norm(translation), nearest = 1, entry;
    uint first = NO_INDEX;
    SweepWalk walk;
    sweep_walk_begin(&walk, probe_bounds(query, probe), translation);
    for (uint proxy; (proxy = sweep_walk_next(&walk, collision_world->nodes, nearest, &entry));) {
        if (!query_sees(query, collision_world->shapes + collision_world->proxies[proxy].shape)) {
            continue;
        }
        Obstacle obstacle = obstacle_at(collision_world, proxy);
        Landing landing;
        if (!land(&obstacle.convex, probe, probe_from(query, entry, obstacle.frame),
                  turn_back(obstacle.frame.rotation, direction), distance * (1 - entry), &landing)) {
            continue;
        }
        float fraction = landing.travel > 0 ? min(entry + landing.travel / distance, 1.0f) : entry;
        if (fraction < nearest || (fraction == nearest && proxy < first)) {
            nearest = hit->fraction = fraction, first = proxy;
            vstore3(to_outer(obstacle.frame, landing.point), 0, hit->point);
            vstore3(turn(obstacle.frame.rotation, landing.normal), 0, hit->normal);
            hit->body = obstacle.body;
            hit->started_inside = landing.started_inside;
        }
    }
    if (hit->body) {
        hit->piece = piece_in_body(collision_world, first);
    }
}

// Counts what does not fit, so that the host can ask again with room.
INLINE void find_all(const CollisionWorld *collision_world, const global Query *query, const Convex *probe, uint index,
                     uint capacity, global AppendBufferHeader *overlaps) {
    TreeWalk walk;
    walk_begin(&walk, probe_bounds(query, probe), true);
    uint last_body = 0;
    for (uint proxy; (proxy = walk_next(&walk, collision_world->nodes));) {
        const global Shape *shape = collision_world->shapes + collision_world->proxies[proxy].shape;
        if (shape->body == last_body || !query_sees(query, shape)) {
            continue;
        }
        Obstacle obstacle = obstacle_at(collision_world, proxy);
        Contact contact;
        collide(&obstacle.convex, probe, probe_from(query, 0, obstacle.frame), (Range){0, 0}, &contact);
        if (contact.gap <= 0) {
            last_body = obstacle.body;
            uint place = atomic_inc(&overlaps->count);
            if (place < capacity) {
                ((global QueryOverlap *)(overlaps + 1))[place] = (QueryOverlap){index, last_body};
            }
        }
    }
}

KERNEL answer_queries(const global Tick *tick, uint always, uint count, COLLISION_WORLD_PARAMETERS,
                      const global Query *queries, global QueryHit *hits, uint capacity,
                      global AppendBufferHeader *overlaps) {
    CollisionWorld collision_world = COLLISION_WORLD;
    FOR_EACH (i, always || !tick->halt ? count : 0) {
        const global Query *query = queries + i;
        Convex probe = convex_of(&query->probe, geometry, 0);
        QueryHit hit = {.body = 0};
        if (query->flags & QUERY_OVERLAP) {
            find_all(&collision_world, query, &probe, i, capacity, overlaps);
        } else {
            find_first(&collision_world, query, &probe, &hit);
        }
        hits[i] = hit;
    }
}
