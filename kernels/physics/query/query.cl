// The query program: raycasts, shape casts and overlap tests, one to a work-item.

// Casts need the true distance, and have no manifold to keep steady, so their SAT bias is only a rounding margin.
#define FACE_BIAS 5e-6f

#include "kernels/compute/append_buffer.h"
#include "kernels/physics/collision/collision_world.cl"
#include "kernels/physics/query/bvh_cast.cl"
#include "kernels/physics/query/query.h"
#include "kernels/physics/query/shape_cast.cl"
#include "kernels/physics/tick.h"

INLINE bool passes_filter(const global Query *query, const global Shape *shape) {
    // While a character is a ragdoll, its kinematic proxy stays behind and collides with nothing.
    bool is_disabled = shape->flags & SHAPE_KINEMATIC_PROXY && !shape->collides_with;
    return shape->layers & query->layers && !(shape->flags & query->ignored_flags) && !is_disabled &&
           shape->body != query->ignored_body && shape->body != query->ignored_kinematic_proxy;
}

// Padded for rounding in the traversal, so that the BVH never decides what is hit.
INLINE Aabb probe_bounds(const global Query *query, const Convex *probe) {
    float3 origin = LOAD3(query->origin);
    Aabb b = convex_aabb(probe, frame(origin + LOAD3(query->probe.position), LOAD4(query->probe.rotation)));
    return aabb_grown(b, 1e-3f + 1e-6f * max_of(fabs(origin) + fabs(LOAD3(query->translation))));
}

// The probe's frame relative to an obstacle, after a fraction of its translation. The subtraction's rounding error is
// added back (Knuth's two-sum), so that a cast from a kilometre away is as exact as one from nearby.
INLINE Frame probe_from(const global Query *query, float fraction, Frame obstacle) {
    float3 origin = LOAD3(query->origin), apart = origin - obstacle.position, taken = apart - origin;
    float3 lost = (origin - (apart - taken)) - (obstacle.position + taken);
    float3 offset = fma(LOAD3(query->translation), (float3)fraction, apart) + lost + LOAD3(query->probe.position);
    return frame_inv_mul(frame(0, obstacle.rotation), frame(offset, LOAD4(query->probe.rotation)));
}

// The piece's index, counted through all of the body's shapes.
INLINE uint piece_in_body(const CollisionWorld *world, uint proxy) {
    uint own = world->proxies[proxy].shape, piece = world->proxies[proxy].piece;
    for (uint shape = world->masses[world->shapes[own].body].first_shape; shape && shape != own;
         shape = world->shapes[shape].next) {
        piece += world->shapes[shape].piece_count;
    }
    return piece;
}

// Finds the closest hit. Each cast starts where the probe enters that obstacle's AABB, whatever was hit before, and
// ties go to the lower proxy, so the result does not depend on the BVH.
INLINE void cast_closest(const CollisionWorld *world, const global Query *query, const Convex *probe, QueryHit *hit) {
    float3 translation = LOAD3(query->translation), direction = normalize_or(translation, 0);
    float distance = norm(translation), nearest = 1, entry;
    uint first = NO_INDEX;
    BvhCast walk;
    bvh_cast_begin(&walk, probe_bounds(query, probe), translation);
    for (uint proxy; (proxy = bvh_cast_next(&walk, world->nodes, nearest, &entry));) {
        if (!passes_filter(query, world->shapes + world->proxies[proxy].shape)) {
            continue;
        }
        Obstacle obstacle = obstacle_at(world, proxy);
        CastResult result;
        if (!cast_exact(&obstacle.convex, probe, probe_from(query, entry, obstacle.frame),
                        inv_rotate_vec(obstacle.frame.rotation, direction), distance * (1 - entry), &result)) {
            continue;
        }
        float fraction = result.travel > 0 ? min(entry + result.travel / distance, 1.0f) : entry;
        if (fraction < nearest || (fraction == nearest && proxy < first)) {
            nearest = hit->fraction = fraction, first = proxy;
            vstore3(transform_point(obstacle.frame, result.point), 0, hit->point);
            vstore3(rotate_vec(obstacle.frame.rotation, result.normal), 0, hit->normal);
            hit->body = obstacle.body;
            hit->started_inside = result.started_inside;
        }
    }
    if (hit->body) {
        hit->piece = piece_in_body(world, first);
    }
}

// Appends the overlapping bodies. Those that do not fit are still counted, so that the host can retry with more room.
INLINE void find_overlaps(const CollisionWorld *world, const global Query *query, const Convex *probe, uint index,
                          uint capacity, global AppendBufferHeader *overlaps) {
    BvhQuery walk;
    bvh_begin(&walk, probe_bounds(query, probe), true);
    uint last_body = 0;
    for (uint proxy; (proxy = bvh_next(&walk, world->nodes));) {
        const global Shape *shape = world->shapes + world->proxies[proxy].shape;
        if (shape->body == last_body || !passes_filter(query, shape)) {
            continue;
        }
        Obstacle obstacle = obstacle_at(world, proxy);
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

// Writes each cast's closest hit, and appends each overlap test's bodies.
KERNEL answer_queries(const global Tick *tick, uint always, uint count, COLLISION_WORLD_PARAMETERS,
                      const global Query *queries, global QueryHit *hits, uint capacity,
                      global AppendBufferHeader *overlaps) {
    CollisionWorld world = COLLISION_WORLD;
    FOR_EACH (i, always || !tick->halt ? count : 0) {
        const global Query *query = queries + i;
        Convex probe = convex_of(&query->probe, geometry, 0);
        QueryHit hit = {.body = 0};
        if (query->flags & QUERY_OVERLAP) {
            find_overlaps(&world, query, &probe, i, capacity, overlaps);
        } else {
            cast_closest(&world, query, &probe, &hit);
        }
        hits[i] = hit;
    }
}
