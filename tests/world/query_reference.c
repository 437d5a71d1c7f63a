// Brute-force distances and shape casts, as a reference for the query kernels.
#include "tests/world/query_reference.h"

#include <math.h>

static double dot(const double a[3], const double b[3]) {
    return a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
}

void solid_place(Solid *solid, keel_vec3 position, keel_quat rotation) {
    double x = rotation.x, y = rotation.y, z = rotation.z, w = rotation.w, s = 2 / (x * x + y * y + z * z + w * w);
    *solid = (Solid){solid->is_box,
                     {position.x, position.y, position.z},
                     {{1 - s * (y * y + z * z), s * (x * y + z * w), s * (x * z - y * w)},
                      {s * (x * y - z * w), 1 - s * (x * x + z * z), s * (y * z + x * w)},
                      {s * (x * z + y * w), s * (y * z - x * w), 1 - s * (x * x + y * y)}},
                     {solid->half[0], solid->half[1], solid->half[2]},
                     solid->radius};
}

double solid_distance(const Solid *solid, const double point[3]) {
    double from[3] = {point[0] - solid->centre[0], point[1] - solid->centre[1], point[2] - solid->centre[2]};
    double squared = 0, most = -INFINITY;
    for (int i = 0; i < 3; i++) {
        double excess = fabs(dot(from, solid->axes[i])) - solid->half[i];
        squared += excess > 0 ? excess * excess : 0;
        most = excess > most ? excess : most;
    }
    return (most > 0 ? sqrt(squared) : most) - solid->radius;
}

Solid solid_moved(Solid solid, keel_vec3 translation, double fraction) {
    solid.centre[0] += fraction * translation.x;
    solid.centre[1] += fraction * translation.y;
    solid.centre[2] += fraction * translation.z;
    return solid;
}

typedef struct SolidPair {
    const Solid *a, *b;
    keel_vec3 translation;
} SolidPair;

// The minimum of a convex function on [0, 1], by golden-section search.
static double minimize(double (*function)(const SolidPair *, double), const SolidPair *pair) {
    const double golden = 0.6180339887498949;
    double low = 0, high = 1, left = function(pair, 1 - golden), right = function(pair, golden);
    while (high - low > 1e-8) {
        if (left < right) {
            high = low + golden * (high - low);
            right = left;
            left = function(pair, high - golden * (high - low));
        } else {
            low = high - golden * (high - low);
            left = right;
            right = function(pair, low + golden * (high - low));
        }
    }
    return low;
}

static double gap_along_segment(const SolidPair *pair, double share) {
    const Solid *round = pair->a;
    double point[3];
    for (int i = 0; i < 3; i++) {
        point[i] = round->centre[i] + (2 * share - 1) * round->half[1] * round->axes[1][i];
    }
    return solid_distance(pair->b, point) - round->radius;
}

static double gap_on_axis(const Solid *a, const Solid *b, const double axis[3]) {
    double gap = fabs(dot(a->centre, axis) - dot(b->centre, axis)), length = sqrt(dot(axis, axis));
    for (int i = 0; i < 3; i++) {
        gap -= a->half[i] * fabs(dot(a->axes[i], axis)) + b->half[i] * fabs(dot(b->axes[i], axis));
    }
    return length > 1e-6 ? gap / length : -INFINITY;
}

double solid_gap(const Solid *a, const Solid *b) {
    if (!a->is_box || !b->is_box) {
        SolidPair pair = {.a = a->is_box ? b : a, .b = a->is_box ? a : b};
        return gap_along_segment(&pair, pair.a->half[1] > 0 ? minimize(gap_along_segment, &pair) : 0);
    }
    double gap = -INFINITY;
    for (int i = 0; i < 3; i++) {
        gap = fmax(gap, fmax(gap_on_axis(a, b, a->axes[i]), gap_on_axis(a, b, b->axes[i])));
        for (int j = 0; j < 3; j++) {
            const double *u = a->axes[i], *v = b->axes[j];
            double across[3] = {u[1] * v[2] - u[2] * v[1], u[2] * v[0] - u[0] * v[2], u[0] * v[1] - u[1] * v[0]};
            gap = fmax(gap, gap_on_axis(a, b, across));
        }
    }
    return gap;
}

static double gap_during_cast(const SolidPair *pair, double fraction) {
    Solid moved = solid_moved(*pair->a, pair->translation, fraction);
    return solid_gap(&moved, pair->b);
}

// A cheap lower bound on the minimum gap, from bounding spheres.
static double clearance(const Solid *moving, keel_vec3 translation, const Solid *still) {
    double way[3] = {translation.x, translation.y, translation.z}, apart[3];
    double share = fmin(fmax((dot(still->centre, way) - dot(moving->centre, way)) / dot(way, way), 0), 1);
    for (int i = 0; i < 3; i++) {
        apart[i] = moving->centre[i] + share * way[i] - still->centre[i];
    }
    return sqrt(dot(apart, apart)) - sqrt(dot(moving->half, moving->half)) - moving->radius -
           sqrt(dot(still->half, still->half)) - still->radius;
}

CastResult solid_cast(const Solid *moving, keel_vec3 translation, const Solid *still) {
    double clear = clearance(moving, translation, still);
    if (clear > 0.01) {
        return (CastResult){clear, INFINITY};
    }
    SolidPair pair = {moving, still, translation};
    double outside = 0, inside = minimize(gap_during_cast, &pair), least_gap = gap_during_cast(&pair, inside);
    if (least_gap > 0) {
        return (CastResult){least_gap, INFINITY};
    }
    while (inside - outside > 1e-10) {
        double middle = (inside + outside) / 2;
        *(gap_during_cast(&pair, middle) > 0 ? &outside : &inside) = middle;
    }
    return (CastResult){least_gap, outside};
}
