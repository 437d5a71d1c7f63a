// The Jacobian rows of joints at their bodies' current poses. A row that a lane's joint lacks holds finite nonsense.
#pragma once

#include "kernels/physics/joint/joint_frames.cl"

// One degree of freedom. Its speed is linear . (vb - va) + angular_b . wb - angular_a . wa.
typedef struct JointRow {
    Linear linear;
    Angular angular_a, angular_b;
    Real position;
} JointRow;

typedef struct JointRows {
    JointRow locked[LOCKED_COUNT];
    JointRow free[FREE_COUNT]; // their positions are measured from their targets
    JointRow coordinate;       // the length, travel or twist, which the limits bound
    JointRow cone;
    Real speed_ratio, spring_ratio; // the coordinate's and first free row's speeds, over their positions' rates
} JointRows;

INLINE JointRow angular_row(Angular axis, Real angle) {
    return (JointRow){{{0}}, axis, axis, angle};
}

INLINE JointRow row_pick(Mask mask, JointRow yes, JointRow no) {
    return (JointRow){linear_pick(mask, yes.linear, no.linear), angular_pick(mask, yes.angular_a, no.angular_a),
                      angular_pick(mask, yes.angular_b, no.angular_b), mask ? yes.position : no.position};
}

INLINE Real speed_along(JointRow row, Twist a, Twist b) {
    return linear_dot(row.linear, linear_sub(b.linear, a.linear)) + angular_dot(row.angular_b, b.angular) -
           angular_dot(row.angular_a, a.angular);
}

// An axis of a's frame.
INLINE Linear frame_axis(const JointFrames *frames, int i) {
#if DIMENSIONS == 3
    return linear_of(quat_axis(frames->a, i));
#else
    return i ? (Linear){{-frames->axis.axis[1], frames->axis.axis[0]}} : frames->axis;
#endif
}

// The gap between the anchors: along the world's axes, along a's if b slides, or along itself for a distance.
INLINE void linear_rows(JointRows *rows, const JointLanes *joint, const JointFrames *frames) {
    Linear gap = gap_of(frames), arm_a = frames->arm_a, arm_b = frames->arm_b;
    if (joint->used & (SLIDES | IS_CLOSING)) {
        // While the anchors are still closing, both bodies are pulled at one point, which conserves angular momentum.
        Real back = (has(joint, IS_CLOSING) & !has(joint, SLIDES | SPANS_GAP)) ? (Real)0.5f : (Real)0;
        arm_a = linear_add(arm_a, gap, has(joint, SLIDES) ? (Real)1 : back), arm_b = linear_add(arm_b, gap, -back);
    }
    FOR_AXES (i) {
        Linear direction = linear_of(vec(i == 0, i == 1, i == 2));
        if (joint->used & SLIDES) {
            direction = linear_pick(has(joint, SLIDES), frame_axis(frames, i), direction);
        }
        if (i == 0 && joint->used & SPANS_GAP) {
            Real length = linear_length(gap);
            Linear along = linear_pick(length > 1e-10f, linear_scale(gap, 1 / length), linear_of(vec(0, 1, 0)));
            direction = linear_pick(has(joint, SPANS_GAP), along, direction);
        }
        rows->locked[i] =
            (JointRow){direction, moment(arm_a, direction), moment(arm_b, direction), linear_dot(gap, direction)};
    }
    rows->coordinate = rows->locked[0];
    if (joint->used & READS_SETTINGS) {
        Real target = has(joint, SLIDES) ? SETTING(joint, target) : (Real)0;
        rows->locked[0].position -= has(joint, SPANS_GAP) ? SETTING(joint, length) : target;
    }
    rows->free[0] = rows->locked[0];
}

// The twist is within half a turn of the middle of the limits, so that it wraps as far from them as possible. Without
// limits in the way, it takes the shorter way round to its target.
INLINE void twist_rows(JointRows *rows, const JointLanes *joint, Angular axis, Real angle) {
    Mask is_limited = has(joint, HAS_LIMITS);
    Real middle = is_limited ? 0.5f * (SETTING(joint, lower) + SETTING(joint, upper)) : (Real)0;
    Real twist = middle + lanes_wrapped(angle - middle), error = twist - SETTING(joint, target);
    rows->coordinate = row_pick(has(joint, TWISTS), angular_row(axis, twist), rows->coordinate);
    rows->free[0] =
        row_pick(has(joint, TWISTS), angular_row(axis, is_limited ? error : lanes_wrapped(error)), rows->free[0]);
}

