// Replaces the mass properties that a body's shape gives with those that its definition states.
#include "physics/shape/primitives.h"
#include "physics/shape/shape_store_internal.h"

static void move_centre(ShapeStore *store, Pose centre, ShapeData *shape_data) {
    centre.reach = 0;
    for (Shape *part = store->parts.items; part < store->parts.items + shape_data->shape_count; part++) {
        *part = part_transformed(*part, shape_data->centre);
        part_recentre(store, part, &centre);
    }
    shape_data->centre = centre;
}

static void replace_mass(ShapeStore *store, const keel_body_def *def, vec3s scale, ShapeData *shape_data) {
    if (def->mass > 0) {
        glm_vec3_scale(shape_data->inertia, def->mass / shape_data->mass, shape_data->inertia);
        shape_data->mass = def->mass;
    }
    Pose centre = shape_data->centre;
    Pose stated = pose_from_keel(def->centre_of_mass, def->inertia_rotation, store->dimensions);
    bool has_axes = def->inertia.z > 0 && store->dimensions == 3;
    if (def->has_centre_of_mass) {
        glm_vec3_mul(stated.position, scale.raw, centre.position);
    }
    if (has_axes) {
        glm_vec4_ucopy(stated.rotation, centre.rotation);
        vec3_store(shape_data->inertia, vec3_from_keel(def->inertia));
    } else if (def->inertia.z > 0) {
        shape_data->inertia[2] = def->inertia.z;
    }
    if (def->has_centre_of_mass || has_axes) {
        move_centre(store, centre, shape_data);
    }
}

bool shape_store_body_data(ShapeStore *store, uint32_t body, const keel_body_def *def, vec3s scale,
                           ShapeData *shape_data) {
    keel_body_def plain = *def;
    plain.density = def->mass > 0 ? 1 : def->density;
    if (!(glms_vec3_eq(scale, 1) ? shape_store_data(store, &plain.shape, plain.density, shape_data)
                                 : shape_store_scaled_data(store, body, &plain, scale, shape_data))) {
        return false;
    }
    if (def->type != KEEL_STATIC) {
        replace_mass(store, def, scale, shape_data);
    }
    return true;
}
