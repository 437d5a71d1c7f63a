// What shape.c shares with model_shape.c. Each checks its arguments.
#pragma once

#include "physics/shape/geometry.h"
#include "world/world_internal.h"

// `title` prefixes the error if there is no geometry.
keel_shape shape_from_geometry(keel_world *world, Geometry *geometry, const char *title);
bool shape_dimensions_check(const keel_world *world, uint32_t needed, const char *instead);
// Returns a checked copy for the caller to free. In 2D, z is set to 0.
keel_vec3 *shape_read_points(const keel_world *world, const char *name, const keel_vec3 *given, uint32_t count,
                             uint32_t least);
Geometry *shape_make_hull(const keel_world *world, const keel_vec3 *given, uint32_t count, const char *title);
Geometry *shape_make_mesh(const keel_world *world, const keel_vec3 *given, uint32_t vertex_count,
                          const uint32_t *indices, uint32_t triangle_count, const char *title);
