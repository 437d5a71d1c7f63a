// How much of a shape lies under a level surface: its centre there, and its volume in w.
#pragma once

#include "kernels/physics/shape/convex.cl"

#define CAPSULE_BALLS 8

// Each part adds its volume, and its volume times its centre.
INLINE float4 weighted(float3 centre, float volume) {
    return (float4)(centre * volume, volume);
}

// As a share of the whole ball, or disc.
INLINE float4 ball_under(float3 centre, float radius) {
    float level = clamp(-centre.y / radius, -1.0f, 1.0f), chord_squared = 1 - level * level;
#if DIMENSIONS == 3
    float share = 0.25f * (1 + level) * (1 + level) * (2 - level), moment = 3.0f / 16 * chord_squared * chord_squared;
#else
    float chord = sqrt(chord_squared), share = 0.5f + (asin(level) + level * chord) * M_1_PI_F;
    float moment = 2.0f / 3 * M_1_PI_F * chord_squared * chord;
#endif
    return weighted(centre, share) - (float4)(0, moment * radius, 0, 0);
}

INLINE float3 waterline(float3 a, float3 b) {
    return a + (b - a) * (a.y / (a.y - b.y));
}

// The cone from the origin, which is on the surface, to the wet part of one facet. The cut itself then adds nothing.
#if DIMENSIONS == 3
INLINE float4 cone(float3 a, float3 b, float3 c) {
    return weighted(0.25f * (a + b + c), dot(a, cross(b, c)) / 6);
}

OUTLINE float4 facet_under(float3 a, float3 b, float3 c) {
    int wet = (a.y < 0) + (b.y < 0) + (c.y < 0);
    if (wet == 0 || wet == 3) {
        return wet ? cone(a, b, c) : 0.0f;
    }
    // Turn the corners until the odd one out is first.
    while ((a.y < 0) != (wet == 1)) {
        float3 first = a;
        a = b, b = c, c = first;
    }
    float4 tip = cone(a, waterline(a, b), waterline(a, c));
    return wet == 1 ? tip : cone(a, b, c) - tip;
}

INLINE float4 box_under(float3 half_size, Frame at) {
    Axes axes = axes_of(at.rotation);
    float3 x = axes.x * half_size.x, y = axes.y * half_size.y, z = axes.z * half_size.z;
    float4 sum = 0;
    for (int face = 0; face < 6; face++) {
        float side = face < 3 ? 1 : -1;
        float3 middle = at.position + x * side, u = y * side;
        sum += facet_under(middle - u - z, middle + u - z, middle + u + z) +
               facet_under(middle - u - z, middle + u + z, middle - u + z);
        float3 first = x;
        x = y, y = z, z = first;
    }
    return sum;
}

INLINE float4 hull_under(const Convex *hull, Frame at) {
    HullHeader header = *(const global HullHeader *)hull->rows;
    const global uint *starts =
        (const global uint *)(hull->rows + 1 + header.vertex_count + header.face_count) + header.edge_count;
    const global uint *corners = starts + header.face_count + 1;
    float4 sum = 0;
    for (uint face = 0; face < header.face_count; face++) {
        for (uint corner = starts[face] + 2; corner < starts[face + 1]; corner++) {
            sum += facet_under(to_outer(at, listed_vertex(hull, corners[starts[face]])),
                               to_outer(at, listed_vertex(hull, corners[corner - 1])),
                               to_outer(at, listed_vertex(hull, corners[corner])));
        }
    }
    return sum;
}
#else
INLINE float4 facet_under(float3 a, float3 b) {
    if (a.y >= 0 && b.y >= 0) {
        return 0;
    }
    float3 from = a.y < 0 ? a : waterline(a, b), to = b.y < 0 ? b : waterline(a, b);
    return weighted((from + to) / 3, 0.5f * cross(from, to).z);
}

INLINE float4 box_under(float3 half_size, Frame at) {
    Axes axes = axes_of(at.rotation);
    float3 x = axes.x * half_size.x, y = axes.y * half_size.y, c = at.position;
    return facet_under(c - x - y, c + x - y) + facet_under(c + x - y, c + x + y) + facet_under(c + x + y, c - x + y) +
           facet_under(c - x + y, c - x - y);
}

INLINE float4 hull_under(const Convex *hull, Frame at) {
    float4 sum = 0;
    for (uint i = 0, count = listed_vertex_count(hull); i < count; i++) {
        sum += facet_under(to_outer(at, listed_vertex(hull, i)), to_outer(at, listed_vertex(hull, (i + 1) % count)));
    }
    return sum;
}
#endif

// Exact, except that a capsule is a row of balls.
INLINE float4 submerged(const Convex *convex, float volume, Frame at, float level) {
    float3 origin = (float3)(at.position.x, level, at.position.z);
    at.position -= origin;
    float4 sum = 0;
    if (convex->kind == SHAPE_ROUND) {
        float3 half_span = axes_of(at.rotation).y * convex->half_size.y;
        for (int i = 0; i < CAPSULE_BALLS; i++) {
            sum += ball_under(at.position + half_span * (2.0f * i / (CAPSULE_BALLS - 1) - 1), convex->radius);
        }
        sum *= volume / CAPSULE_BALLS;
    } else {
        sum = convex->kind == SHAPE_BOX ? box_under(convex->half_size, at) : hull_under(convex, at);
    }
    return sum.w > 0 ? (float4)(origin + sum.xyz / sum.w, sum.w) : 0.0f;
}
