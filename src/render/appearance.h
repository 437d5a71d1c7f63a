// What each shape and joint is drawn as.
#pragma once

#include "render/mesh/mesh_builder.h"
#include "world/interpolation.h"

// A program each, because a software driver runs both sides of every branch. Floors are last: they are mostly hidden.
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

// As shaders/shape.vert takes it.
typedef struct Instance {
    float position[3], radius;
    float rotation[4];
    float half_size[3]; // a hull's or a mesh's scale
    uint8_t color[4];   // sRGB; the last byte varies the pattern
} Instance;

typedef struct Appearance {
    Instance instance;
    Look look;
    uint32_t mesh; // the fine UnitMesh, for the caller to replace if the shape has a surface
    float reach;   // m; no point is further from its position
    bool is_two_sided;
} Appearance;

Appearance appearance_of_shape(const InterpolatedSnapshot *interpolated, uint32_t index);

enum { MOST_LINK_PIECES = 5 };
// Pins, rods and arms. Returns how many.
uint32_t appearance_of_link(const Link *link, bool is_flat, Appearance pieces[MOST_LINK_PIECES]);
