// The solver's linear and angular SIMD types, which let it be written once for 2D and 3D.
#pragma once

#include "kernels/compute/lane_math.cl"
#include "kernels/physics/types.h"

#define SPIN_AXES (DIMENSIONS == 3 ? 3 : 1)
#define INERTIA_TERMS (DIMENSIONS == 3 ? 6 : 1)
enum { XX, YY, ZZ, XY, XZ, YZ }; // the terms of a symmetric inertia tensor. 2D has only the first, and it is about z
#define FOR_AXES(i) UNROLL for (int i = 0; i < DIMENSIONS; i++)
#define FOR_SPIN_AXES(i) UNROLL for (int i = 0; i < SPIN_AXES; i++)

// The Taylor series of tan(angle / 8) / angle, from the angle's square. It is finite for any finite angle.
#define EIGHTH_TANGENT_RATIO(squared)                                                                                  \
    (0.125f + (squared) * (1.0f / 1536 + (squared) * (1.0f / 245760 + (squared) * (17.0f / 660602880))))

// Defines a function from a rotation vector's squared length to its quaternion, not normalised: it returns the vector's
// factor, and sets w. It squares a quarter rotation twice: exact in floats to two radians, within 0.2% to a turn.
#define DEFINE_ROTATION_PARTS(name, Type)                                                                              \
    INLINE Type name(Type squared, Type *w) {                                                                          \
        Type quarter = EIGHTH_TANGENT_RATIO(squared), half_w = 1.0f - quarter * quarter * squared;                     \
        *w = half_w * half_w - 4.0f * quarter * quarter * squared;                                                     \
        return 4.0f * quarter * half_w;                                                                                \
    }

DEFINE_ROTATION_PARTS(rotation_parts, float)
DEFINE_ROTATION_PARTS(lane_rotation_parts, Real)

typedef struct Linear {
    Real axis[DIMENSIONS];
} Linear;

typedef struct Angular {
    Real axis[SPIN_AXES];
} Angular;

// Inverse mass, and inverse inertia in world space.
typedef struct InverseMass {
    Real linear;
    Real angular[INERTIA_TERMS];
} InverseMass;

// One body's InverseMass in memory.
typedef union InverseMassRow {
    float8 all;
    struct {
        float linear, angular[INERTIA_TERMS];
    } of;
    struct {
        float unused[7], sum; // the last word is free, and strain.cl sums the contacts' loads in it
    } load;
} InverseMassRow;

INLINE InverseMass inverse_mass_in(Fields row) {
    InverseMass inverse = {.linear = FIELD(row, InverseMassRow, of.linear)};
    UNROLL for (int i = 0; i < INERTIA_TERMS; i++) {
        inverse.angular[i] = FIELD_AT(row, InverseMassRow, of.angular, i);
    }
    return inverse;
}

// A linear and an angular velocity, or displacement.
typedef struct Twist {
    Linear linear;
    Angular angular;
} Twist;

#define LINEAR_FIELD(row, Type, field) linear_of(VEC_FIELD(row, Type, field))
#define ANGULAR_FIELD(row, Type, field) angular_of(VEC_FIELD(row, Type, field))

// Designated initialisers for a row that will be scattered.
#define PUT(Type, field, value) [WORD_OF(Type, field)] = (value)
#define PUT_VEC(Type, field, v) PUT(Type, field, (v).x), (v).y, (v).z

// a + b * s
INLINE Linear linear_add(Linear a, Linear b, Real s) {
    FOR_AXES (i) {
        a.axis[i] += b.axis[i] * s;
    }
    return a;
}

#define linear_sub(a, b) linear_add(a, b, -1.0f)
#define angular_sub(a, b) angular_add(a, b, -1.0f)

INLINE Linear linear_scale(Linear a, Real s) {
    FOR_AXES (i) {
        a.axis[i] *= s;
    }
    return a;
}

INLINE Linear linear_mul(Linear a, Linear b) {
    FOR_AXES (i) {
        a.axis[i] *= b.axis[i];
    }
    return a;
}

INLINE Linear linear_pick(Mask mask, Linear a, Linear b) {
    FOR_AXES (i) {
        a.axis[i] = mask ? a.axis[i] : b.axis[i];
    }
    return a;
}

