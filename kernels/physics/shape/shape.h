// The table of shapes. Hulls and meshes keep their points in a pool of four-float rows, called the geometry.
#pragma once

#include "kernels/compute/shared.h"

// A round shape is a segment along y, grown by its radius: a capsule, or a sphere if the segment has no length.
// In two dimensions a hull is a polygon, and the pieces of a mesh are segments instead of triangles.
enum { SHAPE_NONE, SHAPE_ROUND, SHAPE_BOX, SHAPE_HULL, SHAPE_MESH };

// A hull's first row holds the words of a HullHeader. In three dimensions there follow a row for each vertex, a plane
// for each face, and then the words of its topology: the edges, where each face's corners start (and where the last
// face's end), and the corners, anticlockwise from outside. In two there follows a row for each side: the vertex that
// it starts at, going anticlockwise, and its normal.
typedef struct HullHeader {
    uint32_t vertex_count, face_count, edge_count, reserved;
} HullHeader;

// An edge runs anticlockwise round its left face.
#define HULL_EDGE(from, to, left, right) ((from) | (to) << 8 | (left) << 16 | (uint32_t)(right) << 24)

// A triangle is three vertices and the planes of its two faces. A vertex's fourth float is the fold of the edge that
// starts there: the angle by which the neighbour across it rises above the first face.
// A segment is two sides, as in a polygon, and a row with the direction in which the chain goes on from each end, or 0.
enum { TRIANGLE_ROWS = 5, SEGMENT_ROWS = 3 };
#define NO_FOLD 10.0f

// What static neighbours hide of a static box. Its faces are numbered -x, +x, -y, +y, -z, +z. The rim of a face is the
// strip along its edge with another face.
#define RIM_WIDTH 0.02f
#define COVERED_FACE(face) (1U << (face))
#define COVERED_RIM(face, other) (1U << (6 + 4 * (face) + ((other) + 4 - (face) / 2 * 2) % 6))

enum {
    SHAPE_KINEMATIC_PROXY = 1, // a character's capsule
    SHAPE_SENSOR = 2,
    SHAPE_REPORTS = 4,
    SHAPE_WATER = 8,
    SHAPE_LIMB = 16 // of a ragdoll. It is never drawn, so its colour holds the earlier limbs that it passes through
};

// The rest of a limb's flags say which it is, and whose.
#define LIMB_FLAGS(owner, number) (SHAPE_LIMB | (owner) << 13 | (number) << 8)
#define LIMB_OWNER(flags) ((flags) >> 13)
#define LIMB_NUMBER(flags) ((flags) >> 8 & 31)

typedef struct Shape {
    float position[3]; // in its body's frame
    float radius;
    float rotation[4];
    float half_size[3]; // of a hull or a mesh: its bounds about its position
    uint32_t kind;
    uint32_t body;
    uint32_t next;        // the body's next shape, or 0
    uint32_t first_proxy; // of a run, one for each piece; a shape that can move has one piece
    float sweep_radius;   // how far its surface can move when its body turns by a radian
    float friction, restitution;
    uint32_t flags;
    uint32_t limb_pass_mask;
    uint32_t layers, collides_with;
    uint32_t first_row; // in the geometry
    uint32_t piece_count;
    float core_radius; // a ball of this radius about its position lies inside it
    float volume;      // or area
    uint32_t covered;  // COVERED_FACE and COVERED_RIM
    float density;     // of a part, times its body's; 0 counts as 1
} Shape;
