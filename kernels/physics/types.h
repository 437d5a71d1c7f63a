// The device tables that persist between ticks. Entry 0 of each is a null that stays zeroed, so idle lanes can point at
// it. 2D uses the same tables, with z at 0 and rotations about z.
#pragma once

#include "kernels/physics/pose.h"
#include "kernels/physics/shape/shape.h"

// ---- For each body. Pose, Motion, Mass and Load are rows of eight words, which is what lanes gather ----

typedef struct Motion {
    float velocity[3];
    float rest_time; // counts up to sleep, in seconds; 0 while it is not slow. See rest.cl
    float angular_velocity[3];
    float slack; // how far it may move before a shape could leave its fat AABB, or need CCD
} Motion;

// What a body has done since it became slow enough to sleep. It means nothing while the body's rest_time is 0.
typedef struct Rest {
    float moved[3];
    float age; // seconds
    float turned[3];
    float extent; // the furthest that it has been, plus an allowance for creep
} Rest;

// How a character's kinematic proxy gives way to bodies in the coming tick. See yield.cl.
typedef struct Yield {
    float inverse_mass; // 0 if it does not
    float grip;         // the acceleration that its feet resist, in m/s2
    float walls[2][3];  // the horizontal normals of what is close beside it, or 0
} Yield;

// A kinematic proxy never sleeps, so its row of this table has another use.
typedef union RestRow {
    Rest rest;
    Yield yield;
} RestRow;

// Static and kinematic bodies have no inverse mass.
typedef struct Mass {
    float inverse_mass;
    float inverse_inertia[3]; // about the principal axes
    float linear_damping, angular_damping;
    float gravity_scale;
    uint32_t first_shape;
} Mass;

// A body's locks have a bit for each world axis: x, y and z for its motion, and then for its rotation.
#define LINEAR_LOCKS(locks) ((locks)&7U)
#define ANGULAR_LOCKS(locks) ((locks) >> 3 & 7U)

// What acts on a body besides gravity and constraints: a force and a torque for the coming tick, and its locks.
typedef struct Load {
    float force[3];
    float added_mass; // the mass of water and riders that moves with it, as a fraction of its own
    float torque[3];
    uint32_t locks;
} Load;

// This table ends at the last body that is water.
typedef struct Water {
    float density, drag;
    float flow[3];
} Water;

enum { BODY_STILL, BODY_ASLEEP, BODY_AWAKE }; // still: static, kinematic and stopped, removed or lost

// A body's place in the constraint graph.
typedef struct BodyNode {
    uint32_t activity;
    uint32_t slot;           // in the awake list, or 0
    uint32_t colours;        // a bit for each colour that its constraints use
    uint32_t claims[2];      // the highest bid for its next colour, in even and odd rounds
    uint32_t overflow_count; // its constraints without a colour
    uint32_t island;         // while asleep, its island's lowest body; for a kinematic proxy, its ground body
    uint32_t wake;           // set on that lowest body to wake the island
} BodyNode;

// What a body's joints ask of the solver.
typedef struct JointStrain {
    float min_inertia[3], hold_times[3]; // see INERTIA_MARGIN and INERTIA_HOLD
    float inverse_mass;                  // that those were found for
    // Gathered during a tick.
    float wanted_inertia[3], strain, compliance, foreseen_strain, mass_ratio;
    float is_limb; // 1 if a joint of it is a ragdoll's
} JointStrain;

// What a body's constraints ask of the solver. See solver/substep_levels.cl. Peaks fade over STRAIN_MEMORY.
typedef struct BodyStrain {
    float strain;          // its peak compression or stretch at level 0, as a fraction of its size
    float lasting_strain;  // the part of that which is remembered
    float foreseen_strain; // what springs, fast bounces and new weights count as in the coming tick
    float borne_weights;   // the load that it bears, in multiples of its own weight
    float compliance;      // its strain for each newton of load
    float recovery_time;   // seconds left of the gentle recovery that follows a rise in level
    // Peak newtons that it puts on its island: by its mass, and by motors and the forces that are applied to it.
    float inertial_force, applied_force;
    float max_load;      // the most newtons that its island can explain
    float wedged_strain; // its real strain when it became wedged, or 0
    float wedge_time;    // seconds towards becoming wedged, or free
    float jammed_time;   // seconds for which its island's masses explain no load
    uint32_t level;
    float mass_ratio; // during a tick: the most by which a body that touches it outweighs it
    // What its contacts lose in a pass while they unload from a heavy body's impact, and the seconds for which they do.
    float impact_leak, impact_time;
    // The kg of the heaviest body that moves right behind it, through any others: as of the last tick, and this one.
    float trailing_mass, next_trailing_mass;
    float heap_time; // seconds for which it counts as part of a large island, where impacts get no such care
    float hold_time; // seconds for which its level must not fall
    uint32_t is_jointed;
    uint32_t keeps_energy; // it bounced in this tick, and its energy matters more than its angular momentum
    JointStrain of_joints;
} BodyStrain;

