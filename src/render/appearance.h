// Chooses the mesh, look and colour with which each shape and joint is drawn.
#pragma once

#include "render/mesh/mesh_store.h"
#include "world/interpolation.h"

// Each look has its own program, because a software rasteriser runs both sides of every branch. Looks are drawn in this
// order. Floors are last, since they are mostly occluded.
typedef enum Look {
    LOOK_CRATE,
    LOOK_PAINTED,
    LOOK_STRIPED,
    LOOK_WHEEL,
    LOOK_FACETED,
    LOOK_PLAIN,
    LOOK_GLOW,
    LOOK_WOOD,
    LOOK_STONE,
    LOOK_GRID,
    LOOK_TERRAIN,
    LOOK_LAND,
    LOOK_COUNT
} Look;

typedef struct Appearance {
    ShapeInstance instance;
    Look look;
    uint32_t mesh;         // the fine UnitMesh; the caller replaces it for a hull or a mesh
    float bounding_radius; // m
    bool is_two_sided;
} Appearance;

Appearance appearance_of_shape(const InterpolatedSnapshot *interpolated, uint32_t index);

enum { MAX_JOINT_PIECES = 5 };
// The pins, rods and arms that show a joint. Returns their number.
uint32_t appearance_of_joint(const JointAnchors *link, bool is_flat, Appearance pieces[MAX_JOINT_PIECES]);
