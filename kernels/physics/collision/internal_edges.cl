// Mends contacts at the seams of static scenery. Each piece is collided alone, so a body that has sunk a little, or is
// swept along, meets the edge of the next piece, which its neighbours really hide. Only manifolds want this: queries
// need true distances.
#pragma once

#include "kernels/physics/collision/collide.cl"

// A normal may lean this far, in radians, towards what is hidden.
#define LEAN_TOLERANCE 1e-4f

typedef struct Seam {
    const Convex *a, *b;
    Frame at;     // where b was when the contact was found
    uint covered; // of a box
    float margin;
} Seam;

INLINE float3 box_face_normal(uint face) {
    return ((uint3)(face / 2) == (uint3)(0, 1, 2) ? (float3)1 : (float3)0) * (face & 1 ? 1.0f : -1.0f);
}

// The gap along the normal of a box's face.
INLINE float gap_over(const Seam *seam, uint face) {
    float3 normal = box_face_normal(face);
    return convex_lowest(seam->b, seam->at, normal) - dot(fabs(normal), seam->a->half_size);
}

// The faces of a box that are covered wherever b could touch them.
INLINE uint hidden_faces(const Seam *seam) {
    uint hidden = seam->covered & 63;
    for (uint other = 0; other < 2 * DIMENSIONS && seam->covered > 63; other++) {
        uint rims = 0;
        for (uint face = 0; face < 2 * DIMENSIONS; face++) {
            rims |= face / 2 != other / 2 && seam->covered & COVERED_RIM(face, other) ? COVERED_FACE(face) : 0;
        }
        hidden |= rims && gap_over(seam, other) > -seam->margin ? rims : 0;
    }
    return hidden;
}

// These two return whether the normal leans towards something hidden. If so they turn it as little as will stop that,
// and find the open face that b lies on, or NO_INDEX.
INLINE bool leans_on_box(const Seam *seam, float3 *normal, uint *face) {
    uint hidden = hidden_faces(seam);
    bool leans = false;
    float3 open = *normal;
    for (uint i = 0; i < 2 * DIMENSIONS; i++) {
        float lean = hidden & COVERED_FACE(i) ? max(dot(*normal, box_face_normal(i)), 0.0f) : 0;
        leans |= lean > LEAN_TOLERANCE, open -= box_face_normal(i) * lean;
    }
    float widest = -HUGE_LENGTH;
    *face = NO_INDEX;
    for (uint i = 0; leans && i < 2 * DIMENSIONS; i++) {
        float gap = hidden & COVERED_FACE(i) ? -HUGE_LENGTH : gap_over(seam, i);
        *face = gap > widest ? i : *face, widest = max(widest, gap);
    }
    *normal = dot(open, open) > 0.01f || *face == NO_INDEX ? direction_or(open, *normal) : box_face_normal(*face);
    return leans;
}

// Where the surface goes on from a border of a piece, if the contact is on that border; else 0.
INLINE float3 onward_from(const Convex *piece, uint border, float3 normal, float3 *outward) {
    const global float4 *rows = piece->rows;
#if DIMENSIONS == 2
    (void)normal;
    *outward = direction_or((float3)(rows[border].xy - rows[1 - border].xy, 0), 0);
    return (float3)(border ? rows[2].zw : rows[2].xy, 0);
#else
    float3 from = rows[border].xyz, to = rows[(border + 1) % 3].xyz;
    float3 to_third = rows[(border + 2) % 3].xyz - (dot(to - from, normal) > 0 ? to : from);
    *outward = direction_or(cross(to - from, rows[3].xyz), 0);
    // Unless the third vertex is clearly lower, the contact is on another edge.
    bool is_touched = dot(to_third, normal) < -LEAN_TOLERANCE * dot(*outward, normal) * norm(to_third) * 10;
    float fold = rows[border].w;
    return is_touched && fold != NO_FOLD ? *outward * cos(fold) + rows[3].xyz * sin(fold) : 0;
#endif
}

INLINE bool leans_on_mesh(const Seam *seam, float3 *normal, uint *face) {
    const Convex *piece = seam->a;
    float3 up = DIMENSIONS == 3 ? piece->rows[3].xyz : (float3)(piece->rows[0].zw, 0), given = *normal;
    float side = fabs(dot(given, up)) > 0.5f ? dot(given, up) : dot(seam->at.position - listed_vertex(piece, 0), up);
    *face = side < 0, up *= sign_of(side);
    bool leans = false;
    for (uint border = 0; border < DIMENSIONS; border++) {
        float3 outward, onward = onward_from(piece, border, given, &outward);
        if (min(dot(given, outward), dot(given, onward)) > LEAN_TOLERANCE) {
            // Over a ridge, normals may turn as far as the neighbour's own.
            bool is_ridge = dot(onward, up) < -LEAN_TOLERANCE && !leans;
            *normal = is_ridge ? direction_or(given - onward * dot(given, onward), up) : up;
            leans = true;
        }
    }
    return leans;
}

// Sets the contact to the points of b that lie over one face of a. Returns whether b's centre does.
INLINE bool rest_on_face(const Seam *seam, uint face, Range range, Contact *contact) {
    const Convex *a = seam->a, *b = seam->b;
    contact->count = 0;
#if DIMENSIONS == 2
    Side side = a->kind == SHAPE_BOX ? box_side(a->half_size.xy, box_face_normal(face).xy) : side_at(a, face);
    contact->normal = (float3)(side.normal, 0);
    add_facing_sides(a, b, seam->at, false, range, contact);
    float2 centre = seam->at.position.xy, along = side.to - side.from;
    return dot(centre - side.from, along) >= 0 && dot(centre - side.to, along) <= 0;
#else
    Polytope of_a, of_b;
    polytope_of(a, &of_a);
    contact->normal = plane_of(&of_a, face).xyz;
    if (b->kind == SHAPE_ROUND) {
        clip_core(&of_a, face, b, seam->at, range, contact);
    } else {
        polytope_of(b, &of_b);
        clip_faces(&of_a, face, &of_b, seam->at, range, contact);
    }
    return is_over_face(&of_a, face, contact->normal, seam->at.position, CLIP_SLACK);
#endif
}

OUTLINE void mend_contact(const Seam *seam, Range range, float tolerance, Contact *contact) {
    const Convex *a = seam->a, *b = seam->b;
    float3 normal = contact->normal;
    uint face;
    if (!(a->kind == SHAPE_MESH ? leans_on_mesh(seam, &normal, &face) : leans_on_box(seam, &normal, &face))) {
        return;
    }
    if (face != NO_INDEX) {
        Contact on_face;
        bool is_centred = rest_on_face(seam, face, range, &on_face);
        // Points far below the face belong to a body that is beside the piece, unless it is right in it.
        bool is_buried =
            is_centred && contact->gap < 0 && (a->kind == SHAPE_MESH || dot(seam->at.position, on_face.normal) > 0);
        if (on_face.count > 0 && (is_buried || deepest_point(&on_face) > min(contact->gap, 0.0f) - seam->margin)) {
            on_face.gap = contact->gap, *contact = on_face;
            return;
        }
    }
    // A neighbour has this contact. But right on the seam each might leave it to the other, so there both keep it.
    float gap = convex_lowest(b, seam->at, normal) - convex_support(a, normal);
    contact->count = face != NO_INDEX && fabs(gap - contact->gap) <= 2 * tolerance ? contact->count : 0;
    for (uint i = 0; i < contact->count; i++) {
        contact->points[i].xyz += (contact->normal - normal) * b->radius;
    }
    contact->normal = normal;
}