// The most that any body of an island needs. The floats are never negative, so their bits order as they do.
typedef struct IslandDemand {
    uint32_t body_count, strain, foreseen_strain, borne_weights, compliance, inertial_force, applied_force, level,
        level_sum, held_level, is_jammed;
} IslandDemand;

// How an awake body is turned during a tick, in a 3D world that has joints. See solver/attitude.cl.
typedef struct SlotAttitude {
    float rotation[4];
    float spin_frame[4];      // from the frame of the solver's spin to the world: see is_slender
    float inverse_inertia[3]; // about the principal axes
    float inverse_mass;
    uint32_t is_jointed, padding[3];
} SlotAttitude;

// With one lane, a body that needs a sweep or a refit is listed for a kernel of its own. On a GPU it would otherwise
// stall its warp, and every other body would hold the collider's registers.
typedef struct ListedBody {
    uint32_t slot;
    float surprise;                 // of a struck body: how far it has strayed from its expected path
    float position[3], rotation[4]; // of one that has outgrown its slack: its pose before the tick
} ListedBody;

// ---- The broad phase ----

// The fat AABB of one convex piece of a shape. An empty AABB has low above high.
typedef struct Proxy {
    float low[3];
    uint32_t shape;
    float high[3];
    uint32_t piece; // which triangle or segment of a mesh
} Proxy;

// What a save keeps of a proxy.
typedef struct SavedProxy {
    Proxy now, searched;
    uint32_t moved;
} SavedProxy;

// A BVH node: the AABBs of its eight children, axis by axis.
typedef struct BvhNode {
    float low[3][8], high[3][8];
    uint32_t children[8]; // nodes, or proxies marked with BVH_LEAF
    // If all under a child are triangles that can be fine, of one mesh: its shape. NO_INDEX for an empty child.
    uint32_t meshes[8];
} BvhNode;

#define BVH_LEAF 0x80000000U
enum { TREE_STATIC, TREE_MOVING, TREE_COUNT }; // also the indices of their roots

// ---- For each two proxies that overlap ----

enum {
    PAIR_STALE = 1,     // new or edited: its manifold must be rebuilt
    PAIR_TO_REMOVE = 2, // an edit has ended it
    PAIR_BOTH_DYNAMIC = 4,
    PAIR_SENSOR = 8,
    PAIR_FILTERED = 16,   // it never has points: it has a sensor, or its bodies must not collide
    PAIR_REPORTS = 32,    // a shape wants contact events
    PAIR_TOUCHING = 64,   // as last reported
    PAIR_GROUPED = 128,   // a slot of a mesh group
    PAIR_TO_REPORT = 256, // new or edited: whether it touches must be decided even if its bodies are still
    PAIR_COSTLY = 512,    // it has a hull, a triangle or a cylinder. Set with one lane, once it has been collided
    PAIR_IN_LANES = 1024, // only with PAIR_BOTH_DYNAMIC: it can share a lane group. See collision/manifold_lanes.cl
    PAIR_KINEMATIC_PROXY = 1024, // only without PAIR_BOTH_DYNAMIC: body a is a character's
    PAIR_MOVES_BOTH = PAIR_BOTH_DYNAMIC | PAIR_KINEMATIC_PROXY, // with either bit, the solver may write to body a
    PAIR_WATER = 1 << 11,                                       // only with PAIR_SENSOR: the sensor is water
    PAIR_AXIS = 1 << 11,      // any other pair's bits from here up hold its cached separating axis
    PAIR_GROUP_RANK = 1 << 29 // the highest bits hold that slot's rank in its group
};

// Body a is the sensor, else the one that is not dynamic, else the larger. A zeroed pair is a free slot.
typedef struct Pair {
    uint32_t proxy_a, proxy_b;
    uint32_t body_a, body_b;
    uint32_t flags;
    uint32_t point_count;
    uint32_t colour; // counted from 1; 0 is none
    uint32_t joint;  // a joint's pair counts one point, and has no manifold
} Pair;

