// Scalar vector, quaternion and frame (rigid transform) maths.
#pragma once

#include "kernels/compute/kernel.cl"
#include "kernels/physics/types.h"

#define LOAD3(array) ((float3)((array)[0], (array)[1], (array)[2]))
#define LOAD4(array) ((float4)((array)[0], (array)[1], (array)[2], (array)[3]))
#define HUGE_LENGTH 1e30f
#define NO_ROTATION ((float4)(0, 0, 0, 1))

typedef struct Frame {
    float3 position;
    float4 rotation;
} Frame;

// For anything with a position and a rotation, in any address space.
#define FRAME_OF(thing) frame(LOAD3((thing).position), LOAD4((thing).rotation))

// The built-in length guards against overflow, at several times the cost.
INLINE float norm(float3 v) {
    return sqrt(dot(v, v));
}

INLINE float3 normalize_or(float3 v, float3 fallback) {
    float squared = dot(v, v);
    return squared > 1e-20f ? v * (1.0f / sqrt(squared)) : fallback;
}

INLINE float min_of(float3 v) {
    return min(v.x, min(v.y, v.z));
}

INLINE float max_of(float3 v) {
    return max(v.x, max(v.y, v.z));
}

// The unit vector along the axis on which `v` is largest.
INLINE float3 largest_axis(float3 v) {
    return v.x >= v.y && v.x >= v.z ? (float3)(1, 0, 0) : v.y >= v.z ? (float3)(0, 1, 0) : (float3)(0, 0, 1);
}

INLINE float sign_of(float value) {
    return value < 0 ? -1.0f : 1.0f;
}

INLINE float4 renormalized(float4 q) {
    return q / sqrt(dot(q, q));
}

INLINE float4 inverse_rotation(float4 q) {
    return (float4)(-q.xyz, q.w);
}

// Rotates by b, then by a.
INLINE float4 rotation_mul(float4 a, float4 b) {
    return (float4)(a.w * b.xyz + b.w * a.xyz + cross(a.xyz, b.xyz), a.w * b.w - dot(a.xyz, b.xyz));
}

INLINE float3 rotate_vec(float4 q, float3 v) {
    float3 twice = 2.0f * cross(q.xyz, v);
    return v + q.w * twice + cross(q.xyz, twice);
}

INLINE float3 inv_rotate_vec(float4 q, float3 v) {
    return rotate_vec(inverse_rotation(q), v);
}

INLINE Frame frame(float3 position, float4 rotation) {
    return (Frame){position, rotation};
}

// Body 0 stands for the world.
INLINE Frame frame_of_body(const global Pose *poses, uint body) {
    return body ? FRAME_OF(poses[body]) : frame(0, NO_ROTATION);
}

INLINE float3 transform_point(Frame f, float3 point) {
    return f.position + rotate_vec(f.rotation, point);
}

INLINE float3 inv_transform_point(Frame f, float3 point) {
    return inv_rotate_vec(f.rotation, point - f.position);
}

// Composes two frames: `child` is given relative to `parent`.
INLINE Frame frame_mul(Frame parent, Frame child) {
    return frame(transform_point(parent, child.position), rotation_mul(parent.rotation, child.rotation));
}

// `other`, relative to `base`.
INLINE Frame frame_inv_mul(Frame base, Frame other) {
    return frame(inv_transform_point(base, other.position),
                 rotation_mul(inverse_rotation(base.rotation), other.rotation));
}

INLINE Frame frame_inverse(Frame f) {
    return frame(-inv_rotate_vec(f.rotation, f.position), inverse_rotation(f.rotation));
}

// Most shapes lie unrotated at their body's centre, and need no transform.
INLINE bool is_centred(const global Shape *shape) {
    return (shape->position[0] == 0) & (shape->position[1] == 0) & (shape->position[2] == 0) &
           (shape->rotation[0] == 0) & (shape->rotation[1] == 0) & (shape->rotation[2] == 0);
}

INLINE Frame shape_frame(Frame body, const global Shape *shape) {
    return is_centred(shape) ? body : frame_mul(body, FRAME_OF(*shape));
}

// A rotation matrix, by columns.
typedef struct Axes {
    float3 x, y, z;
} Axes;

INLINE Axes axes_of(float4 q) {
    float3 twice = 2.0f * q.xyz, squares = twice * q.xyz, mixed = twice * q.yzx, turned = twice * q.w;
    return (Axes){(float3)(1 - squares.y - squares.z, mixed.x + turned.z, mixed.z - turned.y),
                  (float3)(mixed.x - turned.z, 1 - squares.x - squares.z, mixed.y + turned.x),
                  (float3)(mixed.z + turned.y, mixed.y - turned.x, 1 - squares.x - squares.y)};
}

INLINE float3 axes_mul(Axes axes, float3 v) {
    return axes.x * v.x + axes.y * v.y + axes.z * v.z;
}

INLINE float3 axes_inv_mul(Axes axes, float3 v) {
    return (float3)(dot(axes.x, v), dot(axes.y, v), dot(axes.z, v));
}

INLINE Axes axes_absolute(Axes axes) {
    return (Axes){fabs(axes.x), fabs(axes.y), fabs(axes.z)};
}

// Multiplies v by a tensor that is diagonal in the rotated frame: an inertia, or an inverse inertia.
INLINE float3 inertia_mul(float4 rotation, float3 diagonal, float3 v) {
    return rotate_vec(rotation, diagonal * inv_rotate_vec(rotation, v));
}
