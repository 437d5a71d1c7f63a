// The tables that last from tick to tick. Entry 0 of each is a null that stays zeroed, so idle lanes can point at it.
// Two dimensions use the same tables, with z at 0 and rotations about z.
#pragma once

#include "kernels/physics/pose.h"
#include "kernels/physics/shape/shape.h"

// ---- One of each for a body. All are rows of eight words, which is what lanes gather. ----

typedef struct Motion {
    float velocity[3];
    float rest_time; // seconds spent slow enough to sleep
    float angular_velocity[3];
    float slack; // how far it may move before a shape could leave its proxy
} Motion;

// Static and kinematic bodies have no inverse mass.
typedef struct Mass {
    float inverse_mass;
    float inverse_inertia[3]; // about the principal axes
    float linear_damping, angular_damping;
    float gravity_scale;
    uint32_t first_shape;
} Mass;

// What acts on a body through the coming tick, besides gravity.
typedef struct Load {
    float force[3];
    float carried; // the mass of water that moves with it, as a share of its own
    float torque[4];
} Load;

// The table of these reaches only as far as the last body that is water.
typedef struct Water {
    float density, drag;
    float flow[3];
} Water;

enum { BODY_STILL, BODY_ASLEEP, BODY_AWAKE };

// A body's place in the constraint graph.
typedef struct BodyNode {
    uint32_t activity;
    uint32_t slot;        // in the awake list, or 0
    uint32_t colours;     // a bit for each colour that one of its constraints has
    uint32_t claims[2];   // the best bid for its next colour, in even and odd rounds
    uint32_t spill_count; // its constraints without a colour
    uint32_t island;      // while asleep, the lowest body of its island; for a puppet, the body that it stands on
    uint32_t wake;        // set on that lowest body to wake the island
} BodyNode;

// ---- Bounds ----

// Loose bounds round one convex piece of a shape. Empty bounds have low above high.
typedef struct Proxy {
    float low[3];
    uint32_t shape;
    float high[3];
    uint32_t piece; // which part of a shape that has many
} Proxy;

// Eight children of a bounding tree, axis by axis.
typedef struct TreeNode {
    float low[3][8], high[3][8];
    uint32_t children[8]; // nodes, or proxies marked with TREE_LEAF
} TreeNode;

#define TREE_LEAF 0x80000000U
enum { TREE_STATIC, TREE_MOVING, TREE_COUNT }; // also the indices of their roots

// ---- One of each for two proxies that overlap ----

enum {
    PAIR_STALE = 1,  // an edit has put it in doubt
    PAIR_DOOMED = 2, // an edit has ended it
    PAIR_BOTH_DYNAMIC = 4,
    PAIR_SENSOR = 8,
    PAIR_MUTED = 16, // it never has points: a sensor's, or between bodies that a joint keeps from colliding
    PAIR_REPORTS = 32,
    PAIR_TOUCHING = 64 // as last reported
};

// Body a is the sensor, else the one that is not dynamic, else the larger. A zeroed pair is a free slot.
typedef struct Pair {
    uint32_t proxy_a, proxy_b;
    uint32_t body_a, body_b;
    uint32_t flags;
    uint32_t point_count;
    uint32_t colour; // counted from 1; 0 is none
    uint32_t joint;  // if it stands for one; it then counts one point, and has no manifold
} Pair;

// A pair also has a Pose: b's, in a's frame, when its manifold was built. Its reach is how far b may drift from there.

#define MAX_POINTS 4

// Kept in body a's frame, so that it stays valid while the two bodies move together.
typedef struct Manifold {
    float normal[3]; // from a to b
    float friction;
    float shift[3]; // how far b moves before they touch
    float restitution;
    float points[MAX_POINTS][4]; // on b, from its centre, each with its separation
    float impulses[MAX_POINTS];
    float friction_impulse[4]; // in world space, and then the twist; in two dimensions, one number along the surface
} Manifold;

// How two dimensions store it: in one cache line.
typedef struct FlatManifold {
    float normal[2], shift[2];
    float friction, restitution;
    float separations[2];
    float points[2][2];
    float impulses[2];
    float friction_impulse, padding;
} FlatManifold;

#define MANIFOLD_SIZE(dimensions) ((dimensions) == 3 ? sizeof(Manifold) : sizeof(FlatManifold))

static inline Manifold manifold_from_flat(FlatManifold flat) {
    Manifold manifold = {{flat.normal[0], flat.normal[1], 0},
                         flat.friction,
                         {flat.shift[0], flat.shift[1], 0},
                         flat.restitution,
                         {{flat.points[0][0], flat.points[0][1], 0, flat.separations[0]},
                          {flat.points[1][0], flat.points[1][1], 0, flat.separations[1]}},
                         {flat.impulses[0], flat.impulses[1]},
                         {flat.friction_impulse}};
    return manifold;
}

#ifndef __OPENCL_C_VERSION__
// From a copy of the device's table.
static inline Manifold manifold_at(const void *table, uint32_t dimensions, uint32_t slot) {
    return dimensions == 3 ? ((const Manifold *)table)[slot] : manifold_from_flat(((const FlatManifold *)table)[slot]);
}
#endif

// ---- Changes from the host ----

// With EDIT_RECENTRE, the pose is that of the body's new centre and axes in the frame of its old ones.
enum { EDIT_REMOVE = 1, EDIT_POSE = 2, EDIT_VELOCITY = 4, EDIT_PUPPET = 8, EDIT_RECENTRE = 16 };

// Impulses, or forces. The host does not know where a body's centre is, so it sums moments about a point.
typedef struct Wrench {
    float at_centre[3];
    float at_point[3], point[3];
    float moment[3];
} Wrench;

// All that was asked of one body since the last tick.
typedef struct BodyEdit {
    Pose pose;
    float velocity[3];
    uint32_t body;
    float angular_velocity[3];
    uint32_t flags;
    Wrench impulse, force;
} BodyEdit;

typedef struct ProxyEdit {
    uint32_t proxy;
    uint32_t shape; // 0 removes the proxy
    uint32_t piece;
    uint32_t renew; // its pairs end, and are found afresh
    uint32_t leaf;  // 0 keeps the one it has; a new proxy gets one, or NO_INDEX until its tree is rebuilt
} ProxyEdit;
