// Builds a convex hull's device rows, surface and mass properties from its faces. Its origin is moved to its centre of
// mass.
#include "base/memory.h"
#include "physics/shape/geometry.h"
#include "physics/shape/hull_faces.h"

#include <string.h>

static void triangulate(const HullFaces *hull, uint32_t dimensions, uint32_t *indices) {
    for (uint32_t face = 0; face < hull->face_count; face++) {
        for (uint32_t corner = hull->starts[face] + 1; corner + dimensions - 2 < hull->starts[face + 1]; corner++) {
            *indices++ = hull->corners[hull->starts[face]];
            for (uint32_t k = 0; k < dimensions - 1; k++) {
                *indices++ = hull->corners[corner + k];
            }
        }
    }
}

static void place_vertices(const HullFaces *hull, vec3s origin, Surface *surface) {
    for (uint32_t i = 0; i < hull->vertex_count; i++) {
        vec3_store(surface->vertices[i], glms_vec3_sub(vec3_from_keel(hull->vertices[i]), origin));
    }
}

static MassProperties surface_mass(const Surface *surface, uint32_t dimensions) {
    MassMoments moments = {0};
    for (uint32_t i = 0; i < surface->index_count; i += dimensions) {
        const uint32_t *at = surface->indices + i;
        const float *corners[] = {surface->vertices[at[0]], surface->vertices[at[1]],
                                  surface->vertices[at[dimensions - 1]]};
        moments_add_simplex(&moments, corners, dimensions);
    }
    return mass_from_moments(&moments, dimensions);
}

static MassProperties centre_on_mass(const HullFaces *hull, uint32_t dimensions, Surface *surface) {
    vec3s origin = vec3_from_keel(hull->vertices[0]);
    place_vertices(hull, origin, surface);
    MassProperties mass_properties = surface_mass(surface, dimensions);
    glm_vec3_add(mass_properties.centre.position, origin.raw, mass_properties.centre.position);
    place_vertices(hull, vec3_load(mass_properties.centre.position), surface);
    return mass_properties;
}

static float face_distance(const HullFaces *hull, uint32_t face, const Surface *surface) {
    float distance = 0;
    for (uint32_t i = 0; i < surface->vertex_count; i++) {
        distance = fmaxf(distance, glms_vec3_dot(vec3_load(hull->normals[face]), vec3_load(surface->vertices[i])));
    }
    return distance;
}

// Returns whether each edge has a face on both sides.
static bool list_edges(const HullFaces *hull, uint32_t *edges, uint32_t edge_count) {
    uint8_t left_of[KEEL_HULL_VERTICES][KEEL_HULL_VERTICES] = {0}; // a face, plus 1
    for (uint32_t face = 0; face < hull->face_count; face++) {
        uint32_t from = hull->corners[hull->starts[face + 1] - 1];
        for (uint32_t corner = hull->starts[face]; corner < hull->starts[face + 1]; from = hull->corners[corner++]) {
            left_of[from][hull->corners[corner]] = (uint8_t)(face + 1);
        }
    }
    uint32_t count = 0;
    for (uint32_t from = 0; from < hull->vertex_count; from++) {
        for (uint32_t to = from + 1; to < hull->vertex_count; to++) {
            if (left_of[from][to] && left_of[to][from]) {
                edges[count++] = HULL_EDGE(from, to, left_of[from][to] - 1U, left_of[to][from] - 1U);
            }
        }
    }
    return count == edge_count;
}

static bool write_polyhedron(const HullFaces *hull, uint32_t edge_count, Geometry *geometry) {
    float(*row)[4] = geometry->rows + 1;
    for (uint32_t i = 0; i < hull->vertex_count; i++, row++) {
        glm_vec3_copy(geometry->surface.vertices[i], *row);
    }
    for (uint32_t face = 0; face < hull->face_count; face++, row++) {
        FacePlane *plane = (FacePlane *)row;
        vec3_store(plane->normal, vec3_load(hull->normals[face]));
        plane->distance = face_distance(hull, face, &geometry->surface);
    }
    uint32_t words[HULL_CORNERS / 2 + HULL_FACES + 1 + HULL_CORNERS], start_count = hull->face_count + 1;
    if (!list_edges(hull, words, edge_count)) {
        return false;
    }
    memcpy(words + edge_count, hull->starts, start_count * sizeof *words);
    memcpy(words + edge_count + start_count, hull->corners, 2 * edge_count * sizeof *words);
    memcpy(row, words, (3 * edge_count + start_count) * sizeof *words);
    return true;
}

