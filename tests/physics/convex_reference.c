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

static void span_along(const Cloud *cloud, const double direction[3], double *low, double *high) {
    *low = INFINITY, *high = -INFINITY;
    for (uint32_t i = 0; i < cloud->count; i++) {
        double height = dot(cloud->points[i], direction);
        *low = height < *low ? height : *low, *high = height > *high ? height : *high;
    }
}

// Along the direction, and against it.
static void gaps_along(const Cloud *a, const Cloud *b, const double direction[3], double gaps[2]) {
    double low_a, high_a, low_b, high_b, length = sqrt(dot(direction, direction));
    span_along(a, direction, &low_a, &high_a);
    span_along(b, direction, &low_b, &high_b);
    gaps[0] = length > 1e-14 ? (low_b - high_a) / length - a->radius - b->radius : -INFINITY;
    gaps[1] = length > 1e-14 ? (low_a - high_b) / length - a->radius - b->radius : -INFINITY;
}

double cloud_gap_along(const Cloud *a, const Cloud *b, const double direction[3]) {
    double gaps[2];
    gaps_along(a, b, direction, gaps);
    return gaps[0];
}

static double wider(double gap, const Cloud *a, const Cloud *b, Vector axis) {
    double gaps[2];
    gaps_along(a, b, axis.at, gaps);
    return fmax(gap, fmax(gaps[0], gaps[1]));
}

// Tries every axis that a line through two points of a makes with other points and lines.
static double widest_from_line(const Cloud *a, const Cloud *b, uint32_t from, uint32_t to, uint32_t dimensions) {
    Vector line = between(a->points[from], a->points[to]);
    double gap = wider(-INFINITY, a, b, cross(line, (Vector){{0, 0, 1}}));
    for (uint32_t i = to + 1; dimensions == 3 && i < a->count; i++) {
        gap = wider(gap, a, b, cross(line, between(a->points[from], a->points[i])));
    }
    for (uint32_t i = 0; dimensions == 3 && i < b->count; i++) {
        gap = wider(gap, a, b, cross(line, cross(line, between(a->points[from], b->points[i]))));
        for (uint32_t k = 0; k < i; k++) {
            gap = wider(gap, a, b, cross(line, between(b->points[k], b->points[i])));
        }
    }
    return gap;
}

static double widest_from(const Cloud *a, const Cloud *b, uint32_t dimensions) {
    double gap = wider(-INFINITY, a, b, (Vector){{1, 0, 0}});
    for (uint32_t i = 0; i < a->count; i++) {
        for (uint32_t k = 0; k < b->count; k++) {
            gap = wider(gap, a, b, between(a->points[i], b->points[k]));
        }
        for (uint32_t k = 0; k < i; k++) {
            gap = fmax(gap, widest_from_line(a, b, k, i, dimensions));
        }
    }
    return gap;
}

double cloud_gap(const Cloud *a, const Cloud *b, uint32_t dimensions) {
    return fmax(widest_from(a, b, dimensions), widest_from(b, a, dimensions));
}
