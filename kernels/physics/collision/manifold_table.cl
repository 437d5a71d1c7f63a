// Reads and writes the table of manifolds, whose entries are half as long in 2D.
#pragma once

#include "kernels/physics/collision/drift.cl"

#define SOLVED_POINTS (DIMENSIONS == 3 ? 4 : 2)

// These two hold one manifold in each lane. The friction impulse is a vector and a twist in 3D, and a scalar in 2D.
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

// The row of eight floats that holds a field of a manifold.
#define MANIFOLD_ROW(slot, field)                                                                                      \
    ((slot) * (uint)(sizeof(StoredManifold) / sizeof(float8)) + WORD_OF(StoredManifold, field) / 8)

#if DIMENSIONS == 3
typedef Manifold StoredManifold;

INLINE Manifold load_manifold(const global StoredManifold *stored) {
    return *stored;
}

INLINE void store_manifold(global StoredManifold *stored, Manifold manifold) {
    *stored = manifold;
}

INLINE Manifolds gather_manifolds(const global StoredManifold *table, Index slot, uint point_count) {
    Fields head = gather(table, MANIFOLD_ROW(slot, normal)), impulses = gather(table, MANIFOLD_ROW(slot, impulses));
    Manifolds m = {.normal = LINEAR_FIELD(head, Manifold, normal),
                   .shift = LINEAR_FIELD(head, Manifold, shift),
                   .friction = FIELD(head, Manifold, friction),
                   .restitution = FIELD(head, Manifold, restitution)};
    Fields two_points = {{0}};
    UNROLL for (uint i = 0; i < MAX_POINTS; i++) {
        if (i % 2 == 0 && i < point_count) {
            two_points = gather(table, MANIFOLD_ROW(slot, points) + i / 2);
        }
        const Real *point = two_points.words + i % 2 * 4;
        m.points[i] = (Linear){{point[0], point[1], point[2]}}, m.separations[i] = point[POINT_SEPARATION];
        m.impulses.points[i] = FIELD_AT(impulses, Manifold, impulses, i);
        m.impulses.friction[i] = FIELD_AT(impulses, Manifold, friction_impulse, i);
    }
    return m;
}

// Slot 0 is skipped.
INLINE void scatter_impulses(global StoredManifold *table, Index slot, Impulses impulses) {
    const Real *p = impulses.points, *f = impulses.friction;
    scatter(table, MANIFOLD_ROW(slot, impulses), MANIFOLD_ROW(0, impulses),
            (Fields){{p[0], p[1], p[2], p[3], f[0], f[1], f[2], f[3]}});
}

INLINE void scatter_manifolds(global StoredManifold *table, Index slot, const Manifolds *m) {
    const Real *normal = m->normal.axis, *shift = m->shift.axis;
    scatter(table, MANIFOLD_ROW(slot, normal), MANIFOLD_ROW(0, normal),
            (Fields){{normal[0], normal[1], normal[2], m->friction, shift[0], shift[1], shift[2], m->restitution}});
    for (uint i = 0; i < MAX_POINTS; i += 2) {
        const Real *p = m->points[i].axis, *q = m->points[i + 1].axis;
        scatter(table, MANIFOLD_ROW(slot, points) + i / 2, MANIFOLD_ROW(0, points) + i / 2,
                (Fields){{p[0], p[1], p[2], m->separations[i], q[0], q[1], q[2], m->separations[i + 1]}});
    }
    scatter_impulses(table, slot, m->impulses);
}
#else
typedef Manifold2d StoredManifold;

INLINE Manifold load_manifold(const global StoredManifold *stored) {
    return manifold_from_2d(*stored);
}

INLINE void store_manifold(global StoredManifold *stored, Manifold m) {
    const float *p = m.points[0], *q = m.points[1];
    *stored = (Manifold2d){{m.normal[0], m.normal[1]},
                           {m.shift[0], m.shift[1]},
                           m.friction,
                           m.restitution,
                           {p[POINT_SEPARATION], q[POINT_SEPARATION]},
                           {{p[0], p[1]}, {q[0], q[1]}},
                           {m.impulses[0], m.impulses[1]},
                           m.friction_impulse[0],
                           0};
}

INLINE Manifolds gather_manifolds(const global StoredManifold *table, Index slot, uint point_count) {
    (void)point_count;
    Fields head = gather(table, MANIFOLD_ROW(slot, normal)), rest = gather(table, MANIFOLD_ROW(slot, points));
    Manifolds m = {.friction = FIELD(head, Manifold2d, friction),
                   .restitution = FIELD(head, Manifold2d, restitution),
                   .impulses.friction = {FIELD(rest, Manifold2d, friction_impulse)}};
    UNROLL for (int i = 0; i < 2; i++) {
        m.normal.axis[i] = FIELD_AT(head, Manifold2d, normal, i);
        m.shift.axis[i] = FIELD_AT(head, Manifold2d, shift, i);
        m.separations[i] = FIELD_AT(head, Manifold2d, separations, i);
        m.points[0].axis[i] = FIELD_AT(rest, Manifold2d, points[0], i);
        m.points[1].axis[i] = FIELD_AT(rest, Manifold2d, points[1], i);
        m.impulses.points[i] = FIELD_AT(rest, Manifold2d, impulses, i);
    }
    return m;
}

INLINE void scatter_impulses(global StoredManifold *table, Index slot, Impulses impulses) {
    // The three impulses and the padding have the layout of a 2D twist.
    Index row = slot * (uint)(sizeof(Manifold2d) / sizeof(TwistRow)) + WORD_OF(Manifold2d, impulses) / 4;
    scatter_twists((global TwistRow *)table, slot != 0 ? row : (Index)0,
                   (Twist){{{impulses.points[0], impulses.points[1]}}, {{impulses.friction[0]}}});
}

INLINE void scatter_manifolds(global StoredManifold *table, Index slot, const Manifolds *m) {
    const Real *normal = m->normal.axis, *shift = m->shift.axis, *p = m->points[0].axis, *q = m->points[1].axis;
    scatter(table, MANIFOLD_ROW(slot, normal), MANIFOLD_ROW(0, normal),
            (Fields){{normal[0], normal[1], shift[0], shift[1], m->friction, m->restitution, m->separations[0],
                      m->separations[1]}});
    scatter(table, MANIFOLD_ROW(slot, points), MANIFOLD_ROW(0, points),
            (Fields){{p[0], p[1], q[0], q[1], m->impulses.points[0], m->impulses.points[1], m->impulses.friction[0]}});
}
#endif

INLINE void prefetch_manifold(const global StoredManifold *stored) {
    fetch_early(stored->impulses);
    if (DIMENSIONS == 3) {
        fetch_early(stored);
    }
}
