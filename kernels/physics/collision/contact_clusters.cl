// Contact reduction: gathers one shape's contacts with many triangles into a few clusters, by their normals, and picks
// four points from each. Points and normals are as in a Manifold, in the frame of the triangles' body.
#pragma once

#include "kernels/physics/collision/internal_edges.cl"

#if DIMENSIONS == 3

#define CLUSTER_POINTS 16
// In radians. Contacts whose normals are within the first share a cluster, and beyond the second they never do.
#define MIN_MERGE_ANGLE 0.04f
#define MAX_MERGE_ANGLE 0.3f

typedef struct Cluster {
    float3 normal, shift; // those of its deepest contact
    float deepest;
    uint proxy, body, count;
    float4 points[CLUSTER_POINTS];
} Cluster;

typedef struct Clusters {
    Cluster list[GROUP_SLOTS + 1]; // the last is for the contact that is being added
    uint count;
    float motion;      // the most that the shape can move before it is collided again
    float depth_scale; // a point that is this much further away than the deepest counts half
    float tolerance;
} Clusters;

typedef union PointValues {
    float16 all;
    float of[CLUSTER_POINTS];
} PointValues;

// The first of the largest.
INLINE uint largest_of(float16 values) {
    float8 eight = values.lo > values.hi ? values.lo : values.hi;
    float4 four = eight.lo > eight.hi ? eight.lo : eight.hi;
    float largest = max(max(four.x, four.y), max(four.z, four.w));
    return lowest_bit(eight_bits(values.lo == largest) | eight_bits(values.hi == largest) << 8) % CLUSTER_POINTS;
}

// Positive for the points that are to the left of the line from `from` to `to`.
INLINE float16 sides_of(float16 x, float16 y, float2 from, float2 to) {
    return (y - from.y) * (to.x - from.x) - (x - from.x) * (to.y - from.y);
}

INLINE float16 squared_distances(float16 x, float16 y, float2 from, float2 to) {
    float2 span = to - from, scaled = span / max(dot(span, span), 1e-20f);
    float16 along = (x - from.x) * scaled.x + (y - from.y) * scaled.y;
    along = along < 0 ? 0.0f : along > 1 ? 1.0f : along;
    x -= from.x + along * span.x, y -= from.y + along * span.y;
    return x * x + y * y;
}

// Keeps up to `limit` points. It starts from a deepest one, and then takes the point that the shape would meet first if
// it tipped over those already taken: the furthest outside their outline, for its separation. Distance alone would take
// the speculative points beyond a second bump, and leave out the bump.
OUTLINE void reduce_cluster(const Clusters *clusters, Cluster *cluster, uint limit) {
    float3 across = any_across(cluster->normal), along = cross(cluster->normal, across);
    PointValues x = {0}, y = {0}, lift = {HUGE_LENGTH};
    float4 points[CLUSTER_POINTS];
    for (uint i = 0; i < cluster->count; i++) {
        points[i] = cluster->points[i];
        float3 away = points[i].xyz - points[0].xyz;
        x.of[i] = dot(away, across), y.of[i] = dot(away, along), lift.of[i] = SEPARATION(points[i]);
    }
    uint next = largest_of(-lift.all);
    lift.all = (lift.all - lift.of[next]) / clusters->depth_scale;
    float16 weights = lift.all < 1e9f ? 1 / ((1 + lift.all) * (1 + lift.all)) : 0.0f, outside = 1e10f;
    float2 taken[CLUSTER_POINTS / 2] = {(float2)(x.of[next], y.of[next])};
    // On a flat floor the deepest may be anywhere, so the furthest of those that are about as deep stands in for it.
    // Only the last reduction does so: on a hilltop, each stand-in for a stand-in would be shallower still.
    if (limit == MAX_POINTS) {
        next = largest_of(lift.all < 0.1f ? squared_distances(x.all, y.all, taken[0], taken[0]) : -1.0f);
    }
    for (cluster->count = 0;;) {
        uint count = cluster->count++;
        float2 corner = taken[count] = (float2)(x.of[next], y.of[next]);
        cluster->points[count] = points[next];
        if (cluster->count == limit) {
            return;
        }
        for (uint i = 0; i < max(count, 1U); i++) {
            float16 distances = squared_distances(x.all, y.all, taken[i], corner);
            outside = distances < outside ? distances : outside;
            if (i > 0) {
                float16 first = sides_of(x.all, y.all, taken[0], taken[i]);
                int16 is_inside = (first * sides_of(x.all, y.all, taken[i], corner) > 0) &
                                  (first * sides_of(x.all, y.all, corner, taken[0]) > 0);
                outside = is_inside ? 0.0f : outside;
            }
        }
        PointValues scores = {outside > clusters->tolerance * clusters->tolerance ? outside * weights : 0.0f};
        next = largest_of(scores.all);
        if (!(scores.of[next] > 0)) {
            return;
        }
    }
}

