// Continuous collision detection (CCD) against static shapes. Speculative contacts stop most tunnelling, but they
// cannot foresee a deflection, and they give way under a heavy load. So each shape has a guard, a sphere well inside
// it, whose path is kept out of static shapes whatever the solver does.
#pragma once

#include "kernels/physics/collision/collision_world.cl"
#include "kernels/physics/collision/pair_filter.cl"
#include "kernels/physics/locks.cl"

#define GUARD_FRACTION 0.5f  // of the shape's core radius
#define GUARD_TOLERANCE 0.2f // of the guard's radius
// A pressed guard is put back this fraction of the tolerance beyond its limit. Any further would make it jitter.
#define GUARD_BACK_OFF 0.1f
// A body slides along this many surfaces in a tick. At the next it stops.
#define MAX_SLIDES 2

// The first static piece in the way of a body's guards.
typedef struct GuardHit {
    float time; // 1 for none
    float3 normal;
    float depth; // by which the end of the path must move along the normal
    uint proxy;
    bool was_touching; // the shape itself began the tick on that piece
    float clearance;   // with no hit, how far the guards can move on before they must be swept again
} GuardHit;

// Conservative advancement. Unlike shape_cast, it lets a guard that overlaps go no deeper at all, or a steady load
// would ratchet it through.
INLINE void sweep_guard(const Obstacle *obstacle, float radius, float3 from, float3 motion, GuardHit *first) {
    Convex guard = round_convex(radius, 0);
    from = inv_transform_point(obstacle->frame, from), motion = inv_rotate_vec(obstacle->frame.rotation, motion);
    if (DIMENSIONS == 3 && obstacle->convex.kind == SHAPE_MESH) {
        // Most triangles near a guard are ruled out by their planes.
        float4 plane = obstacle->convex.rows[TRIANGLE_FRONT_ROW];
        float start = dot(from, plane.xyz) - PLANE_OFFSET(plane),
              end = (start + dot(motion, plane.xyz)) * sign_of(start);
        if (min(fabs(start), end) > 1.25f * radius) {
            first->clearance = min(first->clearance, end - radius);
            return;
        }
    }
    float time = 0, first_gap = 0, tolerance = GUARD_TOLERANCE * radius;
    for (int i = 0;; i++) {
        Contact contact;
        collide(&obstacle->convex, &guard, frame(from + motion * time, NO_ROTATION), (Range){0, 0}, &contact);
        first_gap = i == 0 ? contact.gap : first_gap;
        float closing = -dot(motion, contact.normal), last_gap = contact.gap - closing * (1 - time);
        // A body that was placed with its centre inside is left to its contacts, which push it out.
        if (first_gap <= -0.99f * radius || last_gap >= min(first_gap, -tolerance)) {
            first->clearance = min(first->clearance, last_gap);
            return;
        }
        if (contact.gap <= tolerance || i == MAX_ADVANCES) {
            if (time < first->time || (time == first->time && obstacle->proxy < first->proxy)) {
                *first = (GuardHit){time,
                                    rotate_vec(obstacle->frame.rotation, contact.normal),
                                    min(first_gap, -tolerance) + GUARD_BACK_OFF * tolerance - last_gap,
                                    obstacle->proxy,
                                    first_gap < radius + tolerance,
                                    0};
            }
            return;
        }
        time += contact.gap / closing;
    }
}

INLINE GuardHit sweep_guards(const CollisionWorld *world, PairFilter filter, uint body, Frame before, Frame after) {
    GuardHit first = {.time = 1, .clearance = HUGE_LENGTH};
    for (uint index = world->masses[body].first_shape; index; index = world->shapes[index].next) {
        const global Shape *shape = world->shapes + index;
        if (shape->flags & SHAPE_SENSOR) {
            continue;
        }
        float radius = GUARD_FRACTION * shape->core_radius;
        float3 from = shape_frame(before, shape).position, step = shape_frame(after, shape).position - from;
        // It looks no further than its radius, which keeps it safe from a static shape that is added later, nor much
        // further than its fat AABB lets it move, or a large shape would search all the ground that it rests on.
        float look = min(radius, 5 * MAX_SPECULATIVE_MARGIN + 2 * norm(step));
        first.clearance = min(first.clearance, look);
        BvhQuery walk;
        bvh_begin(&walk, aabb_swept(aabb_grown(aabb(from, from), radius + look), step), false);
        for (uint proxy; (proxy = bvh_next(&walk, world->nodes));) {
            Obstacle obstacle = obstacle_at(world, proxy);
            if (can_touch(filter, shape, obstacle.shape, world->masses)) {
                sweep_guard(&obstacle, radius, from, step, &first);
            }
        }
    }
    return first;
}

INLINE Frame frame_between(Frame before, Frame after, float time) {
    float4 rotation = mix(before.rotation * sign_of(dot(before.rotation, after.rotation)), after.rotation, time);
    return frame(mix(before.position, after.position, time), renormalized(rotation));
}

// The spin of a body that is turned back. It keeps its energy, and the direction of its angular momentum, unless it is
// slender: a little of that momentum about its long axis would be a huge spin, so its spin turns with it.
INLINE float3 spin_after_rewind(float3 spin, float3 inverse, float4 from, float4 to) {
    if (3 * max(inverse.x, max(inverse.y, inverse.z)) > 2 * (inverse.x + inverse.y + inverse.z)) {
        return rotate_vec(to, rotate_vec(inverse_rotation(from), spin));
    }
    float3 momentum = inertia_mul(from, 1 / inverse, spin), after = inertia_mul(to, inverse, momentum);
    float energy = dot(momentum, after);
    return energy > 0 ? after * sqrt(max(dot(momentum, spin), 0.0f) / energy) : after;
}

// Cuts a body's move short at `time`, and then keeps its guards out of static shapes: it stops at a surface that it
// meets, and slides along one that it is pressed on. It keeps its momentum, for the next tick's contacts to resolve.
// Returns how far it can move before this is needed again.
OUTLINE float solve_continuous(const CollisionWorld *world, PairFilter filter, uint body, uint locks,
                               const Frame *start, float time, global Pose *pose, global Motion *motion) {
    Frame before = *start, solved = FRAME_OF(*pose), after = time < 1 ? frame_between(before, solved, time) : solved;
    GuardHit hit;
    for (int pass = 0; (hit = sweep_guards(world, filter, body, before, after)).time < 1; pass++) {
        float3 way_out = unlocked(hit.normal, LINEAR_LOCKS(locks));
        float freedom = dot(way_out, way_out);
        if (pass > MAX_SLIDES) {
            after = before;
            break;
        }
        if (hit.was_touching && pass < MAX_SLIDES && freedom > 0.1f) {
            after.position += way_out * (hit.depth / freedom);
        } else {
            after = frame_between(before, after, hit.time);
        }
    }
    vstore3(after.position, 0, pose->position);
    vstore4(after.rotation, 0, pose->rotation);
    float3 inverse = LOAD3(world->masses[body].inverse_inertia);
    if (inverse.x > 0 && any(after.rotation != solved.rotation)) {
        vstore3(spin_after_rewind(LOAD3(motion->angular_velocity), inverse, solved.rotation, after.rotation), 0,
                motion->angular_velocity);
    }
    return hit.clearance;
}
