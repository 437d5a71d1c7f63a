// Removes ghost collisions at the seams between flush static or kinematic shapes, however far a load has sunk the body.
// No tolerance on that depth could tell a seam from a low step, so the neighbouring shape is looked up instead.
#pragma once

#include "kernels/physics/collision/collision_world.cl"
#include "kernels/physics/collision/ghost_edges.cl"

// A face that points up this much is a floor, and never the side of a seam.
#define FLOOR_RISE 0.8f
// How far beyond its edge a piece is tested for a neighbour, in tolerances. Narrower cracks count as closed.
#define SEAM_REACH 3.0f

// A contact with a static piece, whose frame in the world is `frame`.
typedef struct Seam {
    const StaticPair *pair;
    Frame frame;
    uint proxy;
    const global Shape *shape_a, *shape_b;
    float tolerance;
} Seam;

INLINE bool is_within(const Convex *piece, float3 point, float distance) {
    Convex probe = round_convex(distance, 0);
    Contact contact;
    collide(piece, &probe, frame(point, NO_ROTATION), (Range){0, 0}, &contact);
    return contact.gap <= 0;
}

// The face that has this normal, or NO_INDEX.
INLINE uint face_with_normal(const Convex *piece, float3 normal) {
    for (uint face = 0, count = face_count_of(piece); face < count; face++) {
        if (norm(face_plane(piece, face).xyz - normal) <= TILT_TOLERANCE) {
            return face;
        }
    }
    return NO_INDEX;
}

// In radians: the most that a mesh folds at an edge where it counts as smooth.
#define SMOOTH_FOLD 0.3f

// And where it counts as rough ground, not as the rim of a block that may be flush with another of the same mesh.
#define ROUGH_FOLD 1.4f

// Whether a piece is a triangle amid a surface that folds less than this, where its folds tell which edges are hidden.
INLINE bool is_amid_surface(const Convex *piece, float fold) {
    const global float4 *rows = piece->rows;
    return DIMENSIONS == 3 && piece->kind == SHAPE_MESH &&
           max_of(fabs((float3)(EDGE_FOLD(rows[0]), EDGE_FOLD(rows[1]), EDGE_FOLD(rows[2])))) < fold;
}

// Most contacts are on a floor, or on a face that b's centre is in front of. They need no search for a neighbour.
INLINE bool is_plainly_exposed(const Seam *seam, float3 normal, float3 up) {
    const StaticPair *pair = seam->pair;
    if (dot(normal, up) > FLOOR_RISE && is_amid_surface(pair->a, SMOOTH_FOLD)) {
        return true;
    }
    uint face = face_with_normal(pair->a, normal);
    if (face == NO_INDEX) {
        return false;
    }
    float height = dot(pair->at.position, normal) - PLANE_OFFSET(face_plane(pair->a, face));
    return dot(normal, up) > FLOOR_RISE ||
           is_within(pair->a, pair->at.position - normal * height, 0.1f * seam->tolerance);
}

INLINE float3 point_on_a(const Contact *contact, uint i) {
    return contact->points[i].xyz - contact->normal * SEPARATION(contact->points[i]);
}

// Whether a plane of the neighbour hides the contact: all of a is under it, b's centre is over it, and the neighbour's
// surface lies in it just outside the place where they touch. The plane and `placed` are in a's frame.
INLINE bool hides_contact(const Seam *seam, const Convex *neighbour, Frame placed, float4 plane, const Contact *contact,
                          float3 middle) {
    float3 normal = plane.xyz, outward = contact->normal - normal * dot(contact->normal, normal);
    float height = PLANE_OFFSET(plane);
    if (norm(outward) <= TILT_TOLERANCE || dot(seam->pair->at.position, normal) <= height ||
        convex_support(seam->pair->a, normal) > height + seam->tolerance) {
        return false;
    }
    outward /= norm(outward);
    // On a wall, it tests a little in from the manifold's ends, which may lie on the rim of a shape that is only beside
    // b.
    float3 along = cross(normal, outward);
    float inset = dot(contact->normal, normal) > FLOOR_RISE ? 0 : 0.1f;
    bool is_covered = false;
    for (uint i = 0; i < contact->count && !is_covered; i++) {
        float3 point = point_on_a(contact, i);
        point += along * (inset * dot(middle - point, along));
        point += normal * (height - dot(point, normal)) + outward * (SEAM_REACH * seam->tolerance);
        is_covered = is_within(neighbour, inv_transform_point(placed, point), seam->tolerance);
    }
    return is_covered;
}

// One of a piece's planes, in a's frame. A round piece has just the one that faces b.
INLINE float4 neighbour_plane(const Seam *seam, const Convex *piece, Frame placed, uint face) {
    float4 plane;
    if (face_count_of(piece) > 0) {
        plane = face_plane(piece, face);
    } else {
        Contact contact;
        collide(piece, seam->pair->b, frame_inv_mul(placed, seam->pair->at), (Range){0, 0}, &contact);
        plane = (float4)(contact.normal, convex_support(piece, contact.normal));
    }
    float3 normal = rotate_vec(placed.rotation, plane.xyz);
    return (float4)(normal, PLANE_OFFSET(plane) + dot(placed.position, normal));
}

