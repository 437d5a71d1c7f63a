// A lane group's joints during a tick: copied from the table of joints when it begins, and back when it ends.
#pragma once

#include "kernels/physics/joint/joint_frames.cl"
#include "kernels/physics/solver/attitude.cl"

#define FRAME_WORDS (sizeof(JointFrames) / sizeof(Real))

// What a plain joint does not read comes last.
typedef struct JointConstraint {
    Cell used; // the features that any lane has; 0 if none of them is in the level being solved
    Cell features, slot_a, slot_b;
    // As the tick began. In 3D, those of an awake body are in its own frame, as its rotation is in a SlotAttitude.
    Cell frames[FRAME_WORDS];
    // What this substep has done to the bodies: the impulse on b, and the changes of spin.
    Cell applied[DIMENSIONS], spin_change_a[SPIN_AXES], spin_change_b[SPIN_AXES];
    Cell impulses[JOINT_ROWS];
    Cell joint, closing_speed;
    Cell settings[SETTING_WORDS];
} JointConstraint;

typedef char JointConstraintSizeMatchesHost[sizeof(JointConstraint) == JOINT_CONSTRAINT_WORDS(DIMENSIONS) * sizeof(Cell)
                                                ? 1
                                                : -1];

typedef union FrameWords {
    JointFrames frames;
    Real words[FRAME_WORDS];
} FrameWords;

// A colour's joints follow its contacts in the list of constraints. In the overflow they come first.
INLINE Span joint_span(const Solver *solver, uint colour) {
    Colour span = colour_span(solver, colour);
    return is_overflow(solver, colour) ? (Span){span.first, solver->tick->overflow_joint_count}
                                       : (Span){span.first + span.count, span.joint_count};
}

// A colour's lane groups in the joints' own table, which has no room for contacts.
INLINE Span joint_groups(const Solver *solver, uint colour) {
    uint first = 0;
    for (uint earlier = 0; earlier < colour; earlier++) {
        first += divide_up(solver->colours[earlier].joint_count, BLOCK_WIDTH(LANES)) * CELLS;
    }
    uint room = sub_sat(joint_room(solver->tick->joint_count, LANES) / LANES, first);
    return (Span){solver->first_joint_group + first, min(divide_up(joint_span(solver, colour).count, LANES), room)};
}

INLINE global JointConstraint *joint_constraint_at(const Solver *solver, uint index) {
    return (global JointConstraint *)((global Real *)(solver->joint_constraints + index / CELLS) + index % CELLS);
}

INLINE uint used_in(const global JointConstraint *c) {
    return *(const global uint *)c->used;
}

// The feature that an accumulated impulse belongs to.
INLINE uint feature_of_impulse(uint i) {
    return i < LOWER_LIMIT_ROW ? LOCKED_BIT(i)
           : i < SPRING_ROWS   ? HAS_LIMITS
           : i < MOTOR_ROWS    ? HAS_SPRING
           : i < CONE_ROW      ? HAS_MOTOR
                               : HAS_CONE;
}

INLINE void mark_jointed(const Solver *solver, Index slot) {
    Indices slots = {slot};
    for (uint bits = lane_bits(slot != 0); bits; bits &= bits - 1) {
        solver->attitudes[slots.lane[lowest_bit(bits)]].is_jointed = 1;
    }
}

INLINE Index leaf_feature(Fields node, uint feature) {
    Index colours = INDEX_FIELD(node, BodyNode, colours), overflows = INDEX_FIELD(node, BodyNode, overflow_count);
    return IS_LEAF(colours, overflows) ? (Index)feature : (Index)0;
}

INLINE Quat stored_rotation(Fields pose, Index body, Index slot) {
    Quat rotation = rotation_or_none(ROTATION_IN(pose), body == 0);
    return DIMENSIONS == 3 ? quat_pick(slot != 0, quat(vec(0, 0, 0), 1), rotation) : rotation;
}

