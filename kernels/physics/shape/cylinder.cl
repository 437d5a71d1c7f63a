// A placed cylinder: its support, its distance from a point, and its separation from a line.
#pragma once

#include "kernels/physics/shape/convex.cl"

#define MAX_RIM_STEPS 24

typedef struct Cylinder {
    float3 centre, axis;
    float radius, half_height;
} Cylinder;

INLINE Cylinder cylinder_at(const Convex *convex, Frame at) {
    return (Cylinder){at.position, normalize_or(axes_of(at.rotation).y, 0), convex->half_size.x, convex->half_size.y};
}

// The part of v that is perpendicular to a unit axis. The second pass removes rounding, which is all that is left of a
// v that is nearly parallel.
INLINE float3 across_axis(float3 v, float3 axis) {
    v -= axis * dot(v, axis);
    return v - axis * dot(v, axis);
}

INLINE float3 any_across(float3 axis) {
    return normalize_or(across_axis(fabs(axis.x) < 0.8f ? (float3)(1, 0, 0) : (float3)(0, 0, 1), axis), 0);
}

// The unit vector from the axis that is nearest to v.
OUTLINE float3 radial_towards(float3 v, float3 axis) {
    return normalize_or(across_axis(v, axis), any_across(axis));
}

// The support distance from the centre.
INLINE float cylinder_extent(const Cylinder *c, float3 direction) {
    return c->half_height * fabs(dot(c->axis, direction)) + c->radius * norm(cross(c->axis, direction));
}

// The centre of the cap that faces a direction.
INLINE float3 cap_centre(const Cylinder *c, float3 direction) {
    return c->centre + c->axis * (c->half_height * sign_of(dot(c->axis, direction)));
}

// The support point, which is always on a rim.
INLINE float3 rim_point(const Cylinder *c, float3 direction) {
    return cap_centre(c, direction) + radial_towards(direction, c->axis) * c->radius;
}

// The straight line of the side that faces a direction.
INLINE Segment side_line(const Cylinder *c, float3 direction) {
    float3 half_span = c->axis * c->half_height;
    return (Segment){c->centre + radial_towards(direction, c->axis) * c->radius - half_span, 2.0f * half_span};
}

// The point of the solid that is nearest to another.
INLINE float3 nearest_in_cylinder(const Cylinder *c, float3 point) {
    float3 offset = point - c->centre, out = across_axis(offset, c->axis);
    return c->centre + c->axis * clamp(dot(offset, c->axis), -c->half_height, c->half_height) +
           out * (c->radius / max(norm(out), c->radius));
}

// A direction from a line towards a cylinder, and the cylinder's support point against it.
typedef struct LineAxis {
    float3 normal, point;
    bool is_side; // then the whole side line is as near as the point
} LineAxis;

// Seen along a line, a cylinder is two half ellipses joined by straight sides, and the line is a point. The locally
// best separating axes are on the nearer half ellipse and the nearer side, and if the point is inside or the caller
// wants them, on the further ones too. Returns how many it wrote. `along` is a unit vector.
OUTLINE uint axes_from_line(const Cylinder *c, float3 on_line, float3 along, bool wants_far, LineAxis axes[4]) {
    float3 offset = on_line - c->centre, u = radial_towards(cross(c->axis, along), along);
    u *= sign_of(dot(offset, u));
    float3 v = cross(along, u);
    v *= sign_of(dot(offset, v));
    float sine = fabs(dot(c->axis, v)), cosine = max(fabs(dot(c->axis, along)), 1e-6f), x = dot(offset, u) / c->radius;
    uint count = 0;
    for (int is_far = 0; is_far < 2; is_far++, v = -v) {
        // With t the tangent of the angle round the rim, the nearest point is the first root of a convex function, so
        // Newton's method climbs to it without overshooting. If the slope turns first, there is none.
        float y = (dot(offset, v) - c->half_height * sine) / c->radius, squared = sine * sine;
        float t = y > 1e-9f ? max(x - squared, 0.0f) / (cosine * y) : 0, scale = 1;
        bool has_root = true;
        for (int step = 0; step < MAX_RIM_STEPS; step++) {
            scale = 1.0f / sqrt(1 + t * t);
            float value = x - squared * t * scale - cosine * y * t, fall = squared * scale * scale * scale + cosine * y;
            has_root = fall > 0 && value < 1e12f * fall;
            if (!has_root || value <= 2e-7f * x) {
                break;
            }
            t += value / fall;
        }
        if (has_root) {
            float3 w = cross(c->axis, u), out = normalize_or(u * t + w * sign_of(dot(w, v)), u);
            axes[count++] =
                (LineAxis){-normalize_or(u * (cosine * t) + v, v), cap_centre(c, v) + out * c->radius, false};
        }
        float3 side = is_far ? -u : u;
        axes[count++] = (LineAxis){-side, c->centre + side * c->radius, true};
        bool is_outside = x >= 1 || (has_root && dot(axes[0].point - on_line, axes[0].normal) > 0);
        if (is_outside && !wants_far) {
            break;
        }
    }
    return count;
}
