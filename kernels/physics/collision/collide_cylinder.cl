// Manifolds between a cylinder and any piece. The solver takes a point to move in a straight line for a tick, so a
// point of a spinning rim would seem to dive into the ground. Support points do not: spin about the axis moves them
// across the normal. So a cylinder on its side gets no others.
#pragma once

#include "kernels/physics/collision/collide_cylinder_axis.cl"

#if DIMENSIONS == 3

// Cosines between an axis and the normal. Above the first a cylinder meets with its cap, not its side. Above the second
// the cap is flat enough to rest on, so the edges that cross it count.
#define CAP_COSINE 0.5f
#define FLAT_CAP_COSINE 0.97f
#define ALONG_SIDE_COSINE 0.99f
// Widens a cap by this fraction, so that equal caps survive clipping.
#define CAP_SLACK 1e-3f

typedef struct CylinderClip {
    Cylinder b;
    float3 normal;
    float least, furthest; // the separations that a point may have
    float4 points[MAX_CLIP_POINTS];
    uint count;
} CylinderClip;

INLINE void clip_begin(CylinderClip *clip, Cylinder b, float3 normal, float gap, Range range) {
    clip->b = b, clip->normal = normal, clip->least = gap, clip->furthest = range_along(range, normal), clip->count = 0;
}

OUTLINE void clip_end(const CylinderClip *clip, Contact *contact) {
    contact->normal = clip->normal;
    reduce_manifold(contact, clip->points, clip->count);
}

// Of two points in nearly one place, the deeper is kept.
OUTLINE void clip_add(CylinderClip *clip, float3 on_b, float separation) {
    if (separation > clip->furthest) {
        return;
    }
    float4 point = (float4)(on_b, max(separation, clip->least));
    for (uint i = 0; i < clip->count; i++) {
        if (norm(clip->points[i].xyz - on_b) < 0.01f * min(clip->b.radius, clip->b.half_height)) {
            clip->points[i] = SEPARATION(point) < SEPARATION(clip->points[i]) ? point : clip->points[i];
            return;
        }
    }
    if (clip->count == MAX_CLIP_POINTS) {
        Contact kept;
        clip_end(clip, &kept);
        for (clip->count = 0; clip->count < kept.count; clip->count++) {
            clip->points[clip->count] = kept.points[clip->count];
        }
    }
    clip->points[clip->count++] = point;
}

// How far a point is from the plane of a cap, along a direction.
INLINE float distance_to_cap(const Cylinder *c, float3 cap, float3 point, float3 direction) {
    return dot(cap - point, c->axis) / dot(direction, c->axis);
}

// Clips a segment to the cap that it meets along `view`. Returns the fractions that are left, with lo above hi if none.
OUTLINE float2 clip_to_disc(const Cylinder *c, float3 view, Segment segment, float slack) {
    float3 cap = cap_centre(c, -view);
    float3 start = segment.start + view * distance_to_cap(c, cap, segment.start, view) - cap;
    float3 span = segment.span + view * distance_to_cap(c, 0, segment.span, view);
    float squared = dot(span, span), radius = c->radius * (1 + slack);
    float middle = squared > 1e-20f ? -dot(start, span) / squared : 0.5f;
    float3 nearest = start + span * middle;
    float room = radius * radius - dot(nearest, nearest), half_chord = sqrt(max(room, 0.0f) / max(squared, 1e-20f));
    return room < 0 ? (float2)(1, 0) : (float2)(max(middle - half_chord, 0.0f), min(middle + half_chord, 1.0f));
}

// Adds the ends of the part of a segment of a, or of a point, that is under b's cap.
OUTLINE void add_under_cap(CylinderClip *clip, Segment segment, float slack) {
    float2 kept = clip_to_disc(&clip->b, clip->normal, segment, slack);
    for (int end = 0; end < 2 && kept.lo <= kept.hi; end++) {
        float3 on_a = segment.start + segment.span * (end ? kept.hi : kept.lo);
        float separation = distance_to_cap(&clip->b, cap_centre(&clip->b, -clip->normal), on_a, clip->normal);
        clip_add(clip, on_a + clip->normal * separation, separation);
    }
}

