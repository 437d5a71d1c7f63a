// Lays out a Geometry's block, and places its parts.
#include "physics/shape/geometry.h"

#include "base/memory.h"

#include <string.h>

uint64_t geometry_size(const GeometryHeader *header) {
    return sizeof *header + (uint64_t)header->part_count * (sizeof(uint64_t) + sizeof(StoredPart)) +
           sizeof(float) * (4ULL * header->row_count + 3ULL * header->vertex_count + header->index_count);
}

Geometry *geometry_create(const GeometryHeader *header) {
    _Static_assert(sizeof *header % sizeof(uint64_t) == 0, "the sources follow the header");
    size_t size = geometry_size(header);
    Geometry *geometry = allocate(1, sizeof *geometry + size);
    if (!geometry) {
        return NULL;
    }
    geometry->size = size;
    geometry->header = (GeometryHeader *)(geometry + 1);
    *geometry->header = *header;
    geometry->sources = (uint64_t *)(geometry->header + 1);
    geometry->parts = (StoredPart *)(geometry->sources + header->part_count);
    geometry->rows = (float(*)[4])(geometry->parts + header->part_count);
    float(*vertices)[3] = (float(*)[3])(geometry->rows + header->row_count);
    geometry->surface =
        (Surface){header->vertex_count, header->index_count, vertices, (uint32_t *)(vertices + header->vertex_count)};
    return geometry;
}

Shape geometry_single_part(Geometry *geometry, uint32_t kind, uint32_t piece_count) {
    Shape shape = {.rotation = {0, 0, 0, 1}, .kind = kind, .piece_count = piece_count};
    for (uint32_t i = 0; i < geometry->surface.vertex_count; i++) {
        vec3s vertex = vec3_load(geometry->surface.vertices[i]);
        glm_vec3_maxv(shape.half_size, glms_vec3_abs(vertex).raw, shape.half_size);
        shape.sweep_radius = fmaxf(shape.sweep_radius, glms_vec3_norm(vertex));
    }
    geometry->header->mass_properties.centre.reach = shape.sweep_radius;
    return shape;
}

_Static_assert(offsetof(Shape, density) + sizeof(float) == sizeof(StoredPart), "a Shape may grow only at its end");

Shape geometry_part(const Geometry *geometry, uint32_t index) {
    Shape part = {0};
    memcpy(&part, &geometry->parts[index], sizeof(StoredPart));
    return part;
}

void geometry_set_part(Geometry *geometry, uint32_t index, Shape part) {
    memcpy(&geometry->parts[index], &part, sizeof(StoredPart));
}

Shape part_transformed(Shape shape, Pose by) {
    Pose own = pose_combine(by, part_pose(&shape));
    memcpy(shape.position, own.position, sizeof own.position);
    memcpy(shape.rotation, own.rotation, sizeof own.rotation);
    return shape;
}
