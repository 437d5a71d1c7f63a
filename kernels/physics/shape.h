// The table of shapes. Hulls and meshes keep their points in a pool of four-float rows, called the geometry.
#pragma once

#include "kernels/compute/shared.h"

// A round shape is a segment along y, grown by its radius: a capsule, or a sphere if the segment has no length.
enum { SHAPE_NONE, SHAPE_ROUND, SHAPE_BOX };

enum {
    SHAPE_PUPPET = 1, // a character's capsule
    SHAPE_SENSOR = 2,
    SHAPE_REPORTS = 4,
    SHAPE_WATER = 8
};

typedef struct Shape {
    float position[3]; // in its body's frame
    float radius;
    float rotation[4];
    float half_size[3];
    uint32_t kind;
    uint32_t body;
    uint32_t next;        // the body's next shape, or 0
    uint32_t first_proxy; // of a run, one for each piece; a shape that can move has one piece
    float sweep_radius;   // how far its surface can move when its body turns by a radian
    float friction, restitution;
    uint32_t flags;
    uint32_t color;
    uint32_t layers, collides_with;
    uint32_t first_row; // in the geometry
    uint32_t piece_count;
    float core_radius; // a ball of this radius about its position lies inside it
    float volume;      // or area
    uint32_t reserved[2];
} Shape;
