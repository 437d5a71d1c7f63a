// Animation curves that are cubic in both time and value.
#pragma once

#include <math.h>

static inline double bezier_point(const double points[4], double t) {
    double s = 1 - t;
    return s * s * (s * points[0] + 3 * t * points[1]) + t * t * (3 * s * points[2] + t * points[3]);
}

// The inner times must lie between the outer ones.
static inline double bezier_value_at(const double times[4], const double values[4], double time) {
    double t = 0.5;
    for (int i = 2; i < 30; i++) {
        t += ldexp(bezier_point(times, t) < time ? 1 : -1, -i);
    }
    return bezier_point(values, t);
}
