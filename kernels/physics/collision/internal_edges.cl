// Corrects contacts with the internal edges of meshes and the internal faces of static boxes. Pieces are collided one
// by one, so a body that has sunk a little, or is swept along, hits the next piece's edge although neighbours hide it.
// Only manifolds are corrected: queries need true distances.
#pragma once

#include "kernels/physics/collision/collide.cl"

// A normal may tilt this far, in radians, towards an internal feature.
#define TILT_TOLERANCE 1e-4f

// A contact's two pieces, where a is static or kinematic.
typedef struct StaticPair {
    const Convex *a, *b;
    Frame at;      // where b was when the contact was found
    uint internal; // if a is a box; see Shape
    float margin;
} StaticPair;

INLINE float3 box_face_normal(uint face) {
    return ((uint3)(face / 2) == (uint3)(0, 1, 2) ? (float3)1 : (float3)0) * (face & 1 ? 1.0f : -1.0f);
}

#if DIMENSIONS == 2
INLINE Side side_of_face(const Convex *convex, uint face) {
    return convex->kind == SHAPE_BOX ? box_side(convex->half_size.xy, box_face_normal(face).xy) : side_at(convex, face);
}
#endif

// The gap along the normal of a box's face.
INLINE float gap_over(const StaticPair *pair, uint face) {
    float3 normal = box_face_normal(face);
    return min_projection(pair->b, pair->at, normal) - dot(fabs(normal), pair->a->half_size);
}

// The faces of a box that are internal wherever b could touch them.
INLINE uint internal_faces_near(const StaticPair *pair) {
    uint internal = pair->internal & ALL_FACES;
    for (uint other = 0; other < 2 * DIMENSIONS && pair->internal > ALL_FACES; other++) {
        uint rims = 0;
        for (uint face = 0; face < 2 * DIMENSIONS; face++) {
            rims |= face / 2 != other / 2 && pair->internal & INTERNAL_RIM(face, other) ? INTERNAL_FACE(face) : 0;
        }
        internal |= rims && gap_over(pair, other) > -pair->margin ? rims : 0;
    }
    return internal;
}

// This and fix_mesh_normal return whether the normal tilts towards an internal feature. If so they rotate it as little
// as will stop that, and find the exposed face that b lies on, or NO_INDEX.
INLINE bool fix_box_normal(const StaticPair *pair, float3 *normal, uint *face) {
    uint internal = internal_faces_near(pair);
    bool tilts = false;
    float3 exposed = *normal;
    for (uint i = 0; i < 2 * DIMENSIONS; i++) {
        float tilt = internal & INTERNAL_FACE(i) ? max(dot(*normal, box_face_normal(i)), 0.0f) : 0;
        tilts |= tilt > TILT_TOLERANCE, exposed -= box_face_normal(i) * tilt;
    }
    float widest = -HUGE_LENGTH;
    *face = NO_INDEX;
    for (uint i = 0; tilts && i < 2 * DIMENSIONS; i++) {
        float gap = internal & INTERNAL_FACE(i) ? -HUGE_LENGTH : gap_over(pair, i);
        *face = gap > widest ? i : *face, widest = max(widest, gap);
    }
    *normal =
        dot(exposed, exposed) > 0.01f || *face == NO_INDEX ? normalize_or(exposed, *normal) : box_face_normal(*face);
    return tilts;
}

// The direction of the neighbouring triangle or segment from an edge, if the contact is on that edge; else 0.
INLINE float3 neighbour_direction(const Convex *piece, uint edge, float3 normal, float3 *outward) {
    const global float4 *rows = piece->rows;
#if DIMENSIONS == 2
    (void)normal;
    *outward = normalize_or((float3)(SIDE_START(rows[edge]) - SIDE_START(rows[1 - edge]), 0), 0);
    return (float3)(edge ? rows[SEGMENT_NEIGHBOURS_ROW].hi : rows[SEGMENT_NEIGHBOURS_ROW].lo, 0);
#else
    float3 from = rows[edge].xyz, to = rows[(edge + 1) % 3].xyz, front = rows[TRIANGLE_FRONT_ROW].xyz;
    float3 to_third = rows[(edge + 2) % 3].xyz - (dot(to - from, normal) > 0 ? to : from);
    *outward = normalize_or(cross(to - from, front), 0);
    // Unless the third vertex is clearly lower, the contact is on another edge.
    bool is_touched = dot(to_third, normal) < -TILT_TOLERANCE * dot(*outward, normal) * norm(to_third) * 10;
    float fold = EDGE_FOLD(rows[edge]);
    is_touched &= dot(*outward, normal) > TILT_TOLERANCE;
    return is_touched && fold != NO_FOLD ? *outward * cos(fold) + front * sin(fold) : 0;
#endif
}

