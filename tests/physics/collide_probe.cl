// Runs `collide` and `cast` on a list of pairs.
#include "kernels/physics/collision/manifold_lanes.cl"
#include "tests/physics/collide_probe.h"

KERNEL run_probes(uint count, global Probe *probes, const global float4 *geometry) {
    FOR_EACH (index, count) {
        global Probe *probe = probes + index;
        Convex a = convex_of(&probe->a, geometry, 0), b = convex_of(&probe->b, geometry, 0);
        Contact contact;
        Frame at = FRAME_OF(probe->b);
        float3 away = LOAD3(probe->earlier), turn = LOAD3(probe->earlier_turn);
        contact.axis = 0;
        if (dot(away, away) + dot(turn, turn) > 0) {
            float4 rotation = renormalized(rotation_mul((float4)(turn / 2, 1), at.rotation));
            collide(&a, &b, frame(at.position + away, rotation), (Range){0, PROBE_MARGIN}, &contact);
        }
        collide_again(&a, &b, at, (Range){0, PROBE_MARGIN}, contact.axis, &contact);
        vstore3(contact.normal, 0, probe->normal);
        probe->gap = contact.gap, probe->count = contact.count;
        for (uint i = 0; i < contact.count; i++) {
            vstore4(contact.points[i], 0, probe->points[i]);
        }
        probe->time = shape_cast(&a, &b, FRAME_OF(probe->b), LOAD3(probe->motion), 0, PROBE_TOLERANCE, &contact);
        vstore3(contact.normal, 0, probe->cast_normal);
    }
}

#if LANES > 1
INLINE LaneConvex lane_convex_of(const global Shape *shapes, Index shape) {
    Fields size = gather_shape_words(shapes, shape, WORD_OF(Shape, half_size));
    return (LaneConvex){LINEAR_FIELD(size, Shape, half_size), as_real(GATHER_FIELD(shapes, radius, shape)),
                        INDEX_FIELD(size, Shape, kind), GATHER_FIELD(shapes, first_row, shape)};
}

INLINE float3 point_in_lane(Linear points, uint lane) {
    Vec v = VEC_OF_LINEAR(points);
    Reals x = {v.x}, y = {v.y}, z = {v.z};
    return (float3)(x.lane[lane], y.lane[lane], z.lane[lane]);
}

// `shapes` has each probe's a and b in turn.
KERNEL run_probes_in_lanes(uint count, global Probe *probes, const global Shape *shapes,
                           const global float4 *geometry) {
    FOR_EACH (group, divide_up(count, LANES)) {
        Index index = min(group * LANES + LANE_NUMBERS, (Index)(count - 1));
        LaneConvex a = lane_convex_of(shapes, 2 * index), b = lane_convex_of(shapes, 2 * index + 1);
        Fields at = gather_shape_words(shapes, 2 * index + 1, 0);
        LaneRange range = {.margin = PROBE_MARGIN};
        LaneSat sat;
        begin_lane_sat(&sat, &a, &b, QUAT_FIELD(at, Shape, rotation), geometry);
        LaneAxis axis = widest_lane_axis(&sat, LINEAR_FIELD(at, Shape, position), range);
        LaneContact contact = lane_contact_on(&sat, LINEAR_FIELD(at, Shape, position), range, &axis);
        Reals gaps = {axis.gap};
        Indices counts = {contact.count};
        for (uint lane = 0; lane < min((uint)LANES, count - group * LANES); lane++) {
            global Probe *probe = probes + group * LANES + lane;
            vstore3(point_in_lane(axis.normal, lane), 0, probe->normal);
            probe->gap = gaps.lane[lane], probe->count = counts.lane[lane];
            for (uint i = 0; i < SOLVED_POINTS; i++) {
                Reals separations = {contact.separations[i]};
                vstore4((float4)(point_in_lane(contact.points[i], lane), separations.lane[lane]), 0, probe->points[i]);
            }
        }
    }
}
#endif
