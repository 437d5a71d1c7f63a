// Joins the blueprints of several shapes into one, about their common centre of mass.
#include "base/memory.h"
#include "physics/shape/geometry.h"

#include <string.h>

typedef struct Assembly {
    ARRAY(Shape) shapes; // in the frame that the body is placed by
    Solid solid;
    bool is_static_only;
} Assembly;

Pose part_pose(const Shape *part) {
    Pose own = {0};
    memcpy(own.position, part->position, sizeof own.position);
    memcpy(own.rotation, part->rotation, sizeof own.rotation);
    return own;
}

Shape part_moved(Shape shape, Pose by) {
    Pose own = pose_combine(by, part_pose(&shape));
    memcpy(shape.position, own.position, sizeof own.position);
    memcpy(shape.rotation, own.rotation, sizeof own.rotation);
    return shape;
}

static bool add_part(Assembly *assembly, ShapeStore *store, const keel_part *part, uint32_t dimensions) {
    ShapeData blueprint;
    if (!shape_store_data(store, &part->shape, part->density, &blueprint)) {
        return false;
    }
    if (assembly->shapes.count + blueprint.shape_count > MAX_PARTS) {
        return FAIL("with the parts of its parts, a compound may have at most %d", MAX_PARTS);
    }
    Pose centre = pose_combine(pose_from_keel(part->position, part->rotation, dimensions), blueprint.centre);
    const float *inertia = blueprint.inertia;
    solid_add_body(&assembly->solid, &(Balance){centre, blueprint.mass, {inertia[0], inertia[1], inertia[2]}},
                   dimensions);
    assembly->is_static_only |= blueprint.mass == 0;
    for (uint32_t i = 0; i < blueprint.shape_count; i++) {
        Shape shape = part_moved(blueprint.shapes[i], centre);
        shape.density = part_density(&shape) * part->density;
        if (!ARRAY_PUSH(assembly->shapes, shape)) {
            return false;
        }
    }
    return true;
}

// How far the shape's core, without its radius, goes from the centre of the body.
static float core_reach(const ShapeStore *store, const Shape *shape) {
    // Seen from the shape, so that only one point has to be turned.
    vec3s offset = glms_quat_rotatev(glms_quat_conjugate(quat_load(shape->rotation)), vec3_load(shape->position));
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

void part_centre(const ShapeStore *store, Shape *part, Pose *centre) {
    *part = part_moved(*part, pose_inverse(*centre));
    part->sweep_radius = core_reach(store, part);
    centre->reach = fmaxf(centre->reach, part->sweep_radius + part->radius);
}

static Geometry *finish(const Assembly *assembly, const ShapeStore *store, uint32_t dimensions) {
    GeometryHeader header = {
        .kind = SHAPE_DEF_COMPOUND, .dimensions = dimensions, .part_count = assembly->shapes.count};
    header.balance =
        assembly->is_static_only ? (Balance){.centre = POSE_IDENTITY} : solid_balance(&assembly->solid, dimensions);
    Geometry *geometry = geometry_create(&header);
    for (uint32_t i = 0; geometry && i < assembly->shapes.count; i++) {
        Shape shape = assembly->shapes.items[i];
        part_centre(store, &shape, &geometry->header->balance.centre);
        geometry->sources[i] = shape_store_source(store, &shape);
        shape.first_row = 0;
        geometry->parts[i] = shape;
    }
    return geometry;
}

Geometry *compound_build(ShapeStore *store, const keel_part *parts, uint32_t count, uint32_t dimensions) {
    Assembly assembly = {0};
    bool ok = true;
    for (uint32_t i = 0; ok && i < count; i++) {
        ok = add_part(&assembly, store, &parts[i], dimensions) || FAIL_IN("parts[%u]", i);
    }
    Geometry *geometry = ok ? finish(&assembly, store, dimensions) : NULL;
    free(assembly.shapes.items);
    return geometry;
}