#if DIMENSIONS == 3
// The axle, b's y, stays square to the chassis's axis, a's x. The wheel spins about the first and steers about the
// second.
INLINE void wheel_rows(JointRows *rows, const JointLanes *joint, const JointFrames *frames, Quat relative) {
    Mask is_wheel = has(joint, IS_WHEEL);
    Vec axis = quat_axis(frames->a, 0), axle = quat_axis(frames->b, 1), in_a = quat_axis(relative, 1);
    Real steering = lanes_wrapped(lane_atan2(in_a.z, in_a.y) - SETTING(joint, steering));
    rows->free[WHEEL_SPIN] = row_pick(is_wheel, angular_row(angular_of(axle), 0), rows->free[WHEEL_SPIN]);
    rows->free[WHEEL_STEERING] =
        row_pick(is_wheel, angular_row(angular_of(axis), steering), rows->free[WHEEL_STEERING]);
    rows->locked[3] = row_pick(is_wheel, angular_row(angular_of(vec_cross(axle, axis)), in_a.x), rows->locked[3]);
}

// Replaces a ball joint's free rows with the axes of its target, along which the shortest way there is measured.
INLINE void target_rotation_rows(JointRows *rows, const JointLanes *joint, const JointFrames *frames) {
    const Real *q = &SETTING(joint, target_rotation);
    Quat target = quat_mul(frames->a, quat(vec(q[0], q[1], q[2]), q[3]));
    Angular error = angular_of(rotation_vector(quat_mul(quat_inverse(target), frames->b)));
    Mask aims = has(joint, HAS_TARGET_ROTATION);
    FOR_AXES (i) {
        rows->free[i] = row_pick(aims, angular_row(angular_of(quat_axis(target, i)), error.axis[i]), rows->free[i]);
    }
    rows->spring_ratio = aims ? (Real)1 : rows->spring_ratio;
}

// The twist about the axis, and the swing away from it, which a hinge locks and a ball joint leaves free.
INLINE void angular_rows(JointRows *rows, const JointLanes *joint, const JointFrames *frames) {
    Quat relative = quat_mul(quat_inverse(frames->a), frames->b);
    Vec error = vec(0, 0, 0);
    if (joint->used & TWISTS) {
        Vec along = quat_axis(relative, 0);
        Real sine = sqrt(along.y * along.y + along.z * along.z), swing = lane_atan2(sine, along.x);
        Vec bend = vec_pick(sine > 1e-10f, vec_scale(vec(0, -along.z, along.y), 1 / sine), vec(0, 1, 0));
        error = vec_pick(has(joint, TWISTS), vec_scale(bend, swing), error);
        rows->cone = angular_row(angular_of(quat_rotate(frames->a, bend)), swing);
    }
    if (joint->used & HOLDS_ROTATION) {
        error = vec_pick(has(joint, HOLDS_ROTATION), rotation_vector(relative), error);
    }
    FOR_AXES (i) {
        rows->locked[3 + i] = angular_row(angular_of(quat_axis(frames->a, i)), angular_of(error).axis[i]);
    }
    rows->free[1] = rows->locked[4], rows->free[2] = rows->locked[5];
    if (joint->used & TWISTS && joint->used & (HAS_LIMITS | FREE_BITS)) {
        // As a ball joint's axes approach opposite, its twist changes without bound. A unit row keeps the impulse
        // finite.
        Vec axis = quat_axis(frames->a, 0), halfway = vec_scale(vec_add(axis, quat_axis(frames->b, 0)), 0.5f);
        Real length = vec_length(halfway);
        rows->speed_ratio = rows->spring_ratio = has(joint, SWINGS) ? length : (Real)1;
        axis = vec_pick(has(joint, SWINGS), vec_scale(halfway, length > 1e-10f ? 1 / length : (Real)0), axis);
        twist_rows(rows, joint, angular_of(axis), 2 * lane_atan2(relative.v.x, relative.w));
    }
    if (joint->used & HAS_TARGET_ROTATION) {
        target_rotation_rows(rows, joint, frames);
    }
    if (joint->used & IS_WHEEL) {
        wheel_rows(rows, joint, frames, relative);
    }
}
#else
INLINE void angular_rows(JointRows *rows, const JointLanes *joint, const JointFrames *frames) {
    rows->locked[2] = angular_row((Angular){{1}}, lanes_wrapped(frames->angle));
    rows->free[WHEEL_SPIN] = angular_row((Angular){{frames->sense}}, 0);
    if (joint->used & TWISTS && joint->used & (HAS_LIMITS | FREE_BITS)) {
        twist_rows(rows, joint, (Angular){{frames->sense}}, frames->sense * frames->angle);
    }
}
#endif

