// The separating axis test (SAT), tried on every axis that the shapes' points can define.
#include "tests/physics/convex_reference.h"

#include <math.h>

typedef struct Vector {
    double at[3];
} Vector;

static Vector between(const double from[3], const double to[3]) {
    return (Vector){{to[0] - from[0], to[1] - from[1], to[2] - from[2]}};
}

static double dot(const double a[3], const double b[3]) {
    return a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
}

static Vector cross(Vector a, Vector b) {
    return (Vector){{a.at[1] * b.at[2] - a.at[2] * b.at[1], a.at[2] * b.at[0] - a.at[0] * b.at[2],
                     a.at[0] * b.at[1] - a.at[1] * b.at[0]}};
}

static void project(const ConvexPoints *convex, const double direction[3], double *low, double *high) {
    *low = INFINITY, *high = -INFINITY;
    for (uint32_t i = 0; i < convex->count; i++) {
        double height = dot(convex->points[i], direction);
        *low = height < *low ? height : *low, *high = height > *high ? height : *high;
    }
}

typedef struct Gaps {
    double along, against;
} Gaps;

static Gaps gaps_along(const ConvexPoints *a, const ConvexPoints *b, const double direction[3]) {
    double low_a, high_a, low_b, high_b, length = sqrt(dot(direction, direction));
    project(a, direction, &low_a, &high_a);
    project(b, direction, &low_b, &high_b);
    return length > 1e-14 ? (Gaps){(low_b - high_a) / length - a->radius - b->radius,
                                   (low_a - high_b) / length - a->radius - b->radius}
                          : (Gaps){-INFINITY, -INFINITY};
}

double convex_gap_along(const ConvexPoints *a, const ConvexPoints *b, const double direction[3]) {
    return gaps_along(a, b, direction).along;
}

static double max_separation(double gap, const ConvexPoints *a, const ConvexPoints *b, Vector axis) {
    Gaps gaps = gaps_along(a, b, axis.at);
    return fmax(gap, fmax(gaps.along, gaps.against));
}

// Tries every axis that the line through two points of `a` defines with another point or line.
static double max_separation_from_line(const ConvexPoints *a, const ConvexPoints *b, uint32_t from, uint32_t to,
                                       uint32_t dimensions) {
    Vector line = between(a->points[from], a->points[to]);
    double gap = max_separation(-INFINITY, a, b, cross(line, (Vector){{0, 0, 1}}));
    for (uint32_t i = to + 1; dimensions == 3 && i < a->count; i++) {
        gap = max_separation(gap, a, b, cross(line, between(a->points[from], a->points[i])));
    }
    for (uint32_t i = 0; dimensions == 3 && i < b->count; i++) {
        gap = max_separation(gap, a, b, cross(line, cross(line, between(a->points[from], b->points[i]))));
        for (uint32_t k = 0; k < i; k++) {
            gap = max_separation(gap, a, b, cross(line, between(b->points[k], b->points[i])));
        }
    }
    return gap;
}

static double max_separation_from(const ConvexPoints *a, const ConvexPoints *b, uint32_t dimensions) {
    double gap = max_separation(-INFINITY, a, b, (Vector){{1, 0, 0}});
    for (uint32_t i = 0; i < a->count; i++) {
        for (uint32_t k = 0; k < b->count; k++) {
            gap = max_separation(gap, a, b, between(a->points[i], b->points[k]));
        }
        for (uint32_t k = 0; k < i; k++) {
            gap = fmax(gap, max_separation_from_line(a, b, k, i, dimensions));
        }
    }
    return gap;
}

double convex_gap(const ConvexPoints *a, const ConvexPoints *b, uint32_t dimensions) {
    return fmax(max_separation_from(a, b, dimensions), max_separation_from(b, a, dimensions));
}
