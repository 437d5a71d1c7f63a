// Spheres and capsules, against each other and against boxes.
#pragma once

#include "kernels/physics/shape/convex.cl"

// A capsule within about 3 degrees of parallel to a surface gets a point at each end, or it would rock on one.
#define PARALLEL_COSINE 0.9986f

INLINE void collide_rounds(const Convex *a, const Convex *b, Frame at, Range range, Contact *contact) {
    float half_a = a->half_size.y, half_b = b->half_size.y, radii = a->radius + b->radius;
    float3 axis = axes_of(at.rotation).y, centre = at.position;
    float along_b = -dot(centre, axis), sine_squared = 1 - axis.y * axis.y;
    float s = sine_squared > 1e-6f ? (centre.y + axis.y * along_b) / sine_squared : centre.y;
    float t = clamp(along_b + axis.y * clamp(s, -half_a, half_a), -half_b, half_b);
    s = clamp(centre.y + axis.y * t, -half_a, half_a);
    float3 core = centre + axis * t, between = core - (float3)(0, s, 0);
    float3 crossing = normalize_or((float3)(axis.z, 0, -axis.x), (float3)(1, 0, 0));
    float3 normal = normalize_or(between, half_a + half_b > 0 ? crossing : (float3)(0, 1, 0));
    if (!contact_begin(contact, normal, dot(between, normal) - radii, range)) {
        return;
    }
    if (fabs(axis.y) > PARALLEL_COSINE && fabs(normal.y) < 0.06f) {
        float low = max(centre.y - half_b * fabs(axis.y), -half_a),
              high = min(centre.y + half_b * fabs(axis.y), half_a);
        if (high - low > 0.1f * radii) {
            for (int end = 0; end < 2; end++) {
                float y = end ? high : low;
                float3 on_core = centre + axis * ((y - centre.y) / axis.y);
                contact_add(contact, on_core - normal * b->radius, dot(on_core.xz, normal.xz) - radii, range);
            }
            return;
        }
    }
    contact_add(contact, core - normal * b->radius, contact->gap, range);
}

// The fraction at which a segment is closest to a box. The derivative of the squared distance is piecewise linear and
// rising, with a knot at each of the six planes, so sampling those and both ends brackets its zero exactly.
INLINE float nearest_to_box(float3 half_size, float3 start, float3 span) {
    float3 inverse = fabs(span) > 1e-12f ? 1.0f / span : 0.0f;
    float8 t = (float8)((half_size - start) * inverse, (-half_size - start) * inverse, 0, 1);
    t = t < 0 ? 0.0f : t > 1 ? 1.0f : t;
    float8 x = start.x + t * span.x, y = start.y + t * span.y, z = start.z + t * span.z;
    float8 slope = (x - max(min(x, half_size.x), -half_size.x)) * span.x +
                   (y - max(min(y, half_size.y), -half_size.y)) * span.y +
                   (z - max(min(z, half_size.z), -half_size.z)) * span.z;
    float times[8], slopes[8];
    vstore8(t, 0, times);
    vstore8(slope, 0, slopes);
    float first_slope = slopes[6], last_slope = slopes[7];
    float2 below = (float2)(0, first_slope), above = (float2)(1, last_slope); // points on the graph of slope by time
    UNROLL for (int i = 0; i < 6; i++) {
        below = slopes[i] <= 0 && times[i] > below.x ? (float2)(times[i], slopes[i]) : below;
        above = slopes[i] > 0 && times[i] < above.x ? (float2)(times[i], slopes[i]) : above;
    }
    return first_slope >= 0 ? 0 : last_slope <= 0 ? 1 : mix(below.x, above.x, below.y / (below.y - above.y));
}

// SAT for a segment that enters a box: the axis of least penetration, and its separation, which is negative.
INLINE float4 segment_penetration(float3 half_size, float3 centre, float3 half_span) {
    float3 faces = fabs(centre) - half_size - fabs(half_span);
    float4 best = (float4)(largest_axis(faces), max_of(faces));
    float3 edge = (float3)(0, 0, 1);
    for (int i = 0; i < 3; i++, edge = edge.zxy) {
        float3 axis = normalize_or(cross(edge, half_span), 0);
        float distance = fabs(dot(centre, axis)) - dot(half_size, fabs(axis));
        if (dot(axis, axis) > 0 && distance > SEPARATION(best) + 1e-4f) {
            best = (float4)(axis, distance);
        }
    }
    return (float4)(best.xyz * sign_of(dot(centre, best.xyz)), SEPARATION(best));
}

// Clips a capsule's segment to a box's face, and adds the ends that are left. Returns whether it added any.
INLINE bool clip_to_box_face(float3 half_size, float3 face, float3 start, float3 span, float radius, Range range,
                             Contact *contact) {
    int3 crosses = face == 0 && fabs(span) > 1e-9f;
    float3 one = (half_size - start) / (crosses ? span : 1.0f), other = (-half_size - start) / (crosses ? span : 1.0f);
    float enter = max(0.0f, max_of(crosses ? min(one, other) : 0.0f));
    float leave = min(1.0f, min_of(crosses ? max(one, other) : 1.0f));
    if (leave - enter < 1e-3f) {
        return false;
    }
    for (int end = 0; end < 2; end++) {
        float3 on_b = start + span * (end ? leave : enter) - face * radius;
        contact_add(contact, on_b, dot(on_b, face) - dot(half_size, fabs(face)), range);
    }
    return contact->count > 0;
}

INLINE void collide_box_round(const Convex *box, const Convex *b, Frame at, Range range, Contact *contact) {
    bool is_capsule = b->half_size.y > 0;
    float3 half_span = is_capsule ? axes_of(at.rotation).y * b->half_size.y : 0.0f;
    float3 start = at.position - half_span, span = 2.0f * half_span;
    float3 core = is_capsule ? start + span * nearest_to_box(box->half_size, start, span) : start;
    float3 outside = core - max(min(core, box->half_size), -box->half_size);
    float distance = norm(outside);
    float4 axis = distance > 1e-5f ? (float4)(outside / distance, distance)
                                   : segment_penetration(box->half_size, at.position, half_span);
    if (!contact_begin(contact, axis.xyz, SEPARATION(axis) - b->radius, range)) {
        return;
    }
    float3 face = largest_axis(fabs(axis.xyz));
    face *= sign_of(dot(face, axis.xyz));
    bool lies_on_face = is_capsule && dot(face, axis.xyz) > PARALLEL_COSINE;
    if (!lies_on_face || !clip_to_box_face(box->half_size, face, start, span, b->radius, range, contact)) {
        contact_add(contact, core - axis.xyz * b->radius, contact->gap, range);
    }
}