INLINE Angular angular_pick(Mask mask, Angular a, Angular b) {
    FOR_SPIN_AXES (i) {
        a.axis[i] = mask ? a.axis[i] : b.axis[i];
    }
    return a;
}

INLINE Real linear_dot(Linear a, Linear b) {
    Real sum = a.axis[0] * b.axis[0];
    UNROLL for (int i = 1; i < DIMENSIONS; i++) {
        sum += a.axis[i] * b.axis[i];
    }
    return sum;
}

// a + b * s
INLINE Angular angular_add(Angular a, Angular b, Real s) {
    FOR_SPIN_AXES (i) {
        a.axis[i] += b.axis[i] * s;
    }
    return a;
}

INLINE Real angular_dot(Angular a, Angular b) {
    Real sum = a.axis[0] * b.axis[0];
    UNROLL for (int i = 1; i < SPIN_AXES; i++) {
        sum += a.axis[i] * b.axis[i];
    }
    return sum;
}

INLINE Real linear_length(Linear a) {
    return sqrt(linear_dot(a, a));
}

INLINE Real angular_length(Angular a) {
    return DIMENSIONS == 3 ? sqrt(angular_dot(a, a)) : fabs(a.axis[0]);
}

#if DIMENSIONS == 3
// One Twist in memory, laid out like a Motion. ROW_WIDE(int) is the vector type of the same width.
typedef float8 TwistRow;
#define ROW_WIDE(name) name##8
#define ROW_LINEAR(row) (row).s012
#define ROW_ANGULAR(row) (row).s456
#define MAKE_ROW(linear, angular) ((TwistRow)(linear, 0, angular, 0))

INLINE Linear linear_of(Vec v) {
    return (Linear){{v.x, v.y, v.z}};
}

INLINE Angular angular_of(Vec v) {
    return (Angular){{v.x, v.y, v.z}};
}

#define VEC_OF_LINEAR(v) vec((v).axis[0], (v).axis[1], (v).axis[2])
#define VEC_OF_ANGULAR VEC_OF_LINEAR

// arm x force
INLINE Angular moment(Linear arm, Linear force) {
    return angular_of(vec_cross(VEC_OF_LINEAR(arm), VEC_OF_LINEAR(force)));
}

// spin x arm: the velocity of a point on a spinning body.
INLINE Linear spin_cross(Angular spin, Linear arm) {
    return linear_of(vec_cross(VEC_OF_ANGULAR(spin), VEC_OF_LINEAR(arm)));
}

// The change in angular velocity from an angular impulse.
INLINE Angular inv_inertia_mul(InverseMass m, Angular t) {
    return (Angular){{m.angular[XX] * t.axis[0] + m.angular[XY] * t.axis[1] + m.angular[XZ] * t.axis[2],
                      m.angular[XY] * t.axis[0] + m.angular[YY] * t.axis[1] + m.angular[YZ] * t.axis[2],
                      m.angular[XZ] * t.axis[0] + m.angular[YZ] * t.axis[1] + m.angular[ZZ] * t.axis[2]}};
}

INLINE Twist gather_twists(const global TwistRow *rows, Index slot) {
    Fields row = gather(rows, slot);
    return (Twist){LINEAR_FIELD(row, Motion, velocity), ANGULAR_FIELD(row, Motion, angular_velocity)};
}
#else
typedef float4 TwistRow;
#define ROW_WIDE(name) name##4
#define ROW_LINEAR(row) ((float3)((row).xy, 0))
#define ROW_ANGULAR(row) ((float3)(0, 0, (row).z))
#define MAKE_ROW(linear, angular) ((TwistRow)((linear).xy, (angular).z, 0))

INLINE Linear linear_of(Vec v) {
    return (Linear){{v.x, v.y}};
}

INLINE Angular angular_of(Vec v) {
    return (Angular){{v.z}};
}

#define VEC_OF_LINEAR(v) vec((v).axis[0], (v).axis[1], 0)
#define VEC_OF_ANGULAR(v) vec(0, 0, (v).axis[0])

INLINE Angular moment(Linear arm, Linear force) {
    return (Angular){{arm.axis[0] * force.axis[1] - arm.axis[1] * force.axis[0]}};
}