CPU_OUTLINE void prepare_joints(const Solver *solver, global JointConstraint *c, Span span, uint group) {
    Index place = group * LANES + LANE_NUMBERS;
    Index pair = gather_index(solver->constraint_pairs + span.first, place < span.count ? place : (Index)0);
    Index index = place < span.count ? GATHER_FIELD(solver->pairs, joint, pair) : (Index)0;
    Index owner = solver->tick->levels.raised ? GATHER_FIELD(solver->pairs, body_b, pair) : (Index)0;
    if (solver->tick->levels.raised) {
        index = lanes_in_level(solver, owner) ? index : (Index)0;
    }
    if (!any_lane(index != 0)) {
        *c->used = 0;
        return;
    }
    Fields ids = gather(solver->joints, JOINT_ROW(index, kind));
    Index a = INDEX_FIELD(ids, Joint, body_a), b = INDEX_FIELD(ids, Joint, body_b);
    Fields node_a = gather(solver->graph, a), node_b = gather(solver->graph, b);
    Index slot_a = INDEX_FIELD(node_a, BodyNode, slot), slot_b = INDEX_FIELD(node_b, BodyNode, slot);
    JointLanes joint;
    joint.features =
        INDEX_FIELD(ids, Joint, features) | (FIELD(ids, Joint, closing_speed) > 0 ? (Index)IS_CLOSING : (Index)0);
    joint.features |= index != 0 ? leaf_feature(node_a, A_IS_LEAF) | leaf_feature(node_b, B_IS_LEAF) : (Index)0;
    if (solver->level) {
        joint.features |= (lanes_recovering(solver, owner) & (index != 0)) ? (Index)IS_RECOVERING : (Index)0;
    }
    if (solver->tick->has_locks) {
        Index locks_a = locks_in_slot(solver, slot_a), locks_b = locks_in_slot(solver, slot_b);
        joint.features |= (locks_a | locks_b) != 0 ? (Index)HAS_LOCKS : (Index)0;
        joint.features |= ((locks_a != locks_b) & (slot_a != 0) & (slot_b != 0)) ? (Index)MAY_JAM : (Index)0;
    }
    joint.used = union_of_lanes(joint.features);
    *c->used = as_real((Index)joint.used), *c->features = as_real(joint.features);
    *c->slot_a = as_real(slot_a), *c->slot_b = as_real(slot_b);
    *c->joint = as_real(index), *c->closing_speed = FIELD(ids, Joint, closing_speed);

    Fields pose_a = gather(solver->poses, a), pose_b = gather(solver->poses, b);
    FrameWords start = {gather_frames(solver->joints, index, stored_rotation(pose_a, a, slot_a),
                                      stored_rotation(pose_b, b, slot_b),
                                      linear_sub(POSITION_IN(pose_b), POSITION_IN(pose_a)))};
    STORE_CELLS(c->frames, start.words)
    UNROLL for (uint row = 0; row < JOINT_ROWS; row += 8) {
        Fields impulses = gather(solver->joints, JOINT_ROW(index, impulses) + row / 8);
        UNROLL for (uint i = 0; i < 8; i++) {
            Real impulse = impulses.words[i] * (1 / substeps_per_stored_impulse(solver));
            *c->impulses[row + i] = has(&joint, feature_of_impulse(row + i)) ? impulse : (Real)0;
        }
    }
    if (joint.used & READS_SETTINGS) {
        gather_settings(&joint, solver->joints, index);
        STORE_CELLS(c->settings, joint.settings)
    }
    if (DIMENSIONS == 3) {
        mark_jointed(solver, slot_a);
        mark_jointed(solver, slot_b);
    }
}

// Between ticks a joint's impulses are for a substep of level 0. `force` and `torque` are on b.
INLINE void store_joints(const Solver *solver, const global JointConstraint *c, Vec force, Vec torque) {
    Index index = as_index(*c->joint);
    UNROLL for (uint row = 0; row < JOINT_ROWS; row += 8) {
        Fields impulses;
        UNROLL for (uint i = 0; i < 8; i++) {
            impulses.words[i] = *c->impulses[row + i] * substeps_per_stored_impulse(solver);
        }
        scatter(solver->joints, JOINT_ROW(index, impulses) + row / 8, JOINT_ROW(0, impulses) + row / 8, impulses);
    }
    scatter(solver->joints, JOINT_ROW(index, force), JOINT_ROW(0, force),
            (Fields){{force.x, force.y, force.z, torque.x, torque.y, torque.z}});
    Indices joints = {index};
    Reals speeds = {*c->closing_speed};
    for (uint bits = lane_bits((as_index(*c->features) & IS_CLOSING) != 0); bits; bits &= bits - 1) {
        solver->joints[joints.lane[lowest_bit(bits)]].closing_speed = speeds.lane[lowest_bit(bits)];
    }
}
