// The submerged volume and centre of buoyancy of a shape under a level surface.
#pragma once

#include "kernels/physics/shape/cylinder.cl"
#include "kernels/physics/shape/polytope.cl"

#define VOLUME(sum) (sum).w

// Parts are summed as a first moment, followed by a volume.
INLINE float4 weighted(float3 centre, float volume) {
    return (float4)(centre * volume, volume);
}

// A spherical cap, or a circular segment, as a fraction of the whole ball or disc.
INLINE float4 submerged_ball(float3 centre, float radius) {
    float level = clamp(-centre.y / radius, -1.0f, 1.0f), chord_squared = 1 - level * level;
#if DIMENSIONS == 3
    float fraction = 0.25f * (1 + level) * (1 + level) * (2 - level),
          moment = 3.0f / 16 * chord_squared * chord_squared;
#else
    float chord = sqrt(chord_squared), fraction = 0.5f + (asin(level) + level * chord) * M_1_PI_F;
    float moment = 2.0f / 3 * M_1_PI_F * chord_squared * chord;
#endif
    return weighted(centre, fraction) - (float4)(0, moment * radius, 0, 0);
}

INLINE float3 waterline(float3 a, float3 b) {
    return a + (b - a) * (a.y / (a.y - b.y));
}

// In the xy plane, the triangle from the origin to the submerged part of an edge.
INLINE float4 submerged_edge(float3 a, float3 b) {
    if (a.y >= 0 && b.y >= 0) {
        return 0;
    }
    float3 from = a.y < 0 ? a : waterline(a, b), to = b.y < 0 ? b : waterline(a, b);
    return weighted((from + to) / 3, 0.5f * cross(from, to).z);
}

// The same for an arc, between two angles from straight down: its chord's triangle, and the segment beyond the chord.
INLINE float4 submerged_arc(float3 centre, float radius, float2 angles) {
    float wet = acos(clamp(centre.y / radius, -1.0f, 1.0f));
    angles = clamp(angles, -wet, wet);
    float3 from = centre + (float3)(sin(angles.lo), -cos(angles.lo), 0) * radius,
           to = centre + (float3)(sin(angles.hi), -cos(angles.hi), 0) * radius;
    float span = angles.hi - angles.lo;
    float3 chord = to - from, moment = (float3)(chord.y, -chord.x, 0) * (dot(chord, chord) / 12);
    return weighted((from + to) / 3, 0.5f * cross(from, to).z) +
           weighted(centre, 0.5f * radius * radius * (span - sin(span))) + (float4)(moment, 0);
}

// A capsule's outline in the xy plane, with its centre at (0, height). Its axis must not point down.
OUTLINE float4 submerged_stadium(float height, float3 axis, float half_span, float radius) {
    float3 low = (float3)(0, height, 0) - axis * half_span, high = low + axis * (2 * half_span);
    float3 side = (float3)(axis.y, -axis.x, 0) * radius;
    float right = acos(clamp(axis.x, -1.0f, 1.0f)), left = right - M_PI_F;
    float4 sum = submerged_edge(low + side, high + side) + submerged_edge(high - side, low - side);
    for (int i = 0; i < 3; i++) {
        float2 angles = i == 0 ? (float2)(left, right) : i == 1 ? (float2)(right, M_PI_F) : (float2)(-M_PI_F, left);
        sum += submerged_arc(i == 0 ? low : high, radius, angles);
    }
    return sum;
}

// Volume is summed over the cones from the origin to the submerged part of each facet. The origin is on the surface, so
// the cut face adds nothing.
#if DIMENSIONS == 3
INLINE float4 cone(float3 a, float3 b, float3 c) {
    return weighted(0.25f * (a + b + c), dot(a, cross(b, c)) / 6);
}

OUTLINE float4 submerged_facet(float3 a, float3 b, float3 c) {
    int submerged_count = (a.y < 0) + (b.y < 0) + (c.y < 0);
    if (submerged_count == 0 || submerged_count == 3) {
        return submerged_count ? cone(a, b, c) : 0.0f;
    }
    // Cycle the corners until the one that is alone on its side of the surface is first.
    while ((a.y < 0) != (submerged_count == 1)) {
        float3 first = a;
        a = b, b = c, c = first;
    }
    float4 tip = cone(a, waterline(a, b), waterline(a, c));
    return submerged_count == 1 ? tip : cone(a, b, c) - tip;
}

INLINE float4 submerged_box(float3 half_size, Frame at) {
    Axes axes = axes_of(at.rotation);
    float3 x = axes.x * half_size.x, y = axes.y * half_size.y, z = axes.z * half_size.z;
    float4 sum = 0;
    for (int face = 0; face < 6; face++) {
        float side = face < 3 ? 1 : -1;
        float3 middle = at.position + x * side, u = y * side;
        sum += submerged_facet(middle - u - z, middle + u - z, middle + u + z) +
               submerged_facet(middle - u - z, middle + u + z, middle - u + z);
        float3 first = x;
        x = y, y = z, z = first;
    }
    return sum;
}

INLINE float4 submerged_hull(const Convex *hull, Frame at) {
    Polytope p;
    polytope_of(hull, &p);
    float4 sum = 0;
    for (uint face = 0; face < p.face_count; face++) {
        uint2 corners = corners_of(&p, face);
        for (uint corner = corners.lo + 2; corner < corners.hi; corner++) {
            sum += submerged_facet(transform_point(at, corner_of(&p, corners.lo)),
                                   transform_point(at, corner_of(&p, corner - 1)),
                                   transform_point(at, corner_of(&p, corner)));
        }
    }
    return sum;
}

