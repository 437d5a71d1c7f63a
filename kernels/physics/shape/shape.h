// The table of shapes. Hulls and meshes keep their points in a pool of four-float rows, called the geometry.
#pragma once

#include "kernels/compute/shared.h"

// A round shape is a segment along y, grown by its radius: a capsule, or a sphere if the segment has no length.
// In 2D a hull is a polygon, and the pieces of a mesh are segments instead of triangles.
// A cylinder lies along y and fills its half size, with no `radius`. In 2D it is a box.
enum { SHAPE_NONE, SHAPE_ROUND, SHAPE_BOX, SHAPE_HULL, SHAPE_MESH, SHAPE_CYLINDER };
#define IS_LISTED_KIND(kind) ((kind) == SHAPE_HULL || (kind) == SHAPE_MESH) // its vertices are in the geometry

// A hull's first row is a HullHeader. In 3D there follow a row for each vertex, a plane for each face, and then the
// words of its topology: the edges, where each face's corners start (and where the last face's end), and the corners,
// anticlockwise from outside. In 2D there follows a row for each side, anticlockwise: its first vertex, and its normal.
typedef struct HullHeader {
    uint32_t vertex_count, face_count, edge_count, reserved;
} HullHeader;

// An edge runs anticlockwise round its left face.
#define HULL_EDGE(from, to, left, right) ((from) | (to) << 8 | (left) << 16 | (uint32_t)(right) << 24)

// The kinds of cached separating axis: see cached_axis, in convex.cl.
enum { AXIS_FACE_A = 1, AXIS_FACE_B, AXIS_EDGES };

// A triangle is three vertices, then its front and back planes. A vertex's fourth float is the fold of the edge that
// starts there: the dihedral angle by which the neighbouring triangle rises above the front face. A segment is two
// sides, as in a polygon, then a row with the direction to the ghost vertex at each end, or 0.
enum { TRIANGLE_FRONT_ROW = 3, TRIANGLE_ROWS = 5, SEGMENT_NEIGHBOURS_ROW = 2, SEGMENT_ROWS = 3 };
#define SIDE_START(row) (row).xy
#define SIDE_NORMAL(row) (row).zw
#define EDGE_FOLD(row) (row).w
#define NO_FOLD 10.0f

// The internal faces of a static box: those that static neighbours cover. Faces are numbered -x, +x, -y, +y, -z, +z. A
// rim is the strip of a face along its edge with another face.
#define RIM_WIDTH 0.02f
#define ALL_FACES 63U
#define INTERNAL_FACE(face) (1U << (face))
#define INTERNAL_RIM(face, other) (1U << (6 + 4 * (face) + ((other) + 4 - (face) / 2 * 2) % 6))

enum {
    SHAPE_KINEMATIC_PROXY = 1, // a character's capsule
    SHAPE_SENSOR = 2,
    SHAPE_REPORTS = 4, // wants contact events
    SHAPE_WATER = 8,
    SHAPE_LIMB = 16 // of a ragdoll; never drawn
};

// A limb's higher flag bits hold its number and its ragdoll's.
#define LIMB_FLAGS(owner, number) (SHAPE_LIMB | (owner) << 13 | (number) << 8)
#define LIMB_OWNER(flags) ((flags) >> 13)
#define LIMB_NUMBER(flags) ((flags) >> 8 & 31)

typedef struct Shape {
    float position[3]; // in its body's frame
    float radius;
    float rotation[4];
    float half_size[3]; // for a hull or a mesh, of its AABB about its position
    uint32_t kind;
    uint32_t body;
    uint32_t next;        // the body's next shape, or 0
    uint32_t first_proxy; // each piece has a proxy, in a run; a shape that can move has one piece
    float sweep_radius;   // how far its surface can move when its body turns by a radian
    float friction, restitution;
    uint32_t flags;
    // A bit for each earlier limb of its ragdoll that it does not collide with. For a kinematic proxy, the layers whose
    // bodies it ignores, whatever other layers they are in.
    uint32_t limb_pass_mask;
    uint32_t layers, collides_with;
    uint32_t first_row; // in the geometry
    uint32_t piece_count;
    float core_radius; // of an inscribed sphere about its position, for CCD
    float volume;      // or area
    uint32_t internal; // INTERNAL_FACE and INTERNAL_RIM
    float density;     // of a part, times its body's; 0 counts as 1

    // Saves hold the fields above, as a StoredPart. New ones go below.
    uint32_t group;            // shapes that share one never collide; 0 is none
    float surface_velocity[3]; // in the frame of its body's Pose
    float rolling_resistance;
} Shape;
