// The Jacobian rows of each kind of joint at the bodies' current poses: what it locks, and what it leaves free.
#pragma once

#include "kernels/physics/joint/joint_twist.cl"

// One degree of freedom. Its speed is linear . (vb - va) + angular_b . wb - angular_a . wa.
typedef struct JointRow {
    float3 linear, angular_a, angular_b;
    float position;
} JointRow;

typedef struct JointRows {
    JointRow locked[6], free[3], cone; // springs and motors act on the free rows, and limits on the first
    uint locked_count, free_count;
    bool has_cone;
    bool is_flexible;   // the spring softens the locked rows
    float limit_offset; // added to the first free row's position before it is compared with the limits
    float speed_ratio;  // the first free row's speed, over the rate at which its position changes
} JointRows;

// A joint's frame on one body, in the world.
typedef struct Anchor {
    float3 arm; // from the body's centre
    float4 rotation;
} Anchor;

INLINE JointRow linear_row(float3 direction, float3 arm_a, float3 arm_b, float3 gap) {
    return (JointRow){direction, cross(arm_a, direction), cross(arm_b, direction), dot(gap, direction)};
}

INLINE JointRow angular_row(float3 axis, float angle) {
    return (JointRow){0, axis, axis, angle};
}

INLINE void lock_point(JointRows *rows, Anchor a, Anchor b, float3 gap) {
    float3 axis = (float3)(1, 0, 0);
    for (int i = 0; i < DIMENSIONS; i++, axis = axis.zxy) {
        rows->locked[rows->locked_count++] = linear_row(axis, a.arm, b.arm, gap);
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

// A rigid rod, unless a spring, a motor or a limit frees its length.
INLINE void distance_rows(JointRows *rows, const global JointSettings *settings, Anchor a, Anchor b, float3 gap) {
    JointRow row = linear_row(normalize_or(gap, (float3)(0, 1, 0)), a.arm, b.arm, gap);
    row.position -= settings->length;
    rows->limit_offset = settings->length;
    bool is_limited = settings->lower > -1e20f || settings->upper < 1e20f;
    if (settings->spring_hertz > 0 || settings->motor_force > 0 || is_limited) {
        rows->free[rows->free_count++] = row;
    } else {
        rows->locked[rows->locked_count++] = row;
    }
}

INLINE void slider_rows(JointRows *rows, Axes axes, Anchor a, Anchor b, float3 gap) {
    rows->free[rows->free_count++] = linear_row(axes.x, a.arm + gap, b.arm, gap);
    rows->locked[rows->locked_count++] = linear_row(axes.y, a.arm + gap, b.arm, gap);
    if (DIMENSIONS == 3) {
        rows->locked[rows->locked_count++] = linear_row(axes.z, a.arm + gap, b.arm, gap);
    }
    lock_rotation(rows, a, b);
}

// The twist about the axis is free. The swing away from it is free too in a ball joint, and locked in a hinge.
INLINE void swing_twist_rows(JointRows *rows, const global Joint *joint, Anchor a, Anchor b, bool frees_swing) {
    Axes axes = axes_of(a.rotation);
    float twist = twist_angle(rotation_mul(inverse_rotation(a.rotation), b.rotation), &joint->settings);
    float3 axis_b = axes_of(b.rotation).x, bend = cross(axes.x, axis_b);
    float cosine = dot(axes.x, axis_b), swing = atan2(norm(bend), cosine);
    bend = normalize_or(bend, axes.y);
    // As a ball joint's axes approach opposite, its twist changes without bound. A unit row keeps the impulse finite.
    float3 halfway = frees_swing ? 0.5f * (axes.x + axis_b) : axes.x;
    rows->speed_ratio = frees_swing ? norm(halfway) : 1;
    rows->free[rows->free_count++] = angular_row(frees_swing ? normalize_or(halfway, 0) : halfway, twist);
    for (int i = 0; i < (DIMENSIONS == 3 ? 2 : 0); i++) {
        float3 across = i ? axes.z : axes.y;
        JointRow row = angular_row(across, swing * dot(bend, across));
        if (frees_swing) {
            rows->free[rows->free_count++] = row;
        } else {
            rows->locked[rows->locked_count++] = row;
        }
    }
    rows->has_cone = frees_swing && joint->settings.cone < M_PI_F;
    rows->cone = angular_row(bend, swing);
}

// `gap` runs from a's anchor to b's.
INLINE void joint_rows(JointRows *rows, const global Joint *joint, Anchor a, Anchor b, float3 gap) {
    rows->locked_count = rows->free_count = 0;
    rows->has_cone = rows->is_flexible = false;
    rows->speed_ratio = 1, rows->limit_offset = 0;
    switch ((JointKind)joint->kind) {
    case JOINT_DISTANCE:
        distance_rows(rows, &joint->settings, a, b, gap);
        break;
    case JOINT_SLIDER:
        slider_rows(rows, axes_of(a.rotation), a, b, gap);
        break;
    case JOINT_WELD:
        lock_point(rows, a, b, gap);
        lock_rotation(rows, a, b);
        rows->is_flexible = joint->settings.spring_hertz > 0;
        break;
    case JOINT_HINGE:
    case JOINT_BALL:
        lock_point(rows, a, b, gap);
        swing_twist_rows(rows, joint, a, b, joint->kind == JOINT_BALL);
        break;
    case JOINT_NONE:
    case JOINT_KIND_COUNT:
        break;
    }
}
