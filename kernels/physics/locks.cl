// Locks on world axes. A locked axis has no inverse mass, so no impulse can move a body along it or about it.
#pragma once

#include "kernels/physics/math.cl"

// Zeroes the components that have one of the lowest three bits of `locks`.
INLINE float3 unlocked(float3 v, uint locks) {
    return ((uint3)locks & (uint3)(1, 2, 4)) != 0 ? 0.0f : v;
}

// The inverse inertia in world space of a body that has angular locks: the inverse of the inertia's free block.
INLINE Axes locked_inverse_inertia(float4 rotation, float3 inverse, uint locks) {
    float3 is_free = unlocked(1, ANGULAR_LOCKS(locks));
    float unit = min_of(inverse);
    if (unit == 0) {
        return (Axes){0, 0, 0};
    }
    // The inertia is scaled so that its determinant fits a float. A locked axis gets a row of the identity.
    float3 inertia = unit / inverse, x = (float3)(1, 0, 0), y = x.zxy, z = x.yzx;
    x = is_free.x > 0 ? inertia_mul(rotation, inertia, x) * is_free : x;
    y = is_free.y > 0 ? inertia_mul(rotation, inertia, y) * is_free : y;
    z = is_free.z > 0 ? inertia_mul(rotation, inertia, z) * is_free : z;
    float3 scale = is_free * (unit / max(dot(x, cross(y, z)), 1e-12f));
    return (Axes){cross(y, z) * scale.x, cross(z, x) * scale.y, cross(x, y) * scale.z};
}

// What is left of a spin once the locks have stopped it about their axes. The momentum about the others is kept.
INLINE float3 locked_spin(float4 rotation, float3 inverse, uint locks, float3 spin) {
    float3 allowed = unlocked(spin, ANGULAR_LOCKS(locks));
    if (!ANGULAR_LOCKS(locks) || min_of(inverse) == 0) {
        return allowed;
    }
    float3 stopped = inertia_mul(rotation, 1 / inverse, spin - allowed);
    return allowed + axes_mul(locked_inverse_inertia(rotation, inverse, locks), stopped);
}

// The spin of a body with angular locks after it has turned. With two free axes its inertia about them has changed,
// while its momentum about them and its energy have not.
OUTLINE float3 locked_spin_after_turn(float4 before, float4 after, float3 inverse, uint locks, float3 spin) {
    if (popcount(ANGULAR_LOCKS(locks)) != 1 || min_of(inverse) == 0) {
        return spin;
    }
    float3 momentum = inertia_mul(before, 1 / inverse, spin);
    float3 turned = axes_mul(locked_inverse_inertia(after, inverse, locks), momentum);
    float energy = dot(turned, inertia_mul(after, 1 / inverse, turned));
    return energy > 0 ? turned * sqrt(max(dot(spin, momentum), 0.0f) / energy) : spin;
}
