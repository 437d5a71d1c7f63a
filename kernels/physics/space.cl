// The solver's linear and angular quantities, so that it is written once for two dimensions and for three.
#pragma once

#include "kernels/compute/lane_math.cl"

#define SPIN_AXES (DIMENSIONS == 3 ? 3 : 1)
#define INERTIA_TERMS (DIMENSIONS == 3 ? 6 : 1)
#define FOR_AXES(i) UNROLL for (int i = 0; i < DIMENSIONS; i++)
#define FOR_SPIN_AXES(i) UNROLL for (int i = 0; i < SPIN_AXES; i++)

// tan(angle / 8) / angle, from the angle's square. It stays finite for any angle that is.
#define EIGHTH_TANGENT_RATIO(squared)                                                                                  \
    (0.125f + (squared) * (1.0f / 1536 + (squared) * (1.0f / 245760 + (squared) * (17.0f / 660602880))))

// Defines a function that gives the rotation by an angle, not normalised, as a multiple of the angle and a w. A quarter
// of it is squared twice, which is exact in floats to two radians and within 0.2% to a whole turn.
#define DEFINE_ROTATION_PARTS(name, Type)                                                                              \
    INLINE Type name(Type squared, Type *w) {                                                                          \
        Type quarter = EIGHTH_TANGENT_RATIO(squared), half_w = 1.0f - quarter * quarter * squared;                     \
        *w = half_w * half_w - 4.0f * quarter * quarter * squared;                                                     \
        return 4.0f * quarter * half_w;                                                                                \
    }

DEFINE_ROTATION_PARTS(rotation_parts, float)
DEFINE_ROTATION_PARTS(lane_rotation_parts, Real)

typedef struct Linear {
    Real at[DIMENSIONS];
} Linear;

typedef struct Angular {
    Real at[SPIN_AXES];
} Angular;

// Inverse mass, and inverse inertia in world space: xx, yy, zz, xy, xz, yz.
typedef struct Mobility {
    Real linear;
    Real angular[INERTIA_TERMS];
} Mobility;

// A velocity, or a displacement.
typedef struct Twist {
    Linear linear;
    Angular angular;
} Twist;

// a + b * s
INLINE Linear linear_add(Linear a, Linear b, Real s) {
    FOR_AXES (i) {
        a.at[i] += b.at[i] * s;
    }
    return a;
}

INLINE Linear linear_scale(Linear a, Real s) {
    FOR_AXES (i) {
        a.at[i] *= s;
    }
    return a;
}

INLINE Real linear_dot(Linear a, Linear b) {
    Real sum = a.at[0] * b.at[0];
    UNROLL for (int i = 1; i < DIMENSIONS; i++) {
        sum += a.at[i] * b.at[i];
    }
    return sum;
}

// a + b * s
INLINE Angular angular_add(Angular a, Angular b, Real s) {
    FOR_SPIN_AXES (i) {
        a.at[i] += b.at[i] * s;
    }
    return a;
}

INLINE Real angular_dot(Angular a, Angular b) {
    Real sum = a.at[0] * b.at[0];
    UNROLL for (int i = 1; i < SPIN_AXES; i++) {
        sum += a.at[i] * b.at[i];
    }
    return sum;
}

INLINE Real linear_length(Linear a) {
    return sqrt(linear_dot(a, a));
}

INLINE Real angular_length(Angular a) {
    return DIMENSIONS == 3 ? sqrt(angular_dot(a, a)) : fabs(a.at[0]);
}

#if DIMENSIONS == 3
// One twist in memory.
typedef float8 Row;
typedef int8 FixedRow;
#define convert_row convert_float8
#define convert_fixed_row convert_int8
#define ROW_LINEAR(row) (row).s012
#define ROW_ANGULAR(row) (row).s456
#define MAKE_ROW(linear, angular) ((Row)(linear, 0, angular, 0))

INLINE Linear linear_of(Vec v) {
    return (Linear){{v.x, v.y, v.z}};
}

INLINE Angular angular_of(Vec v) {
    return (Angular){{v.x, v.y, v.z}};
}

#define VEC_OF_LINEAR(v) vec((v).at[0], (v).at[1], (v).at[2])
#define VEC_OF_ANGULAR VEC_OF_LINEAR

// The moment of a force at an arm.
INLINE Angular moment(Linear arm, Linear force) {
    return angular_of(vec_cross(VEC_OF_LINEAR(arm), VEC_OF_LINEAR(force)));
}

// The velocity that a spin gives the end of an arm.
INLINE Linear swing(Angular spin, Linear arm) {
    return linear_of(vec_cross(VEC_OF_ANGULAR(spin), VEC_OF_LINEAR(arm)));
}