// Returns whether the sides close up.
static bool write_polygon(const HullFaces *hull, Geometry *geometry) {
    uint32_t side_from[KEEL_HULL_VERTICES] = {0}, vertex = 0;
    for (uint32_t side = 0; side < hull->face_count; side++) {
        side_from[hull->corners[2 * side]] = side;
    }
    for (uint32_t i = 0; i < hull->vertex_count; i++) {
        const float *start = geometry->surface.vertices[vertex], *normal = hull->normals[side_from[vertex]];
        *(PolygonSide *)geometry->rows[1 + i] = (PolygonSide){{start[0], start[1]}, {normal[0], normal[1]}};
        vertex = hull->corners[2 * side_from[vertex] + 1];
    }
    return vertex == 0;
}

static Shape part_of(const HullFaces *hull, Geometry *geometry) {
    Shape shape = geometry_single_part(geometry, SHAPE_HULL, 1);
    const MassProperties *mass_properties = &geometry->header->mass_properties;
    memcpy(shape.rotation, pose_inverse(mass_properties->centre).rotation, sizeof shape.rotation);
    shape.volume = mass_properties->mass;
    shape.core_radius = shape.sweep_radius;
    for (uint32_t face = 0; face < hull->face_count; face++) {
        shape.core_radius = fminf(shape.core_radius, face_distance(hull, face, &geometry->surface));
    }
    return shape;
}

Geometry *hull_build(const keel_vec3 *points, uint32_t count, uint32_t dimensions, const char *title) {
    HullFaces hull;
    if (!hull_faces_find(points, count, dimensions, &hull)) {
        return NULL;
    }
    uint32_t corner_count = hull.starts[hull.face_count], edge_count = corner_count / 2;
    uint32_t face_rows = hull.face_count + divide_up(3 * edge_count + hull.face_count + 1, 4);
    Geometry *geometry = geometry_create(
        &(GeometryHeader){.kind = SHAPE_DEF_HULL,
                          .dimensions = dimensions,
                          .part_count = 1,
                          .row_count = 1 + hull.vertex_count + (dimensions == 3 ? face_rows : 0),
                          .vertex_count = hull.vertex_count,
                          .index_count = dimensions == 3 ? 3 * (corner_count - 2 * hull.face_count) : corner_count});
    if (!geometry) {
        return NULL;
    }
    triangulate(&hull, dimensions, geometry->surface.indices);
    geometry->header->mass_properties = centre_on_mass(&hull, dimensions, &geometry->surface);
    geometry_set_part(geometry, 0, part_of(&hull, geometry));
    memcpy(geometry->rows, &(HullHeader){hull.vertex_count, hull.face_count, edge_count, 0}, sizeof(HullHeader));
    if (dimensions == 3 ? !write_polyhedron(&hull, edge_count, geometry) : !write_polygon(&hull, geometry)) {
        error_set("the faces of the hull of these %u points do not close up", count);
        free(geometry);
        return NULL;
    }
    if (title && hull.full_count > KEEL_HULL_VERTICES) {
        log_warning("%s: its %u vertices were simplified to %u; the limit is %d", title, hull.full_count,
                    hull.vertex_count, KEEL_HULL_VERTICES);
    }
    return geometry;
}

// Transforms a normal by the inverse of the scale, and normalises it. Returns its length before normalising.
static float scale_normal(float *normal, vec3s scale, uint32_t dimensions) {
    float squared = 0;
    for (uint32_t axis = 0; axis < dimensions; axis++) {
        normal[axis] /= scale.raw[axis];
        squared += normal[axis] * normal[axis];
    }
    for (uint32_t axis = 0; axis < dimensions; axis++) {
        normal[axis] /= sqrtf(squared);
    }
    return sqrtf(squared);
}

void hull_scale(Geometry *copy, vec3s scale) {
    memcpy(copy->header, copy->original->header, copy->size);
    HullHeader counts;
    memcpy(&counts, copy->rows, sizeof counts);
    uint32_t dimensions = copy->header->dimensions;
    for (uint32_t i = 0; i < counts.vertex_count; i++) {
        for (uint32_t axis = 0; axis < dimensions; axis++) {
            copy->surface.vertices[i][axis] *= scale.raw[axis];
            copy->rows[1 + i][axis] *= scale.raw[axis];
        }
    }
    copy->header->mass_properties = surface_mass(&copy->surface, dimensions);
    Shape part = geometry_single_part(copy, SHAPE_HULL, 1);
    part.volume = copy->header->mass_properties.mass;
    part.core_radius = part.sweep_radius;
    for (uint32_t face = 0; face < counts.face_count; face++) {
        if (dimensions == 3) {
            FacePlane *plane = (FacePlane *)copy->rows[1 + counts.vertex_count + face];
            plane->distance /= scale_normal(plane->normal, scale, 3);
            part.core_radius = fminf(part.core_radius, plane->distance);
        } else {
            PolygonSide *side = (PolygonSide *)copy->rows[1 + face];
            scale_normal(side->normal, scale, 2);
            part.core_radius = fminf(part.core_radius, glm_vec2_dot(side->start, side->normal));
        }
    }
    geometry_set_part(copy, 0, part);
}