INLINE Linear spin_cross(Angular spin, Linear arm) {
    return (Linear){{-spin.axis[0] * arm.axis[1], spin.axis[0] * arm.axis[0]}};
}

INLINE Angular inv_inertia_mul(InverseMass m, Angular t) {
    return (Angular){{m.angular[0] * t.axis[0]}};
}

INLINE Twist gather_twists(const global TwistRow *rows, Index slot) {
#if LANES > 1
    Real fields[4];
    gather_four(rows, 1, slot, fields);
    return (Twist){{{fields[0], fields[1]}}, {{fields[2]}}};
#else
    TwistRow row = rows[slot];
    return (Twist){{{row.x, row.y}}, {{row.z}}};
#endif
}
#endif

typedef ROW_WIDE(int) FixedTwistRow; // in fixed point

#define POSITION_IN(pose) LINEAR_FIELD(pose, Pose, position)
#define ROTATION_IN(pose) QUAT_FIELD(pose, Pose, rotation)

// In 2D a rotation is about z, which saves most of the work.
INLINE Linear rotated(Quat q, Linear v) {
#if DIMENSIONS == 3
    return linear_of(quat_rotate(q, VEC_OF_LINEAR(v)));
#else
    Real twice = 2.0f * q.v.z, cosine = 1.0f - twice * q.v.z, sine = twice * q.w;
    return (Linear){{cosine * v.axis[0] - sine * v.axis[1], sine * v.axis[0] + cosine * v.axis[1]}};
#endif
}

// Transposes to one row for each lane.
INLINE void rows_of_twists(Twist t, TwistRow *rows) {
#if LANES == 1
    Vec v = VEC_OF_LINEAR(t.linear), w = VEC_OF_ANGULAR(t.angular);
    rows[0] = MAKE_ROW((float3)(v.x, v.y, v.z), (float3)(w.x, w.y, w.z));
#elif DIMENSIONS == 3
    Real front[4], back[4];
    transpose_quads(t.linear.axis[0], t.linear.axis[1], t.linear.axis[2], 0, front);
    transpose_quads(t.angular.axis[0], t.angular.axis[1], t.angular.axis[2], 0, back);
    UNROLL for (int lane = 0; lane < LANES; lane++) {
        rows[lane] = (TwistRow)(fields_of_lane(front, lane), fields_of_lane(back, lane));
    }
#else
    Real transposed[4];
    transpose_quads(t.linear.axis[0], t.linear.axis[1], t.angular.axis[0], 0, transposed);
    UNROLL for (int lane = 0; lane < LANES; lane++) {
        rows[lane] = fields_of_lane(transposed, lane);
    }
#endif
}

// Slot 0 is skipped.
INLINE void scatter_twists(global TwistRow *rows, Index slot, Twist t) {
#if DIMENSIONS == 3
    const Real *v = t.linear.axis, *w = t.angular.axis;
    scatter(rows, slot, 0, (Fields){{v[0], v[1], v[2], 0, w[0], w[1], w[2], 0}});
#else
    TwistRow values[LANES];
    rows_of_twists(t, values);
    Indices slots = {slot};
    UNROLL FOR_EACH_LANE (lane) {
        if (slots.lane[lane]) {
            rows[slots.lane[lane]] = values[lane];
        }
    }
#endif
}

INLINE void add_to_twists(global TwistRow *rows, Index slot, Twist change) {
    Twist twist = gather_twists(rows, slot);
    twist = (Twist){linear_add(twist.linear, change.linear, 1.0f), angular_add(twist.angular, change.angular, 1.0f)};
    scatter_twists(rows, slot, twist);
}

// The motion of b relative to a, at b's centre, which is `offset` from a's.
INLINE Twist relative_twist(Twist a, Twist b, Linear offset) {
    Linear linear = linear_sub(linear_sub(b.linear, a.linear), spin_cross(a.angular, offset));
    return (Twist){linear, angular_sub(b.angular, a.angular)};
}

// The speed along `direction` of a contact point. `lever` is its arm from b's centre, crossed with the direction.
INLINE Real twist_along(Twist relative, Linear direction, Angular lever) {
    return linear_dot(relative.linear, direction) + angular_dot(relative.angular, lever);
}