// Gauss-Legendre nodes and weights, for half of a symmetric rule of six.
constant float2 gauss_rule[3] = {(float2)(0.23861919f, 0.46791393f), (float2)(0.66120939f, 0.36076157f),
                                 (float2)(0.93246951f, 0.17132449f)};

// Sums slices that are parallel to the axis, from the lowest up: first those wholly submerged, then those that the
// surface cuts. Within each run the integrand is smooth in the angle round the rim, so a few slices give four digits.
OUTLINE float4 submerged_cylinder(const Convex *convex, Frame at) {
    Cylinder c = cylinder_at(convex, at);
    float3 axis = c.axis * sign_of(c.axis.y), uphill = radial_towards((float3)(0, 1, 0), axis);
    float rise = max(uphill.y * c.radius, 1e-12f), drop = axis.y * c.half_height;
    float2 ends = asin(clamp(((float2)(-drop, drop) - c.centre.y) / rise, -1.0f, 1.0f));
    float4 sum = 0;
    for (int i = 0; i < 12; i++) {
        float2 run = i < 6 ? (float2)(-M_PI_2_F, ends.lo) : ends, node = gauss_rule[i % 3];
        float half_run = 0.5f * (run.hi - run.lo), angle = run.lo + half_run * (1 + (i & 1 ? node.x : -node.x));
        float3 middle = c.centre + uphill * (c.radius * sin(angle));
        float half_wet = c.half_height * (i < 6 ? 1 : clamp(0.5f - 0.5f * middle.y / max(drop, 1e-12f), 0.0f, 1.0f));
        float half_chord = c.radius * cos(angle);
        sum += weighted(middle + axis * (half_wet - c.half_height),
                        4 * half_wet * half_chord * half_chord * half_run * node.y);
    }
    return sum;
}
#else
INLINE float4 submerged_box(float3 half_size, Frame at) {
    Axes axes = axes_of(at.rotation);
    float3 x = axes.x * half_size.x, y = axes.y * half_size.y, c = at.position;
    return submerged_edge(c - x - y, c + x - y) + submerged_edge(c + x - y, c + x + y) +
           submerged_edge(c + x + y, c - x + y) + submerged_edge(c - x + y, c - x - y);
}

INLINE float4 submerged_hull(const Convex *hull, Frame at) {
    float4 sum = 0;
    for (uint i = 0, count = listed_vertex_count(hull); i < count; i++) {
        sum += submerged_edge(transform_point(at, listed_vertex(hull, i)),
                              transform_point(at, listed_vertex(hull, (i + 1) % count)));
    }
    return sum;
}
#endif

// The centre is straight above or below the origin. In 3D, each vertical slice along the axis is a thinner 2D capsule.
INLINE float4 submerged_capsule(const Convex *capsule, float volume, Frame at) {
    float3 axis = axes_of(at.rotation).y;
    axis *= sign_of(axis.y);
    float half_span = capsule->half_size.y, radius = capsule->radius, height = at.position.y;
    if (fabs(height) >= axis.y * half_span + radius) {
        return weighted(at.position, height < 0 ? volume : 0);
    }
#if DIMENSIONS == 3
    float3 level = (float3)(axis.x, 0, axis.z), along = normalize_or(level, (float3)(1, 0, 0));
    float4 sum = 0;
    // Slices that are thinner than this are wholly wet or wholly dry, so the rule is applied on each side of it.
    float split = acos(clamp((fabs(height) - axis.y * half_span) / radius, 0.0f, 1.0f));
    for (int i = 0; i < 12; i++) {
        float2 run = i < 6 ? (float2)(0, split) : (float2)(split, M_PI_2_F), node = gauss_rule[i % 3];
        float half_run = 0.5f * (run.hi - run.lo), angle = run.lo + half_run * (1 + (i & 1 ? node.x : -node.x));
        float slice = radius * cos(angle);
        if (half_run > 0 && slice > 0) {
            sum += submerged_stadium(height, (float3)(norm(level), axis.y, 0), half_span, slice) *
                   (2 * slice * half_run * node.y);
        }
    }
    return (float4)(along * sum.x + (float3)(0, sum.y, 0), VOLUME(sum));
#else
    return submerged_stadium(height, axis, half_span, radius);
#endif
}

// Returns the centre of buoyancy and the volume.
INLINE float4 submerged_volume(const Convex *convex, float volume, Frame at, float level) {
    float3 origin = (float3)(at.position.x, level, at.position.z);
    at.position -= origin;
    float4 sum = 0;
    if (convex->kind == SHAPE_ROUND) {
        sum = convex->half_size.y > 0 ? submerged_capsule(convex, volume, at)
                                      : submerged_ball(at.position, convex->radius) * volume;
#if DIMENSIONS == 3
    } else if (is_cylinder(convex)) {
        sum = submerged_cylinder(convex, at);
#endif
    } else {
        sum = convex->kind == SHAPE_BOX ? submerged_box(convex->half_size, at) : submerged_hull(convex, at);
    }
    return VOLUME(sum) > 0 ? (float4)(origin + sum.xyz / VOLUME(sum), VOLUME(sum)) : 0.0f;
}
