// Resizes a body in place. It keeps its shape rows, proxies and contacts, and the device is not read.
#include "def/definitions.h"
#include "physics/physics_internal.h"
#include "physics/pose.h"

static const float min_scale = 1e-4F, max_scale = 1e4F;

keel_vec3 physics_body_scale(const Physics *physics, uint32_t index) {
    return index ? physics->bodies.items[index].scale : (keel_vec3){1, 1, 1};
}

static void copy_geometry(Shape *row, const Shape *from) {
    memcpy(row->position, from->position, sizeof row->position);
    memcpy(row->rotation, from->rotation, sizeof row->rotation);
    memcpy(row->half_size, from->half_size, sizeof row->half_size);
    row->kind = from->kind;
    row->radius = from->radius;
    row->sweep_radius = from->sweep_radius;
    row->core_radius = from->core_radius;
    row->volume = from->volume;
    row->first_row = from->first_row;
    row->internal = row->kind == SHAPE_BOX ? row->internal : 0;
}

// The body's frame stays where it is, so the centre-of-mass pose on the device must move.
static void recentre(Physics *physics, uint32_t index, Pose centre) {
    BodyRecord *record = &physics->bodies.items[index];
    Pose change = pose_combine(pose_inverse(record->centre), centre);
    BodyEdit *edit = edit_body(physics, index);
    edit->pose = edit->flags & (EDIT_POSE | EDIT_RECENTRE) ? pose_combine(edit->pose, change) : change;
    edit->flags |= EDIT_RECENTRE;
    record->placed = pose_combine(record->placed, change);
    record->centre = centre;
    if (physics_body_type(physics, index) == KEEL_STATIC) {
        // The host's pose is the one that is reported, so the device gets the same. It must not drift off unit length.
        if (change.rotation[3] != 1) {
            versors unit = glms_quat_normalize(quat_load(record->placed.rotation));
            memcpy(record->placed.rotation, unit.raw, sizeof record->placed.rotation);
        }
        edit->flags |= EDIT_POSE;
        edit->pose = record->placed;
    }
}

void resize_body(Physics *physics, uint32_t index, const ShapeData *shape_data) {
    Mass mass = mass_row_of(physics, physics_body_def(physics, index), shape_data);
    mass.first_shape = first_shape_of(physics, index);
    *(Mass *)table_edit(&physics->masses, index) = mass;
    const Shape *from = shape_data->shapes;
    for (uint32_t shape = mass.first_shape; shape; shape = shape_at(physics, shape)->next) {
        copy_geometry(table_edit(&physics->shapes, shape), from++);
    }
    recentre(physics, index, shape_data->centre);
    update_materials(physics, index);
    physics->shape_revision++;
}

bool physics_set_scale(Physics *physics, uint32_t index, keel_vec3 scale) {
    BodyRecord *record = &physics->bodies.items[index];
    scale.z = physics->dimensions == 3 ? scale.z : 1;
    if (!range_check("scale.x", scale.x, min_scale, max_scale) ||
        !range_check("scale.y", scale.y, min_scale, max_scale) ||
        !range_check("scale.z", scale.z, min_scale, max_scale)) {
        return false;
    }
    if (glms_vec3_eqv(vec3_from_keel(scale), vec3_from_keel(record->scale))) {
        return true;
    }
    ShapeData shape_data;
    if (!invalidate_proxies(physics, index, false) || !joints_reserve_edits(physics, index) ||
        !shape_store_body_data(physics->store, index, physics_body_def(physics, index), vec3_from_keel(scale),
                               &shape_data)) {
        return false;
    }
    Pose old_centre = record->centre;
    resize_body(physics, index, &shape_data);
    record->scale = scale;
    return joints_follow_body(physics, index, old_centre, false);
}

bool physics_resize_kinematic_proxy(Physics *physics, uint32_t index, keel_shape shape, keel_vec3 position,
                                    keel_quat rotation) {
    keel_body_def def = *physics_body_def(physics, index);
    if (shape_def_is_stored(&shape)) {
        return FAIL("a character's shape cannot be a %s", shape_def_name(&shape));
    }
    ShapeData shape_data;
    if (!shape_store_data(physics->store, &shape, def.density, &shape_data) ||
        !physics_set_pose(physics, index, position, rotation)) {
        return false;
    }
    def.shape = shape;
    shared_def_set(physics, index, &def);
    resize_body(physics, index, &shape_data);
    return true;
}

bool relink_shape_geometry(Physics *physics) {
    for (uint32_t index = 1; index < physics_body_end(physics); index++) {
        const keel_body_def *def = physics_body_def(physics, index);
        if (!physics_body_id(physics, index).id || !shape_def_is_stored(&def->shape)) {
            continue;
        }
        ShapeData shape_data;
        if (!shape_store_body_data(physics->store, index, def, vec3_from_keel(physics_body_scale(physics, index)),
                                   &shape_data)) {
            return false;
        }
        const Shape *from = shape_data.shapes;
        for (uint32_t shape = first_shape_of(physics, index); shape; shape = shape_at(physics, shape)->next) {
            ((Shape *)table_edit(&physics->shapes, shape))->first_row = from++->first_row;
        }
    }
    return true;
}