// Refers a cluster's points to another normal. They keep the time at which they will touch.
INLINE void turn_cluster(Cluster *cluster, const StaticPair *shape, float3 normal) {
    float change = dot(cluster->shift, cluster->normal - normal);
    for (uint i = 0; i < cluster->count; i++) {
        float4 point = cluster->points[i];
        cluster->points[i] =
            (float4)(point_for_normal(shape, point.xyz, cluster->normal, normal), SEPARATION(point) + change);
    }
}

// `shape` has only its b, placed relative to its body's centre.
OUTLINE void merge_clusters(const Clusters *clusters, const StaticPair *shape, Cluster *into, Cluster *from) {
    if (from->deepest < into->deepest - 0.1f * clusters->tolerance) {
        turn_cluster(into, shape, from->normal);
        into->normal = from->normal, into->shift = from->shift, into->deepest = from->deepest,
        into->proxy = from->proxy;
    } else {
        turn_cluster(from, shape, into->normal);
    }
    for (uint i = 0; i < from->count; i++) {
        if (into->count == CLUSTER_POINTS) {
            reduce_cluster(clusters, into, CLUSTER_POINTS / 2);
        }
        into->points[into->count++] = from->points[i];
    }
}

// The squared angle between two clusters' normals, roughly, or more than any angle if their bodies differ.
INLINE float squared_angle(const Cluster *a, const Cluster *b) {
    float3 between = a->normal - b->normal;
    return dot(between, between) + (a->body == b->body ? 0 : 10);
}

// Removes the cluster that matters least: one that is far from touching, or whose normal is close to a deeper one's.
OUTLINE void remove_one_cluster(Clusters *clusters, const StaticPair *shape) {
    Cluster *list = clusters->list, *kept = list, *removed = list + 1;
    float least = HUGE_LENGTH;
    for (uint i = 1; i < clusters->count; i++) {
        for (uint k = 0; k < i; k++) {
            Cluster *deeper = list + (list[i].deepest < list[k].deepest ? i : k),
                    *other = list + i + k - (deeper - list);
            float distance = clusters->depth_scale + max(other->deepest, 0.0f);
            float loss = squared_angle(deeper, other) / (distance * distance);
            if (loss < least) {
                least = loss, kept = deeper, removed = other;
            }
        }
    }
    if (squared_angle(kept, removed) < MAX_MERGE_ANGLE * MAX_MERGE_ANGLE) {
        merge_clusters(clusters, shape, kept, removed);
    }
    if (removed != list + --clusters->count) {
        *removed = list[clusters->count];
    }
}

// Adds the cluster that the caller has written just past the end of the list.
CPU_OUTLINE void add_cluster(Clusters *clusters, const StaticPair *shape) {
    Cluster *added = clusters->list + clusters->count, *nearest = 0;
    float least = HUGE_LENGTH;
    for (Cluster *cluster = clusters->list; cluster < added; cluster++) {
        // Under another normal, a point closes on its own surface unseen, by the angle times the motion.
        float spare = 0.5f * fabs(added->deepest - cluster->deepest);
        float allowed = min(MIN_MERGE_ANGLE + spare / clusters->motion, MAX_MERGE_ANGLE);
        if (squared_angle(cluster, added) < min(least, allowed * allowed)) {
            least = squared_angle(cluster, added), nearest = cluster;
        }
    }
    if (nearest) {
        merge_clusters(clusters, shape, nearest, added);
    } else if (++clusters->count > GROUP_SLOTS) {
        remove_one_cluster(clusters, shape);
    }
}

INLINE void add_to_clusters(Clusters *clusters, const StaticPair *shape, const Manifold *manifold, uint point_count,
                            uint proxy, uint body) {
    Cluster *added = clusters->list + clusters->count;
    added->normal = LOAD3(manifold->normal), added->shift = LOAD3(manifold->shift), added->deepest = HUGE_LENGTH;
    added->proxy = proxy, added->body = body, added->count = point_count;
    for (uint i = 0; i < point_count; i++) {
        added->points[i] = LOAD4(manifold->points[i]);
        added->deepest = min(added->deepest, SEPARATION(added->points[i]));
    }
    add_cluster(clusters, shape);
}

#endif
