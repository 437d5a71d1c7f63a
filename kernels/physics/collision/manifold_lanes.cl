// Builds manifolds as manifold.cl does, for a pair in each SIMD lane. It takes the pairs that heaps are made of: two
// dynamic bodies, whose contacts need no corrections, with shapes for which collides_in_lanes is true.
#pragma once

#include "kernels/physics/collision/collide_box_lanes.cl"
#include "kernels/physics/collision/collide_polygon_lanes.cl"
#include "kernels/physics/collision/manifold.cl"

#if LANES > 1

typedef struct LaneCollider {
    LaneFrame body, shape;
    LaneConvex convex;
    Real friction, restitution, margin;
    Linear travel; // as in SpinSweep, with the body's velocity
    Real spread;
} LaneCollider;

// The eight words of a Shape that hold a field. Shapes are not aligned as rows are.
INLINE Fields gather_shape_words(const global Shape *shapes, Index shape, uint word) {
    Indices indices = {shape};
    Fields fields;
#define ROW(number) vload4(half_row, (const global float *)(shapes + indices.lane[number]) + word / 8 * 8)
    UNROLL for (int half_row = 0; half_row < 2; half_row++) {
        transpose_quads(EVERY_FOURTH(ROW, 0), EVERY_FOURTH(ROW, 1), EVERY_FOURTH(ROW, 2), EVERY_FOURTH(ROW, 3),
                        fields.words + 4 * half_row);
    }
#undef ROW
    return fields;
}

OUTLINE void gather_collider(LaneCollider *side, const CollisionWorld *world, const Index *proxy, const Index *body,
                             float duration) {
    Index shape = GATHER_FIELD(world->proxies, shape, *proxy);
    Fields pose = gather(world->poses, *body), placed = gather_shape_words(world->shapes, shape, 0);
    side->body = (LaneFrame){POSITION_IN(pose), ROTATION_IN(pose)};
    side->shape = (LaneFrame){LINEAR_FIELD(placed, Shape, position), QUAT_FIELD(placed, Shape, rotation)};
    side->margin = lane_min(0.1f * FIELD(pose, Pose, reach), MAX_SPECULATIVE_MARGIN);
    Fields size = gather_shape_words(world->shapes, shape, WORD_OF(Shape, half_size)),
           surface = gather_shape_words(world->shapes, shape, WORD_OF(Shape, friction));
    side->convex = (LaneConvex){LINEAR_FIELD(size, Shape, half_size), FIELD(placed, Shape, radius),
                                INDEX_FIELD(size, Shape, kind), INDEX_FIELD(surface, Shape, first_row)};
    side->friction = FIELD(surface, Shape, friction), side->restitution = FIELD(surface, Shape, restitution);

    // See spin_sweep.
    Fields motion = gather(world->motions, *body);
    Angular spin = ANGULAR_FIELD(motion, Motion, angular_velocity);
    Real angle = angular_length(spin) * duration, sweep_radius = FIELD(size, Shape, sweep_radius);
    Real whole = lane_min(angle, 1.0f) * sweep_radius, offset = linear_dot(side->shape.position, side->shape.position);
    side->travel = linear_scale(LINEAR_FIELD(motion, Motion, velocity), duration), side->spread = whole;
    if (any_lane(offset > 0)) {
        offset = sqrt(offset);
        Real own_radius = lane_min(vec_length(VEC_FIELD(size, Shape, half_size)), sweep_radius + offset);
        Real part = angle * own_radius + 0.5f * angle * angle * offset;
        Mask is_far = (offset > 0) & (part < 0.5f * whole);
        Linear tangent = spin_cross(spin, rotated(side->body.rotation, side->shape.position));
        side->travel = linear_pick(is_far, linear_add(side->travel, tangent, duration), side->travel);
        side->spread = is_far ? part : whole;
    }
}

// A contact in a's frame, where b will meet a.
typedef struct LaneSweep {
    LaneContact contact;
    Linear normal, shift;
    Real first_gap;
} LaneSweep;

// As collide_swept does, but only the last step needs points. A lane that has stopped finds the same axis again.
INLINE void collide_swept_in_lanes(const LaneSat *sat, Linear position, LaneRange range, Real tolerance,
                                   LaneSweep *swept) {
    Linear shift = {{0}};
    LaneAxis axis;
    for (int sweep = 0;; sweep++) {
        axis = widest_lane_axis(sat, linear_add(position, shift, 1.0f), range);
        swept->first_gap = sweep == 0 ? axis.gap : swept->first_gap;
        Real closing = -linear_dot(range.motion, axis.normal);
        Mask advances = (axis.gap > tolerance) & (axis.gap < closing);
        if (sweep == MAX_SWEEPS || !any_lane(advances)) {
            break;
        }
        Linear step = linear_scale(range.motion, advances ? axis.gap / closing : (Real)0);
        shift = linear_add(shift, step, 1.0f), range.motion = linear_sub(range.motion, step);
    }
    swept->contact = lane_contact_on(sat, linear_add(position, shift, 1.0f), range, &axis);
    swept->contact.count = linear_dot(shift, axis.normal) > 0 ? (Index)0 : swept->contact.count;
    swept->normal = axis.normal, swept->shift = shift;
}

