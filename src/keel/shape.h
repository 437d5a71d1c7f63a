// Shapes. Sizes are full sizes in metres. A world of two dimensions ignores every z and depth.
#ifndef KEEL_SHAPE_H
#define KEEL_SHAPE_H

#include "keel/world.h"

// Opaque: make one with the functions below. One that could not be made has a kind of 0, and no body accepts it.
typedef struct keel_shape {
    uint32_t kind;
    float size[3];
    uint64_t geometry;
    uint64_t reserved;
} keel_shape;

KEEL_API keel_shape keel_box(float width, float height, float depth);
// A circle in two dimensions.
KEEL_API keel_shape keel_sphere(float radius);
// The height is from tip to tip, along y.
KEEL_API keel_shape keel_capsule(float radius, float height);
// Along y. In two dimensions it is its outline, a rectangle; a wheel there is a sphere.
KEEL_API keel_shape keel_cylinder(float radius, float height);

// ---- Shapes that are made in a world. Any number of its bodies may share one. One that nothing uses is moved out of
// memory, and comes back when it is used again: see docs/shapes.md. The arrays are copied. On failure the kind is 0,
// and the last error says why. ----

#define KEEL_HULL_VERTICES 64

// The convex hull of the points; a convex polygon in two dimensions. One with more than KEEL_HULL_VERTICES corners is
// simplified, with a warning.
KEEL_API keel_shape keel_hull(keel_world *world, const keel_vec3 *points, uint32_t count);
// The hull of a glTF, FBX or COLLADA model, upright and in its rest pose. Two dimensions take its outline.
KEEL_API keel_shape keel_hull_from_model(keel_world *world, const char *path, float scale);

// These four are for static bodies. They are solid from both sides, so winding never matters.
// Three indices a triangle. Triangles with no area are dropped, with a warning.
KEEL_API keel_shape keel_mesh(keel_world *world, const keel_vec3 *vertices, uint32_t vertex_count,
                              const uint32_t *indices, uint32_t triangle_count);
KEEL_API keel_shape keel_mesh_from_model(keel_world *world, const char *path, float scale);
// A grid that is centred on x and z. Columns run along x and rows along z: heights[row * columns + column].
KEEL_API keel_shape keel_height_field(keel_world *world, const float *heights, uint32_t columns, uint32_t rows,
                                      float spacing_x, float spacing_z);
// Segments from point to point, in two dimensions. A loop also joins the last point to the first.
KEEL_API keel_shape keel_chain(keel_world *world, const keel_vec3 *points, uint32_t count, bool loop);

typedef struct keel_part {
    uint32_t size;
    float density; // times the body's
    keel_shape shape;
    keel_vec3 position; // m, in the body's frame
    keel_quat rotation;
    uint32_t reserved;
} keel_part;

#define KEEL_PART_DEFAULTS ((keel_part){.size = sizeof(keel_part), .density = 1, .rotation = {0, 0, 0, 1}})

// Several shapes as one. Parts may be compounds themselves, and where they overlap both count towards the mass.
KEEL_API keel_shape keel_compound(keel_world *world, const keel_part *parts, uint32_t count);
// A compound of one hull for each of a model's nodes that has a mesh, upright and in its rest pose. Flat ones are
// thickened.
KEEL_API keel_shape keel_compound_from_model(keel_world *world, const char *path, float scale);

// A kept shape stays in memory and in every save, however long it goes unused. A primitive needs no keeping.
KEEL_API bool keel_shape_keep(keel_world *world, keel_shape shape, bool is_kept);

#endif
