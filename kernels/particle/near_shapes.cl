// Finds which of a lane group's particles come near any shape, in one walk of the BVH. Most are in the open, and are
// spared a walk of their own.
#pragma once

#include "kernels/compute/lane_math.cl"
#include "kernels/particle/bounce.cl"

#if LANES > 1
INLINE float least_lane(Real value) {
    float4 four = value.lo < value.hi ? value.lo : value.hi;
    float2 two = four.lo < four.hi ? four.lo : four.hi;
    return two.x < two.y ? two.x : two.y;
}
#endif

// Returns a bit for each lane that is alive, and whose step may touch a proxy.
INLINE uint lanes_near_shapes(const global BvhNode *nodes, Vec from, Vec to, Mask is_alive) {
    uint lanes = lane_bits(is_alive);
#if LANES > 1
    // Twice the margin, so that this never decides a result.
    Real margin = 2.0f * TOUCH_MARGIN(lane_max(fabs(from.x), lane_max(fabs(from.y), fabs(from.z))));
    const Real starts[] = {from.x, from.y, from.z}, ends[] = {to.x, to.y, to.z};
    Real low[3], high[3];
    float least[3], most[3];
    UNROLL for (int axis = 0; axis < 3; axis++) {
        low[axis] = is_alive ? lane_min(starts[axis], ends[axis]) - margin : (Real)HUGE_LENGTH;
        high[axis] = is_alive ? lane_max(starts[axis], ends[axis]) + margin : (Real)-HUGE_LENGTH;
        least[axis] = least_lane(low[axis]), most[axis] = -least_lane(-high[axis]);
    }
    Aabb all = aabb(LOAD3(least), LOAD3(most));
    uint stack[BVH_STACK], top = 2, near = 0;
    stack[0] = TREE_MOVING, stack[1] = TREE_STATIC;
    while (top > 0 && near != lanes) {
        const global BvhNode *node = nodes + stack[--top];
        for (uint hits = children_overlapping(node, all); hits; hits &= hits - 1) {
            uint child = lowest_bit(hits);
            Mask overlaps = -1;
            UNROLL for (int axis = 0; axis < DIMENSIONS; axis++) {
                overlaps &= (low[axis] <= node->high[axis][child]) & (high[axis] >= node->low[axis][child]);
            }
            uint found = lane_bits(overlaps) & ~near;
            if (node->children[child] & BVH_LEAF) {
                near |= found;
            } else if (found) {
                stack[top++] = node->children[child];
            }
        }
    }
    return near;
#else
    (void)nodes, (void)from, (void)to;
    return lanes;
#endif
}