// As transfer_impulses does.
INLINE void transfer_impulses_in_lanes(Manifolds *built, Index count, const Manifolds *old, Index old_count) {
    built->impulses = old->impulses;
    UNROLL for (uint i = 0; i < SOLVED_POINTS; i++) {
        built->impulses.points[i] = 0;
    }
    UNROLL for (uint from = 0; from < SOLVED_POINTS; from++) {
        Index nearest = 0;
        Real least = HUGE_LENGTH, impulse = old_count > from ? old->impulses.points[from] : (Real)0;
        UNROLL for (uint i = 0; i < SOLVED_POINTS; i++) {
            Linear away = linear_sub(built->points[i], old->points[from]);
            Real squared = linear_dot(away, away);
            nearest = ((count > i) & (squared < least)) ? (Index)i : nearest, least = lane_min(squared, least);
        }
        UNROLL for (uint i = 0; i < SOLVED_POINTS; i++) {
            built->impulses.points[i] += nearest == i ? impulse : (Real)0;
        }
    }
}

// Rebuilds the manifolds and cached poses of the pairs in these slots, but for slot 0. Returns their point counts.
INLINE Index build_manifolds_in_lanes(const CollisionWorld *world, float duration, Index slot, const Fields *pair,
                                      global Pose *built_at, global StoredManifold *manifolds) {
    LaneCollider sides[2];
    for (int i = 0; i < 2; i++) {
        Index proxy = as_index(FIELD_AT(*pair, Pair, proxy_a, i)), body = as_index(FIELD_AT(*pair, Pair, body_a, i));
        gather_collider(sides + i, world, &proxy, &body, duration);
    }
    const LaneCollider *a = sides, *b = sides + 1;
    LaneFrame body_b = lane_frame_inv_mul(a->body, b->body),
              at = lane_frame_inv_mul(a->shape, lane_frame_mul(body_b, b->shape));
    Real margin = a->margin + b->margin, drift = DRIFT_FRACTION * margin;
    Quat into_a = quat_inverse(combined(a->body.rotation, a->shape.rotation));
    LaneRange range = {rotated(into_a, linear_sub(b->travel, a->travel)), margin + a->spread + b->spread};
    LaneSat sat;
    LaneSweep swept;
    begin_lane_sat(&sat, &a->convex, &b->convex, at.rotation, world->geometry);
    collide_swept_in_lanes(&sat, at.position, range, 0.05f * margin, &swept);

    Index count = slot != 0 ? swept.contact.count : (Index)0;
    Real apart = lane_max(swept.first_gap - margin + drift, lane_min(swept.first_gap, drift)); // see reach_when_apart
    Real reach = count == 0 ? apart : linear_dot(swept.shift, swept.shift) > 0 ? (Real)0 : drift;
    Vec position = VEC_OF_LINEAR(body_b.position);
    scatter(built_at, slot, 0,
            (Fields){{PUT_VEC(Pose, position, position), PUT(Pose, reach, reach),
                      PUT_VEC(Pose, rotation, body_b.rotation.v), body_b.rotation.w}});
    if (!any_lane(count != 0)) {
        return count;
    }
    Manifolds built = {.normal = rotated(a->shape.rotation, swept.normal),
                       .shift = rotated(a->shape.rotation, swept.shift),
                       .friction = sqrt(a->friction * b->friction),
                       .restitution = lane_max(a->restitution, b->restitution)};
    Linear origin = linear_sub(linear_sub(a->shape.position, body_b.position), built.shift);
    UNROLL for (uint i = 0; i < SOLVED_POINTS; i++) {
        Linear point = linear_add(rotated(a->shape.rotation, swept.contact.points[i]), origin, 1.0f);
        built.points[i] = linear_pick(count > i, point, (Linear){{0}});
        built.separations[i] =
            count > i ? swept.contact.separations[i] - linear_dot(built.shift, built.normal) : (Real)0;
    }
    Index old_count = count != 0 ? INDEX_FIELD(*pair, Pair, point_count) : (Index)0;
    Manifolds old = gather_manifolds(manifolds, old_count != 0 ? slot : (Index)0, SOLVED_POINTS);
    transfer_impulses_in_lanes(&built, count, &old, old_count);
    scatter_manifolds(manifolds, count != 0 ? slot : (Index)0, &built);
    return count;
}

#endif