// Only the rows that `joint->used` names are filled.
INLINE void joint_rows(JointRows *rows, const JointLanes *joint, const JointFrames *frames) {
    rows->speed_ratio = rows->spring_ratio = 1;
    linear_rows(rows, joint, frames);
    if (joint->used & (ANGULAR_BITS | FREE_BITS | HAS_LIMITS | HAS_CONE)) {
        angular_rows(rows, joint, frames);
    }
}

// Over a turn, a point moves along an arc. This is how far that takes it from the tangent.
INLINE Linear off_tangent(Angular turn, Linear arm) {
    Linear along = spin_cross(turn, arm);
    Real squared = lane_min(angular_dot(turn, turn), 4.0f);
    return linear_add(linear_scale(spin_cross(turn, along), 0.5f - squared * (1.0f / 24)), along,
                      squared * (-1.0f / 6));
}

// A body's motion over a substep.
typedef struct SubstepMotion {
    Linear step;
    Angular turn;
    Angular wobble; // what gyroscopic motion adds to the turn
} SubstepMotion;

// How far each locked row would drift in a substep although its speed is 0, because the bodies turn. Solving for it
// ahead of time keeps a turning joint closed, as RATTLE does; a gap would brake it.
INLINE void locked_drifts(Real *drifts, const JointRows *rows, const JointLanes *joint, const JointFrames *frames,
                          SubstepMotion a, SubstepMotion b) {
    Linear drift = linear_sub(off_tangent(b.turn, frames->arm_b), off_tangent(a.turn, frames->arm_a));
    if (joint->used & (SLIDES | SPANS_GAP)) {
        Linear gap = gap_of(frames), along = rows->locked[0].linear;
        Linear step = linear_add(linear_sub(spin_cross(b.turn, frames->arm_b), spin_cross(a.turn, frames->arm_a)),
                                 linear_sub(b.step, a.step), 1.0f);
        // A slider's axis turns with a, and a distance is the hypotenuse of a sideways step.
        Linear turning = spin_cross(a.turn, linear_sub(linear_scale(spin_cross(a.turn, gap), 0.5f), step));
        Real forward = linear_dot(step, along), sideways = linear_dot(step, step) - forward * forward;
        Real longer = sideways / lane_max(2 * linear_dot(gap, along), lane_max(linear_length(step), 1e-10f));
        drift = linear_pick(has(joint, SLIDES), linear_add(drift, turning, 1.0f),
                            linear_add(drift, along, has(joint, SPANS_GAP) ? longer : (Real)0));
    }
    FOR_AXES (i) {
        drifts[i] = linear_dot(drift, rows->locked[i].linear);
    }
#if DIMENSIONS == 3
    Vec turn_a = VEC_OF_ANGULAR(a.turn), turn_b = VEC_OF_ANGULAR(b.turn), relative = vec_sub(turn_b, turn_a);
    Angular bend = angular_of(vec_scale(vec_cross(turn_b, turn_a), 0.5f));
    UNROLL for (int i = 0; i < LOCKED_COUNT; i++) {
        if (joint->used & LOCKED_BIT(i)) {
            drifts[i] = i < DIMENSIONS ? drifts[i] : angular_dot(bend, rows->locked[i].angular_b);
            drifts[i] +=
                angular_dot(b.wobble, rows->locked[i].angular_b) - angular_dot(a.wobble, rows->locked[i].angular_a);
        }
    }
    if (joint->used & IS_WHEEL) {
        // Spinning and steering at once would tilt the axle.
        Real tilt = 0.5f * vec_dot(relative, quat_axis(frames->b, 1)) * vec_dot(relative, quat_axis(frames->a, 0));
        drifts[3] += has(joint, IS_WHEEL) ? tilt : (Real)0;
    }
#else
    drifts[2] = 0;
#endif
}