// For each shape, once the world has a mesh: its pair slots for fine triangles. See collision/mesh_group.cl.
#define GROUP_SLOTS 8U
typedef struct MeshGroup {
    uint32_t slots[GROUP_SLOTS];
    uint32_t is_listed; // for the mid-phase; 0 between ticks
} MeshGroup;

// For each proxy, once the world has a sensor. See sensor_links.cl.
#define SENSOR_LINKS 7U
typedef struct SensorLinks {
    uint32_t count; // over SENSOR_LINKS if some did not fit
    uint32_t slots[SENSOR_LINKS];
} SensorLinks;

// Each pair also caches a Pose: b's, in a's frame, when the manifold was built. Its reach is how far b may drift from
// there before the manifold is rebuilt.

#define MAX_POINTS 4
enum { POINT_SEPARATION = 3, TWIST_IMPULSE = 3 }; // the fourth floats of a point, and of a friction impulse

// A contact manifold. It is kept in body a's frame, so that it stays valid while the two bodies move together.
typedef struct Manifold {
    float normal[3]; // from a to b
    float friction;
    float shift[3]; // how far b moves before they touch
    float restitution;
    float points[MAX_POINTS][4]; // on b, relative to its centre; then the separation
    float impulses[MAX_POINTS];
    float friction_impulse[4]; // in world space, then the twist; in 2D, one number along the tangent
} Manifold;

// A manifold as 2D stores it, in one cache line.
typedef struct Manifold2d {
    float normal[2], shift[2];
    float friction, restitution;
    float separations[2];
    float points[2][2];
    float impulses[2];
    float friction_impulse, padding;
} Manifold2d;

#define MANIFOLD_SIZE(dimensions) ((dimensions) == 3 ? sizeof(Manifold) : sizeof(Manifold2d))

static inline Manifold manifold_from_2d(Manifold2d flat) {
    return (Manifold){{flat.normal[0], flat.normal[1], 0},
                      flat.friction,
                      {flat.shift[0], flat.shift[1], 0},
                      flat.restitution,
                      {{flat.points[0][0], flat.points[0][1], 0, flat.separations[0]},
                       {flat.points[1][0], flat.points[1][1], 0, flat.separations[1]}},
                      {flat.impulses[0], flat.impulses[1]},
                      {flat.friction_impulse}};
}

#ifndef __OPENCL_C_VERSION__
// Reads a host copy of the device's table.
static inline Manifold manifold_at(const void *table, uint32_t dimensions, uint32_t slot) {
    return dimensions == 3 ? ((const Manifold *)table)[slot] : manifold_from_2d(((const Manifold2d *)table)[slot]);
}
#endif

// ---- Edits from the host ----

// With EDIT_RECENTRE, the pose is that of the body's new centre and axes in the frame of its old ones. With
// EDIT_TARGET, the two velocities hold the position and the rotation vector that the body is to reach in `seconds`.
enum {
    EDIT_REMOVE = 1,
    EDIT_POSE = 2,
    EDIT_VELOCITY = 4,
    EDIT_KINEMATIC_PROXY = 8,
    EDIT_RECENTRE = 16,
    EDIT_TARGET = 32,
    EDIT_CLEAR_STRAIN = 64,
    EDIT_ONLY_POSE = 128 // a static body whose other rows have never been used, and so are zero already
};

// A sum of impulses, or of forces. The host does not know a body's centre of mass, so it sums moments about `point`.
typedef struct Wrench {
    float at_centre[3];
    float at_point[3], point[3];
    float moment[3];
} Wrench;

// All the changes to one body since the last tick, merged.
typedef struct BodyEdit {
    Pose pose;
    float velocity[3];
    uint32_t body;
    float angular_velocity[3];
    uint32_t flags;
    Wrench impulse, force;
    float added_mass; // see Load
    uint32_t locks;
    float seconds;
} BodyEdit;

typedef struct ProxyEdit {
    uint32_t proxy;
    uint32_t shape; // 0 removes the proxy
    uint32_t piece;
    uint32_t renew; // remove its pairs, and find them again
    uint32_t leaf;  // its BVH leaf: 0 keeps the old one, and NO_INDEX waits for the tree's rebuild
    float margin;   // more room round its fat AABB, until that is next refitted
} ProxyEdit;