// Makes the contact one with a plane. If that is a face of a, it gets the face's whole manifold: the single point of
// two crossing edges would let a loaded body rock.
INLINE void lay_flat(const StaticPair *pair, float4 plane, Range range, Contact *contact) {
    uint face = face_with_normal(pair->a, plane.xyz);
    Contact on_face = {.gap = contact->gap};
    if (face != NO_INDEX) {
        collide_with_face(pair, face, range, &on_face);
    }
    if (on_face.count > 0) {
        *contact = on_face;
        return;
    }
    for (uint i = 0; i < contact->count; i++) {
        float3 point = point_for_normal(pair, contact->points[i].xyz, contact->normal, plane.xyz);
        // A tilted cylinder's lowest point may be far from here, and hang over a ledge.
        bool is_far = is_cylinder(pair->b) && dot(contact->points[i].xyz - point, plane.xyz) > pair->margin;
        point = is_far ? contact->points[i].xyz : point;
        contact->points[i] = (float4)(point, dot(point, plane.xyz) - PLANE_OFFSET(plane));
    }
    contact->normal = plane.xyz;
}

// bvh_next, but it leaves out the proxies of one mesh, mostly by whole subtrees. `mesh` is its shape, or NO_INDEX.
INLINE uint next_beside_mesh(BvhQuery *walk, const CollisionWorld *world, uint mesh) {
    while (walk->top > 0) {
        uint entry = walk->stack[--walk->top];
        if (!(entry & BVH_LEAF)) {
            const global BvhNode *node = world->nodes + entry;
            uint others = mesh == NO_INDEX ? ~0U : eight_bits(vload8(0, node->meshes) != mesh);
            for (uint hits = children_overlapping(node, walk->bounds) & others; hits; hits &= hits - 1) {
                walk->stack[walk->top++] = node->children[lowest_bit(hits)];
            }
        } else if (world->proxies[entry & ~BVH_LEAF].shape != mesh) {
            return entry & ~BVH_LEAF;
        }
    }
    return 0;
}

// Drops a contact, which must have points, if a neighbour hides it. One that is nearly level with the neighbour's
// surface is laid flat on it instead: over a crack, each of two pieces would leave a ball to the other.
OUTLINE void remove_seam_collision(const CollisionWorld *world, const Seam *seam, Range range, float3 up,
                                   Contact *contact) {
    if (is_plainly_exposed(seam, contact->normal, up)) {
        return;
    }
    float3 middle = 0, centre = transform_point(seam->frame, seam->pair->at.position);
    // The surface that hides a contact lies towards b's centre, but beside a. Otherwise each small piece under a large
    // body would look at all the others.
    const global Proxy *own = world->proxies + seam->proxy;
    centre = max(min(centre, LOAD3(own->high)), LOAD3(own->low));
    Aabb around = aabb(centre, centre);
    for (uint i = 0; i < contact->count; i++) {
        float3 point = point_on_a(contact, i), in_world = transform_point(seam->frame, point);
        middle += point / contact->count, around = aabb(min(around.low, in_world), max(around.high, in_world));
    }
    BvhQuery walk;
    bvh_begin(&walk, aabb_grown(around, SEAM_REACH * seam->tolerance), true);
    // The least level plane wins: the side of a seam is level with the side that it meets, but the floor hides both.
    float4 best = 0;
    float least_level = HUGE_LENGTH;
    bool is_on_ground = dot(contact->normal, up) > FLOOR_RISE && is_amid_surface(seam->pair->a, ROUGH_FOLD);
    uint ground = is_on_ground ? own->shape : NO_INDEX;
    for (uint proxy, best_proxy = 0; (proxy = next_beside_mesh(&walk, world, ground));) {
        const global Shape *shape = world->shapes + world->proxies[proxy].shape;
        if (proxy == seam->proxy || world->masses[shape->body].inverse_mass > 0 ||
            shape->flags & (SHAPE_SENSOR | SHAPE_KINEMATIC_PROXY) || !layers_collide(shape, seam->shape_b)) {
            continue;
        }
        Obstacle neighbour = obstacle_at(world, proxy);
        Frame placed = frame_inv_mul(seam->frame, neighbour.frame);
        for (uint face = 0, count = max(face_count_of(&neighbour.convex), 1U); face < count; face++) {
            float4 plane = neighbour_plane(seam, &neighbour.convex, placed, face);
            float level = dot(plane.xyz, contact->normal);
            if ((level < least_level || (level == least_level && proxy < best_proxy)) &&
                hides_contact(seam, &neighbour.convex, placed, plane, contact, middle)) {
                best = plane, least_level = level, best_proxy = proxy;
            }
        }
    }
    if (least_level == HUGE_LENGTH) {
        return;
    }
    if (least_level > FLOOR_RISE) {
        lay_flat(seam->pair, best, range, contact);
    } else {
        // If their cores overlap, b is not catching an edge: it was placed inside a, and must be pushed out.
        float cores = seam->shape_a->core_radius + seam->shape_b->core_radius;
        contact->count =
            seam->shape_a->kind != SHAPE_MESH && norm(seam->pair->at.position) < cores ? contact->count : 0;
    }
}