// The spin that an angular impulse gives.
INLINE Angular respond(Mobility m, Angular t) {
    return (Angular){{m.angular[0] * t.at[0] + m.angular[3] * t.at[1] + m.angular[4] * t.at[2],
                      m.angular[3] * t.at[0] + m.angular[1] * t.at[1] + m.angular[5] * t.at[2],
                      m.angular[4] * t.at[0] + m.angular[5] * t.at[1] + m.angular[2] * t.at[2]}};
}

INLINE Twist gather_twists(const global Row *rows, Index slot) {
    Fields row = gather(rows, slot);
    return (Twist){linear_of(vec_at(row, 0)), angular_of(vec_at(row, 4))};
}

// Slot 0 is skipped.
INLINE void scatter_twists(global Row *rows, Index slot, Twist t) {
    Fields row = {
        {t.linear.at[0], t.linear.at[1], t.linear.at[2], 0, t.angular.at[0], t.angular.at[1], t.angular.at[2], 0}};
    scatter(rows, slot, 0, row);
}
#else
typedef float4 Row;
typedef int4 FixedRow;
#define convert_row convert_float4
#define convert_fixed_row convert_int4
#define ROW_LINEAR(row) ((float3)((row).xy, 0))
#define ROW_ANGULAR(row) ((float3)(0, 0, (row).z))
#define MAKE_ROW(linear, angular) ((Row)((linear).xy, (angular).z, 0))

INLINE Linear linear_of(Vec v) {
    return (Linear){{v.x, v.y}};
}

INLINE Angular angular_of(Vec v) {
    return (Angular){{v.z}};
}

#define VEC_OF_LINEAR(v) vec((v).at[0], (v).at[1], 0)
#define VEC_OF_ANGULAR(v) vec(0, 0, (v).at[0])

INLINE Angular moment(Linear arm, Linear force) {
    return (Angular){{arm.at[0] * force.at[1] - arm.at[1] * force.at[0]}};
}

INLINE Linear swing(Angular spin, Linear arm) {
    return (Linear){{-spin.at[0] * arm.at[1], spin.at[0] * arm.at[0]}};
}

INLINE Angular respond(Mobility m, Angular t) {
    return (Angular){{m.angular[0] * t.at[0]}};
}

#if LANES > 1
INLINE Twist gather_twists(const global Row *rows, Index slot) {
    Real fields[4];
    gather_four(rows, 1, slot, fields);
    return (Twist){{{fields[0], fields[1]}}, {{fields[2]}}};
}

INLINE void scatter_twists(global Row *rows, Index slot, Twist t) {
    Real transposed[4];
    transpose_quads(t.linear.at[0], t.linear.at[1], t.angular.at[0], 0, transposed);
    Indices slots = {slot};
    UNROLL for (int lane = 0; lane < LANES; lane++) {
        if (slots.lane[lane]) {
            rows[slots.lane[lane]] = fields_of_lane(transposed, lane);
        }
    }
}
#else
INLINE Twist gather_twists(const global Row *rows, Index slot) {
    Row row = rows[slot];
    return (Twist){{{row.x, row.y}}, {{row.z}}};
}

INLINE void scatter_twists(global Row *rows, Index slot, Twist t) {
    if (slot) {
        rows[slot] = (Row)(t.linear.at[0], t.linear.at[1], t.angular.at[0], 0);
    }
}
#endif
#endif

// A row for each lane.
INLINE void rows_of_twists(Twist t, Row *rows) {
#if LANES == 1
    Vec v = VEC_OF_LINEAR(t.linear), w = VEC_OF_ANGULAR(t.angular);
    rows[0] = MAKE_ROW((float3)(v.x, v.y, v.z), (float3)(w.x, w.y, w.z));
#elif DIMENSIONS == 3
    Real front[4], back[4];
    transpose_quads(t.linear.at[0], t.linear.at[1], t.linear.at[2], 0, front);
    transpose_quads(t.angular.at[0], t.angular.at[1], t.angular.at[2], 0, back);
    UNROLL for (int lane = 0; lane < LANES; lane++) {
        rows[lane] = (Row)(fields_of_lane(front, lane), fields_of_lane(back, lane));
    }
#else
    Real transposed[4];
    transpose_quads(t.linear.at[0], t.linear.at[1], t.angular.at[0], 0, transposed);
    UNROLL for (int lane = 0; lane < LANES; lane++) {
        rows[lane] = fields_of_lane(transposed, lane);
    }
#endif
}

// How b moves against a, at the end of `offset` from a's centre, which is where b's centre is.
INLINE Twist relative_twist(Twist a, Twist b, Linear offset) {
    Linear linear = linear_add(linear_add(b.linear, a.linear, -1.0f), swing(a.angular, offset), -1.0f);
    return (Twist){linear, angular_add(b.angular, a.angular, -1.0f)};
}

// Along a direction, at a point whose arm from b's centre has the given moment.
INLINE Real twist_along(Twist relative, Linear direction, Angular lever) {
    return linear_dot(relative.linear, direction) + angular_dot(relative.angular, lever);
}