// Adds the ends of the part of a segment of a that runs along b's side. a's surface curves by `radius` there.
OUTLINE void add_along_side(CylinderClip *clip, Segment segment, float radius) {
    const Cylinder *b = &clip->b;
    float first = dot(segment.start - b->centre, b->axis), rise = dot(segment.span, b->axis);
    if (fabs(rise) <= ALONG_SIDE_COSINE * norm(segment.span)) {
        return;
    }
    float low = max(min(first, first + rise), -b->half_height), high = min(max(first, first + rise), b->half_height);
    float3 out = radial_towards(-clip->normal, b->axis), sideways = cross(b->axis, out);
    for (int end = 0; end < 2 && low <= high; end++) {
        float height = end ? high : low, radii = b->radius + radius;
        float3 on_b = b->centre + b->axis * height + out * b->radius;
        float3 between = on_b - segment.start - segment.span * ((height - first) / rise);
        float aside = dot(between, sideways);
        if (fabs(aside) < 0.25f * radii) {
            clip_add(clip, on_b, dot(between, clip->normal) + aside * aside / (2 * radii));
        }
    }
}

// The tilt of a cap, as a height, below which it counts as level.
INLINE float level_tolerance(const Cylinder *c) {
    return min(FACE_BIAS, 2e-3f * c->radius);
}

// The direction from the axis to the lowest point of b's cap. On a level cap rounding would choose it, and the points
// of a resting manifold would go round at each rebuild, so there it is fixed in a's frame.
INLINE float3 downhill(const CylinderClip *clip) {
    const Cylinder *b = &clip->b;
    bool is_level = norm(cross(b->axis, clip->normal)) * b->radius < level_tolerance(b);
    return is_level ? any_across(b->axis) : radial_towards(-clip->normal, b->axis);
}

// One of four points round the cap that faces a direction: the first, its opposite, and the two between.
INLINE float3 quarter_point(const Cylinder *c, float3 direction, float3 first, int index) {
    return cap_centre(c, direction) +
           (index < 2 ? first : cross(c->axis, first)) * (index & 1 ? -c->radius : c->radius);
}

OUTLINE void clip_to_polytope(CylinderClip *clip, const Polytope *a, uint face) {
    const Cylinder *b = &clip->b;
    float4 plane = plane_of(a, face);
    float3 normal = clip->normal, first = downhill(clip);
    float facing = dot(plane.xyz, normal), upright = fabs(dot(b->axis, normal));
    bool is_cap = upright > CAP_COSINE, is_inside = facing > 0.1f;
    for (int i = 0; i < (is_cap ? 4 : 1) && facing > 0.1f; i++) {
        Segment part = is_cap ? (Segment){quarter_point(b, -normal, first, i), 0} : side_line(b, -normal);
        float2 kept = clip_to_outline(a, face, normal, part.start, part.span, 0);
        for (int end = 0; end < (is_cap ? 1 : 2) && kept.lo <= kept.hi; end++) {
            float3 on_b = part.start + part.span * (end ? kept.hi : kept.lo);
            clip_add(clip, on_b, height_over(plane, on_b) / facing);
        }
        is_inside &= kept.lo == 0 && kept.hi == 1;
    }
    if (is_inside || (is_cap && upright < FLAT_CAP_COSINE)) {
        return;
    }
    uint2 corners = corners_of(a, face);
    float3 last = corner_of(a, corners.hi - 1);
    for (uint i = corners.lo; i < corners.hi; i++) {
        Segment edge = {last, corner_of(a, i) - last};
        if (is_cap) {
            add_under_cap(clip, edge, 0);
        } else {
            add_along_side(clip, edge, 0);
        }
        last = corner_of(a, i);
    }
}

// Adds the ends of the part of a segment of b, or of a point, that is over a's cap.
OUTLINE void add_over_cap(CylinderClip *clip, const Cylinder *a, Segment segment) {
    float2 kept = clip_to_disc(a, -clip->normal, segment, CAP_SLACK);
    for (int end = 0; end < 2 && kept.lo <= kept.hi; end++) {
        float3 on_b = segment.start + segment.span * (end ? kept.hi : kept.lo);
        clip_add(clip, on_b, distance_to_cap(a, cap_centre(a, clip->normal), on_b, -clip->normal));
    }
}

