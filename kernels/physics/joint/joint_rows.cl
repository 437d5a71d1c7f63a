// The Jacobian rows of each kind of joint at the bodies' current poses: what it locks, and what it leaves free.
#pragma once

#include "kernels/physics/joint/joint_twist.cl"

// One degree of freedom. Its speed is linear . (vb - va) + angular_b . wb - angular_a . wa.
typedef struct JointRow {
    float3 linear, angular_a, angular_b;
    float position;
} JointRow;

typedef struct JointRows {
    JointRow locked[6];
    JointRow free[3];    // springs and motors act on these, whose positions are measured from their targets
    JointRow coordinate; // the length, travel or twist, which the limits bound
    JointRow cone;
    uint locked_count, free_count;
    bool has_limits, has_cone;
    bool is_flexible;                // the spring softens the locked rows
    float speed_ratio, spring_ratio; // the coordinate's and first free row's speeds, over their positions' rates
} JointRows;

// A wheel's free rows.
enum { WHEEL_TRAVEL, WHEEL_SPIN, WHEEL_STEERING };

// A joint's frame on one body, in the world.
typedef struct Anchor {
    float3 arm; // from the body's centre
    float4 rotation;
} Anchor;

INLINE Anchor anchor_of(float4 body_rotation, const global Pose *joint_frame) {
    return (Anchor){rotate_vec(body_rotation, LOAD3(joint_frame->position)),
                    rotation_mul(body_rotation, LOAD4(joint_frame->rotation))};
}

INLINE JointRow linear_row(float3 direction, float3 arm_a, float3 arm_b, float3 gap) {
    return (JointRow){direction, cross(arm_a, direction), cross(arm_b, direction), dot(gap, direction)};
}

INLINE JointRow angular_row(float3 axis, float angle) {
    return (JointRow){0, axis, axis, angle};
}

// While the anchors are still closing, both bodies are pulled at one point, which conserves angular momentum.
INLINE void lock_point(JointRows *rows, Anchor a, Anchor b, float3 gap, bool is_closing) {
    float3 axis = (float3)(1, 0, 0), shift = gap * (is_closing ? 0.5f : 0);
    for (int i = 0; i < DIMENSIONS; i++, axis = axis.zxy) {
        rows->locked[rows->locked_count++] = linear_row(axis, a.arm + shift, b.arm - shift, gap);
    }
}

// The rotation that takes a's frame to b's, as an axis times an angle.
INLINE float3 rotation_between(Anchor a, Anchor b) {
    float4 turned = rotation_mul(b.rotation, inverse_rotation(a.rotation));
    turned *= sign_of(turned.w);
    return normalize_or(turned.xyz, 0) * (2 * atan2(norm(turned.xyz), turned.w));
}

INLINE void lock_rotation(JointRows *rows, Anchor a, Anchor b) {
    float3 error = rotation_between(a, b), axis = (float3)(0, 0, 1);
    for (int i = 0; i < (DIMENSIONS == 3 ? 3 : 1); i++, axis = axis.zxy) {
        rows->locked[rows->locked_count++] = angular_row(axis, dot(error, axis));
    }
}

INLINE JointRow measured_from(JointRow row, float target) {
    row.position -= target;
    return row;
}

// A rigid rod, unless a spring, a motor, a brake or a limit frees its length.
INLINE void distance_rows(JointRows *rows, const global JointSettings *settings, Anchor a, Anchor b, float3 gap) {
    rows->coordinate = linear_row(normalize_or(gap, (float3)(0, 1, 0)), a.arm, b.arm, gap);
    if (settings->spring_hertz > 0 || settings->motor_force + settings->brake > 0 || rows->has_limits) {
        rows->free[rows->free_count++] = measured_from(rows->coordinate, settings->length);
    } else {
        rows->locked[rows->locked_count++] = measured_from(rows->coordinate, settings->length);
    }
}

// Keeps b's anchor on a's axis.
INLINE void line_rows(JointRows *rows, float target, Axes axes, Anchor a, Anchor b, float3 gap, bool is_wheel) {
    rows->coordinate = linear_row(axes.x, a.arm + gap, b.arm, gap);
    rows->free[rows->free_count++] = measured_from(rows->coordinate, target);
    // In 2D a slider's y is in the plane, and a wheel's z.
    for (int i = 0; i < DIMENSIONS - 1; i++) {
        rows->locked[rows->locked_count++] = linear_row(i != is_wheel ? axes.z : axes.y, a.arm + gap, b.arm, gap);
    }
}

