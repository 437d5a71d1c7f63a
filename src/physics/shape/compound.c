// Combines several shapes into a compound, about their common centre of mass.
#include "physics/shape/shape_store_internal.h"

typedef struct CompoundBuilder {
    ARRAY(Shape) shapes; // in the body's frame
    MassMoments moments;
    bool is_static_only;
} CompoundBuilder;

static bool add_part(CompoundBuilder *builder, ShapeStore *store, const keel_part *part, uint32_t dimensions) {
    ShapeData shape_data;
    if (!shape_store_data(store, &part->shape, part->density, &shape_data)) {
        return false;
    }
    if (builder->shapes.count + shape_data.shape_count > MAX_PARTS) {
        return FAIL("with the parts of its parts, a compound may have at most %d", MAX_PARTS);
    }
    Pose centre = pose_combine(pose_from_keel(part->position, part->rotation, dimensions), shape_data.centre);
    const float *inertia = shape_data.inertia;
    moments_add_part(&builder->moments,
                     &(MassProperties){centre, shape_data.mass, {inertia[0], inertia[1], inertia[2]}}, dimensions);
    builder->is_static_only |= shape_data.mass == 0;
    for (uint32_t i = 0; i < shape_data.shape_count; i++) {
        Shape shape = part_transformed(shape_data.shapes[i], centre);
        shape.density = part_density(&shape) * part->density;
        if (!ARRAY_PUSH(builder->shapes, shape)) {
            return false;
        }
    }
    return true;
}

// The furthest that the shape's core, without its radius, reaches from the body's centre of mass.
static float core_reach(const ShapeStore *store, const Shape *shape) {
    // Work in the shape's frame, so that only one point has to be rotated.
    vec3s offset = glms_quat_rotatev(glms_quat_conjugate(quat_load(shape->rotation)), vec3_load(shape->position));
    if (shape->kind == SHAPE_CYLINDER) {
        return hypotf(hypotf(offset.x, offset.z) + shape->half_size[0], fabsf(offset.y) + shape->half_size[1]);
    }
    if (shape->kind != SHAPE_HULL) {
        return glms_vec3_norm(glms_vec3_add(glms_vec3_abs(offset), vec3_load(shape->half_size)));
    }
    const Surface *surface = shape_store_surface(store, shape);
    float reach = 0;
    for (uint32_t i = 0; i < surface->vertex_count; i++) {
        reach = fmaxf(reach, glms_vec3_norm(glms_vec3_add(offset, vec3_load(surface->vertices[i]))));
    }
    return reach;
}

void part_recentre(const ShapeStore *store, Shape *part, Pose *centre) {
    *part = part_transformed(*part, pose_inverse(*centre));
    part->sweep_radius = core_reach(store, part);
    centre->reach = fmaxf(centre->reach, part->sweep_radius + part->radius);
}

static Geometry *finish_compound(const CompoundBuilder *builder, const ShapeStore *store, uint32_t dimensions) {
    GeometryHeader header = {.kind = SHAPE_DEF_COMPOUND, .dimensions = dimensions, .part_count = builder->shapes.count};
    header.mass_properties = builder->is_static_only ? (MassProperties){.centre = POSE_IDENTITY}
                                                     : mass_from_moments(&builder->moments, dimensions);
    Geometry *geometry = geometry_create(&header);
    for (uint32_t i = 0; geometry && i < builder->shapes.count; i++) {
        Shape shape = builder->shapes.items[i];
        part_recentre(store, &shape, &geometry->header->mass_properties.centre);
        geometry->sources[i] = shape_store_source(store, &shape);
        shape.first_row = 0;
        geometry_set_part(geometry, i, shape);
    }
    return geometry;
}

Geometry *compound_build(ShapeStore *store, const keel_part *parts, uint32_t count, uint32_t dimensions) {
    CompoundBuilder builder = {0};
    bool ok = true;
    for (uint32_t i = 0; ok && i < count; i++) {
        ok = add_part(&builder, store, &parts[i], dimensions) || FAIL_IN("parts[%u]", i);
    }
    Geometry *geometry = ok ? finish_compound(&builder, store, dimensions) : NULL;
    free(builder.shapes.items);
    return geometry;
}