// Two caps overlap in a lens, or one lies inside the other.
INLINE void clip_caps(CylinderClip *clip, const Cylinder *a) {
    const Cylinder *b = &clip->b;
    float3 normal = clip->normal, first = downhill(clip), cap_a = cap_centre(a, normal), cap_b = cap_centre(b, -normal);
    for (int i = 0; i < 4; i++) {
        add_over_cap(clip, a, (Segment){quarter_point(b, -normal, first, i), 0});
    }
    // If a's cap is the one that is tilted, its highest point leads.
    bool is_level = norm(cross(a->axis, normal)) * a->radius < level_tolerance(a);
    for (int i = 0; i < 4; i++) {
        add_under_cap(clip,
                      (Segment){quarter_point(a, normal, radial_towards(is_level ? first : normal, a->axis), i), 0},
                      CAP_SLACK);
    }
    float3 between = across_axis(cap_b - cap_a, a->axis), towards = normalize_or(between, 0);
    float apart = norm(between);
    if (fabs(dot(a->axis, b->axis)) < FLAT_CAP_COSINE || apart <= fabs(a->radius - b->radius) + CAP_SLACK * b->radius) {
        return;
    }
    float to_chord = min(0.5f * (apart + (a->radius - b->radius) * (a->radius + b->radius) / apart), a->radius);
    float3 half_chord = cross(a->axis, towards) * sqrt(max(a->radius * a->radius - to_chord * to_chord, 0.0f));
    add_under_cap(clip, (Segment){cap_a + towards * to_chord - half_chord, 2.0f * half_chord}, 0);
    add_under_cap(clip, (Segment){cap_a - towards * a->radius, towards * (2 * a->radius)}, 0);
}

INLINE void clip_to_cylinder(CylinderClip *clip, const Convex *convex) {
    Cylinder a = own_cylinder(convex);
    bool is_cap_a = fabs(clip->normal.y) > CAP_COSINE, is_cap_b = fabs(dot(clip->b.axis, clip->normal)) > CAP_COSINE;
    if (is_cap_a && is_cap_b) {
        clip_caps(clip, &a);
    } else if (is_cap_a) {
        add_over_cap(clip, &a, side_line(&clip->b, -clip->normal));
    } else if (is_cap_b) {
        add_under_cap(clip, side_line(&a, clip->normal), 0);
    } else {
        add_along_side(clip, side_line(&a, clip->normal), a.radius);
    }
}

INLINE void clip_to_capsule(CylinderClip *clip, const Convex *capsule) {
    Segment core = core_of(capsule), line = {core.start + clip->normal * capsule->radius, core.span};
    float upright = fabs(dot(clip->b.axis, clip->normal));
    if (upright > FLAT_CAP_COSINE) {
        add_under_cap(clip, line, 0);
    } else if (upright < CAP_COSINE) {
        add_along_side(clip, line, capsule->radius);
    }
}

// Sets the points of a cylinder that are over one face of a, whose normal the contact takes.
OUTLINE void clip_cylinder(const Polytope *a, uint face, const Convex *b, Frame at, Range range, Contact *contact) {
    CylinderClip clip;
    clip_begin(&clip, cylinder_at(b, at), plane_of(a, face).xyz, -HUGE_LENGTH, range);
    clip_to_polytope(&clip, a, face);
    clip_end(&clip, contact);
}

// Moves the first point within a separation to the front, where it survives the reduction. Returns whether there is
// one.
INLINE bool lead_with_deep_point(CylinderClip *clip, float separation) {
    for (uint i = 0; i < clip->count; i++) {
        float4 point = clip->points[i];
        if (SEPARATION(point) <= separation) {
            clip->points[i] = clip->points[0], clip->points[0] = point;
            return true;
        }
    }
    return false;
}

// Moves a point that was found for a slightly different normal onto the support line, unless the cap lies flat.
OUTLINE float3 onto_support_line(const Cylinder *b, float3 normal, float3 point) {
    float3 on_axis = b->centre + b->axis * dot(point - b->centre, b->axis);
    bool is_flat = fabs(dot(b->axis, normal)) > FLAT_CAP_COSINE;
    return is_flat ? point : on_axis + radial_towards(-normal, b->axis) * b->radius;
}

// b is the cylinder.
OUTLINE void collide_cylinder(const Convex *a, const Convex *b, Frame at, Range range, Contact *contact) {
    CylinderQuery query = separate_cylinder(a, cylinder_at(b, at), range);
    if (!contact_begin(contact, query.normal, query.gap, range)) {
        return;
    }
    CylinderClip clip;
    clip_begin(&clip, query.b, query.normal, query.gap, range);
    if (a->kind == SHAPE_CYLINDER) {
        clip_to_cylinder(&clip, a);
    } else if (a->kind != SHAPE_ROUND) {
        Polytope polytope;
        polytope_of(a, &polytope);
        clip_to_polytope(&clip, &polytope, supporting_face(&polytope, query.normal));
    } else if (a->half_size.y > 0) {
        clip_to_capsule(&clip, a);
    }
    float deep_enough = query.gap + 0.5f * level_tolerance(&query.b) + 4 * query.noise;
    if (!lead_with_deep_point(&clip, deep_enough)) {
        clip_add(&clip, onto_support_line(&query.b, query.normal, query.on_b), query.gap);
        lead_with_deep_point(&clip, deep_enough);
    }
    clip_end(&clip, contact);
}

#endif