// The axle, b's y, stays square to the chassis's axis, a's x. The wheel spins about the first and steers about the
// second.
INLINE void wheel_rows(JointRows *rows, const global JointSettings *settings, Axes axes, Anchor b) {
    float3 axle = axes_of(b.rotation).y;
    rows->free[rows->free_count++] = angular_row(axle, 0);
    if (DIMENSIONS == 3) {
        float steering = atan2(dot(axle, axes.z), dot(axle, axes.y));
        rows->free[rows->free_count++] = angular_row(axes.x, wrapped(steering - settings->steering));
        rows->locked[rows->locked_count++] = angular_row(cross(axle, axes.x), dot(axle, axes.x));
    }
    if (settings->spring_hertz == 0 && !rows->has_limits) {
        rows->locked[rows->locked_count++] = rows->free[WHEEL_TRAVEL];
    }
}

// Replaces a ball joint's free rows with the axes of its target, along which the shortest way there is measured.
INLINE void aim_at_rotation(JointRows *rows, float4 target, Anchor b) {
    Axes axes = axes_of(target);
    float3 error = rotation_between((Anchor){0, target}, b);
    for (int i = 0; i < 3; i++) {
        float3 axis = i == 0 ? axes.x : i == 1 ? axes.y : axes.z;
        rows->free[i] = angular_row(axis, dot(error, axis));
    }
    rows->spring_ratio = 1;
}

// The twist about the axis is free. The swing away from it is free too in a ball joint, and locked in a hinge.
INLINE void swing_twist_rows(JointRows *rows, const global JointSettings *settings, Anchor a, Anchor b,
                             bool frees_swing) {
    Axes axes = axes_of(a.rotation);
    float twist = twist_angle(rotation_mul(inverse_rotation(a.rotation), b.rotation), settings);
    float3 axis_b = axes_of(b.rotation).x, bend = cross(axes.x, axis_b);
    float cosine = dot(axes.x, axis_b), swing = atan2(norm(bend), cosine);
    bend = normalize_or(bend, axes.y);
    // As a ball joint's axes approach opposite, its twist changes without bound. A unit row keeps the impulse finite.
    float3 halfway = frees_swing ? 0.5f * (axes.x + axis_b) : axes.x;
    rows->speed_ratio = rows->spring_ratio = frees_swing ? norm(halfway) : 1;
    rows->coordinate = angular_row(frees_swing ? normalize_or(halfway, 0) : halfway, twist);
    // Without limits in the way, it takes the shorter way round to its target.
    float error = has_twist_limits(settings) ? twist - settings->target : wrapped(twist - settings->target);
    rows->free[rows->free_count++] = angular_row(rows->coordinate.angular_b, error);
    for (int i = 0; i < (DIMENSIONS == 3 ? 2 : 0); i++) {
        float3 across = i ? axes.z : axes.y;
        JointRow row = angular_row(across, swing * dot(bend, across));
        if (frees_swing) {
            rows->free[rows->free_count++] = row;
        } else {
            rows->locked[rows->locked_count++] = row;
        }
    }
    rows->has_cone = frees_swing && settings->cone < M_PI_F;
    rows->cone = angular_row(bend, swing);
    float4 target = LOAD4(settings->target_rotation);
    if (DIMENSIONS == 3 && frees_swing && (settings->is_servo || dot(target.xyz, target.xyz) > 0)) {
        aim_at_rotation(rows, rotation_mul(a.rotation, target), b);
    }
}

// `gap` runs from a's anchor to b's.
INLINE void joint_rows(JointRows *rows, const global Joint *joint, Anchor a, Anchor b, float3 gap) {
    const global JointSettings *settings = &joint->settings;
    rows->locked_count = rows->free_count = 0;
    rows->has_cone = rows->is_flexible = false;
    rows->has_limits = settings->lower > -1e20f || settings->upper < 1e20f;
    rows->speed_ratio = rows->spring_ratio = 1;
    rows->coordinate = angular_row(0, 0);
    switch ((JointKind)joint->kind) {
    case JOINT_DISTANCE:
        distance_rows(rows, settings, a, b, gap);
        break;
    case JOINT_SLIDER:
        line_rows(rows, settings->target, axes_of(a.rotation), a, b, gap, false);
        lock_rotation(rows, a, b);
        break;
    case JOINT_WHEEL:
        line_rows(rows, settings->target, axes_of(a.rotation), a, b, gap, true);
        wheel_rows(rows, settings, axes_of(a.rotation), b);
        break;
    case JOINT_WELD:
        lock_point(rows, a, b, gap, joint->closing_speed > 0);
        lock_rotation(rows, a, b);
        rows->is_flexible = settings->spring_hertz > 0;
        rows->has_limits = false;
        break;
    case JOINT_HINGE:
    case JOINT_BALL:
        lock_point(rows, a, b, gap, joint->closing_speed > 0);
        swing_twist_rows(rows, settings, a, b, joint->kind == JOINT_BALL);
        break;
    case JOINT_NONE:
    case JOINT_KIND_COUNT:
        break;
    }
}