INLINE bool fix_mesh_normal(const StaticPair *pair, float3 *normal, uint *face) {
    const Convex *piece = pair->a;
    float3 up = DIMENSIONS == 3 ? piece->rows[TRIANGLE_FRONT_ROW].xyz : (float3)(SIDE_NORMAL(*piece->rows), 0);
    float3 given = *normal;
    float side = fabs(dot(given, up)) > 0.5f ? dot(given, up) : dot(pair->at.position - listed_vertex(piece, 0), up);
    *face = side < 0, up *= sign_of(side);
    bool tilts = false;
    for (uint edge = 0; edge < DIMENSIONS; edge++) {
        float3 outward, neighbour = neighbour_direction(piece, edge, given, &outward);
        if (min(dot(given, outward), dot(given, neighbour)) > TILT_TOLERANCE) {
            // At a convex edge, valid normals reach as far as the neighbour's face normal.
            bool is_convex = dot(neighbour, up) < -TILT_TOLERANCE && !tilts;
            *normal = is_convex ? normalize_or(given - neighbour * dot(given, neighbour), up) : up;
            tilts = true;
        }
    }
    return tilts;
}

// Rebuilds the contact with one face of a as the reference face. Returns whether b's centre is over that face.
INLINE bool collide_with_face(const StaticPair *pair, uint face, Range range, Contact *contact) {
    const Convex *a = pair->a, *b = pair->b;
    contact->count = 0;
#if DIMENSIONS == 2
    Side side = side_of_face(a, face);
    contact->normal = (float3)(side.normal, 0);
    add_facing_sides(a, b, pair->at, false, range, contact);
    float2 centre = pair->at.position.xy, along = side.to - side.from;
    return dot(centre - side.from, along) >= 0 && dot(centre - side.to, along) <= 0;
#else
    Polytope of_a, of_b;
    polytope_of(a, &of_a);
    contact->normal = plane_of(&of_a, face).xyz;
    if (b->kind == SHAPE_ROUND) {
        clip_core(&of_a, face, b, pair->at, range, contact);
    } else if (is_cylinder(b)) {
        clip_cylinder(&of_a, face, b, pair->at, range, contact);
    } else {
        polytope_of(b, &of_b);
        clip_faces(&of_a, face, &of_b, pair->at, range, contact);
    }
    return is_over_face(&of_a, face, contact->normal, pair->at.position, CLIP_TOLERANCE);
#endif
}

// Where a contact's point goes on a round b when its normal is turned.
INLINE float3 point_for_normal(const StaticPair *pair, float3 point, float3 from, float3 to) {
#if DIMENSIONS == 3
    if (is_cylinder(pair->b)) {
        Cylinder cylinder = cylinder_at(pair->b, pair->at);
        return onto_support_line(&cylinder, to, point);
    }
#endif
    return point + (from - to) * pair->b->radius;
}

OUTLINE void correct_internal_edge(const StaticPair *pair, Range range, float tolerance, Contact *contact) {
    const Convex *a = pair->a, *b = pair->b;
    float3 normal = contact->normal;
    uint face;
    if (!(a->kind == SHAPE_MESH ? fix_mesh_normal(pair, &normal, &face) : fix_box_normal(pair, &normal, &face))) {
        return;
    }
    if (face != NO_INDEX) {
        Contact on_face;
        bool is_centred = collide_with_face(pair, face, range, &on_face);
        // Points far below the face mean that b is beside the piece, unless its centre is buried in it.
        bool is_buried =
            is_centred && contact->gap < 0 && (a->kind == SHAPE_MESH || dot(pair->at.position, on_face.normal) > 0);
        if (on_face.count > 0 && (is_buried || min_separation(&on_face) > min(contact->gap, 0.0f) - pair->margin)) {
            on_face.gap = contact->gap, *contact = on_face;
            return;
        }
    }
    // This is a neighbour's contact. But exactly on the edge each might leave it to the other, so there both keep it.
    float gap = min_projection(b, pair->at, normal) - convex_support(a, normal);
    contact->count = face != NO_INDEX && fabs(gap - contact->gap) <= 2 * tolerance ? contact->count : 0;
    for (uint i = 0; i < contact->count; i++) {
        contact->points[i].xyz = point_for_normal(pair, contact->points[i].xyz, contact->normal, normal);
    }
    contact->normal = normal;
}
