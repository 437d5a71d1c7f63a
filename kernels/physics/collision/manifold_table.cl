// Reads and writes the table of manifolds, whose rows are half as long in two dimensions.
#pragma once

#include "kernels/physics/collision/drift.cl"

#define SOLVED_POINTS (DIMENSIONS == 3 ? 4 : 2)

// One in each lane. Friction's impulse is a vector and a twist in three dimensions, and one number in two.
typedef struct Impulses {
    Real points[SOLVED_POINTS];
    Real friction[DIMENSIONS == 3 ? 4 : 1];
} Impulses;

typedef struct Manifolds {
    Linear normal, shift;
    Real friction, restitution;
    Linear points[SOLVED_POINTS];
    Real separations[SOLVED_POINTS];
    Impulses impulses;
} Manifolds;

#if DIMENSIONS == 3
typedef Manifold StoredManifold;

INLINE Manifold load_manifold(const global StoredManifold *stored) {
    return *stored;
}

INLINE void store_manifold(global StoredManifold *stored, Manifold manifold) {
    *stored = manifold;
}

INLINE Manifolds gather_manifolds(const global StoredManifold *table, Index slot, uint point_count) {
    Fields plane = gather(table, slot * 4), impulses = gather(table, slot * 4 + 3), points = {{0}};
    Manifolds m = {.normal = linear_at(plane, 0),
                   .shift = linear_at(plane, 4),
                   .friction = plane.at[3],
                   .restitution = plane.at[7]};
    UNROLL for (uint i = 0; i < 4; i++) {
        if (i % 2 == 0 && i < point_count) {
            points = gather(table, slot * 4 + 1 + i / 2);
        }
        m.points[i] = linear_at(points, i % 2 * 4), m.separations[i] = points.at[i % 2 * 4 + 3];
        m.impulses.points[i] = impulses.at[i], m.impulses.friction[i] = impulses.at[4 + i];
    }
    return m;
}

// Slot 0 is skipped.
INLINE void scatter_impulses(global StoredManifold *table, Index slot, Impulses impulses) {
    const Real *p = impulses.points, *f = impulses.friction;
    scatter(table, slot * 4 + 3, 3, (Fields){{p[0], p[1], p[2], p[3], f[0], f[1], f[2], f[3]}});
}
#else
typedef FlatManifold StoredManifold;

INLINE Manifold load_manifold(const global StoredManifold *stored) {
    return manifold_from_flat(*stored);
}

INLINE void store_manifold(global StoredManifold *stored, Manifold m) {
    const float *p = m.points[0], *q = m.points[1];
    *stored = (FlatManifold){{m.normal[0], m.normal[1]},
                             {m.shift[0], m.shift[1]},
                             m.friction,
                             m.restitution,
                             {p[3], q[3]},
                             {{p[0], p[1]}, {q[0], q[1]}},
                             {m.impulses[0], m.impulses[1]},
                             m.friction_impulse[0],
                             0};
}

INLINE Manifolds gather_manifolds(const global StoredManifold *table, Index slot, uint point_count) {
    (void)point_count;
    Fields plane = gather(table, slot * 2), rest = gather(table, slot * 2 + 1);
    return (Manifolds){linear_at(plane, 0),
                       linear_at(plane, 2),
                       plane.at[4],
                       plane.at[5],
                       {linear_at(rest, 0), linear_at(rest, 2)},
                       {plane.at[6], plane.at[7]},
                       {{rest.at[4], rest.at[5]}, {rest.at[6]}}};
}

INLINE void scatter_impulses(global StoredManifold *table, Index slot, Impulses impulses) {
    scatter_twists((global Row *)table, slot != 0 ? slot * 4 + 3 : (Index)0,
                   (Twist){{{impulses.points[0], impulses.points[1]}}, {{impulses.friction[0]}}});
}
#endif

INLINE void fetch_manifold(const global StoredManifold *stored) {
    fetch_early(stored->impulses);
    if (DIMENSIONS == 3) {
        fetch_early(stored);
    }
}
