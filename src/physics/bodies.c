// Adds, removes and rebuilds bodies.
#include "base/limits.h"
#include "physics/physics_internal.h"
#include "physics/pose.h"

#include <inttypes.h>

// Fits in nine BVH levels, which is as deep as the kernels' traversal can go.
enum { MAX_WORLD_PIECES = 100000000 };

uint32_t physics_body_end(const Physics *physics) {
    return id_pool_end(&physics->body_ids);
}

keel_body physics_body_id(const Physics *physics, uint32_t index) {
    return (keel_body){
        index && index < physics_body_end(physics) ? public_id(index, physics->bodies.items[index].generation) : 0};
}

bool physics_has_body(const Physics *physics, keel_body body) {
    uint32_t index = (uint32_t)body.id;
    return body.id && physics_body_id(physics, index).id == body.id && !is_kinematic_proxy(physics, index);
}

uint32_t physics_body_index(const Physics *physics, keel_body body) {
    if (!physics_has_body(physics, body)) {
        error_set("body %#" PRIx64 " is not in this world: it was removed, or never added", body.id);
        return 0;
    }
    return (uint32_t)body.id;
}

keel_body_type physics_body_type(const Physics *physics, uint32_t index) {
    return physics_body_def(physics, index)->type;
}

Pose physics_static_pose(const Physics *physics, uint32_t index) {
    return physics->bodies.items[index].placed;
}

uint32_t physics_first_shape(const Physics *physics, uint32_t index) {
    return first_shape_of(physics, index);
}

void physics_listen(Physics *physics, BodyListener listener) {
    physics->listener = listener;
}

// Allocates everything first, so that a failure leaves the world unchanged.
static bool reserve_bodies(Physics *physics, const ShapeData *shape_data, uint32_t count) {
    uint64_t all_pieces = 0;
    for (uint32_t i = 0; i < shape_data->shape_count; i++) {
        all_pieces += (uint64_t)shape_data->shapes[i].piece_count * count;
    }
    if (!id_pool_has_room(&physics->body_ids, count, MAX_BODIES)) {
        return FAIL("a world holds at most %d bodies", MAX_BODIES);
    }
    if (id_pool_end(&physics->proxy_ids) + all_pieces > MAX_WORLD_PIECES) {
        return FAIL("a world holds at most %d convex pieces and triangles", MAX_WORLD_PIECES);
    }
    uint32_t shapes = shape_data->shape_count * count, pieces = (uint32_t)all_pieces;
    uint32_t bodies = id_pool_end(&physics->body_ids) + count;
    return id_pool_reserve(&physics->body_ids, count) && id_pool_reserve(&physics->shape_ids, shapes) &&
           id_pool_reserve(&physics->proxy_ids, pieces) && ARRAY_RESERVE(physics->bodies, bodies) &&
           moving_bodies_reserve(physics, bodies) && shared_defs_reserve(physics, bodies) &&
           ARRAY_RESERVE(physics->proxies, (size_t)id_pool_end(&physics->proxy_ids) + pieces) &&
           physics->hooks.reserve(physics->hooks.user, bodies) && table_grow(&physics->masses, bodies) &&
           table_grow(&physics->shapes, id_pool_end(&physics->shape_ids) + shapes) &&
           ARRAY_RESERVE(physics->body_edits, (size_t)physics->body_edits.count + count) &&
           edits_reserve(physics, physics->awaits_cache ? 0 : pieces);
}

static uint32_t add_shape(Physics *physics, Shape shape, const keel_body_def *def) {
    bool is_water = def->water_density > 0, is_sensor = def->sensor || is_water;
    shape.layers = def->layers;
    shape.collides_with = def->collides_with;
    shape.flags =
        (is_water ? SHAPE_WATER : 0) | (is_sensor ? SHAPE_SENSOR : 0) | (is_sensor || def->events ? SHAPE_REPORTS : 0);
    shape.first_proxy = id_pool_take_run(&physics->proxy_ids, shape.piece_count);
    uint32_t index = id_pool_take(&physics->shape_ids), tree = def->type == KEEL_STATIC ? TREE_STATIC : TREE_MOVING;
    *(Shape *)table_edit(&physics->shapes, index) = shape;
    uint32_t placed = physics->awaits_cache ? 0 : shape.piece_count;
    for (uint32_t proxy = shape.first_proxy; proxy < shape.first_proxy + placed; proxy++) {
        physics->proxies.items[proxy] = (ProxyRecord){.shape = index, .tree = (uint8_t)tree};
        ProxyEdit *edit = edit_proxy(physics, proxy);
        edit->leaf = bvh_take_leaf(&physics->trees[tree]);
        edit->renew = true;
    }
    physics->moving.proxy_count += tree == TREE_MOVING ? shape.piece_count : 0;
    physics->next.reports |= shape.flags & (SHAPE_REPORTS | SHAPE_SENSOR);
    physics->shape_revision++;
    return index;
}

void update_materials(Physics *physics, uint32_t body) {
    const BodyRecord *record = &physics->bodies.items[body];
    const keel_body_def *def = physics_body_def(physics, body);
    vec3s velocity = vec3_from_keel(def->surface_velocity);
    velocity.z = physics->dimensions == 3 ? velocity.z : 0;
    velocity = glms_quat_rotatev(glms_quat_conjugate(quat_load(record->centre.rotation)), velocity);
    for (uint32_t shape = first_shape_of(physics, body); shape; shape = shape_at(physics, shape)->next) {
        Shape *row = table_edit(&physics->shapes, shape);
        row->group = def->group;
        row->friction = def->friction;
        row->restitution = def->restitution;
        row->rolling_resistance = def->rolling_resistance;
        vec3_store(row->surface_velocity, velocity);
    }
    physics->next.bounces |= (def->restitution > 0 ? BOUNCES : 0) | (def->restitution >= MIN_REFLECTED ? REFLECTS : 0);
    physics->next.has_surfaces |= def->rolling_resistance > 0 || glms_vec3_norm2(velocity) > 0;
}

uint32_t locks_of(const Physics *physics, const keel_body_def *def) {
    uint32_t in_plane = KEEL_LOCK_X | KEEL_LOCK_Y | KEEL_LOCK_ROTATION_Z;
    return def->type != KEEL_DYNAMIC ? 0 : physics->dimensions == 2 ? def->locks & in_plane : def->locks;
}

Mass mass_row_of(const Physics *physics, const keel_body_def *def, const ShapeData *shape_data) {
    if (def->type != KEEL_DYNAMIC) {
        return (Mass){0};
    }
    Mass mass = {.inverse_mass = 1 / shape_data->mass,
                 .linear_damping = def->linear_damping,
                 .angular_damping = def->angular_damping,
                 .gravity_scale = def->gravity_scale};
    bool can_turn = !def->lock_rotation && ANGULAR_LOCKS(locks_of(physics, def)) != (physics->dimensions == 3 ? 7 : 4);
    for (int axis = 0; axis < 3 && can_turn; axis++) {
        mass.inverse_inertia[axis] = shape_data->inertia[axis] > 0 ? 1 / shape_data->inertia[axis] : 0;
    }
    return mass;
}

// Events, sensors and water have their own programs, which are compiled only for worlds that use them.
static bool load_optional_programs(Physics *physics, const keel_body_def *def, uint32_t count) {
    bool is_water = def->water_density > 0, reports = is_water || def->sensor || def->events;
    return (!reports || load_event_program(physics)) &&
           (!is_water || (physics_load_program(physics, &physics->water_program, WATER_PROGRAM) &&
                          table_grow(&physics->waters, physics_body_end(physics) + count)));
}

// Sets up a body that has no shapes yet from its definition.
static void build_body(Physics *physics, uint32_t index, const keel_body_def *def, keel_vec3 scale,
                       const ShapeData *shape_data) {
    Mass mass = mass_row_of(physics, def, shape_data);
    for (uint32_t i = shape_data->shape_count; i-- > 0;) {
        Shape shape = shape_data->shapes[i];
        shape.body = index;
        shape.next = mass.first_shape;
        mass.first_shape = add_shape(physics, shape, def);
    }
    *(Mass *)table_edit(&physics->masses, index) = mass;
    if (def->water_density > 0) {
        keel_vec3 flow = def->water_flow;
        *(Water *)table_edit(&physics->waters, index) =
            (Water){def->water_density, def->water_drag, {flow.x, flow.y, flow.z}};
    }
    BodyRecord *record = &physics->bodies.items[index];
    // A static body has no state on the device but its pose, so that checkpoints can leave it out.
    bool clears_strain = def->type == KEEL_STATIC || physics_body_type(physics, index) == KEEL_STATIC;
    keel_body_def physical = *def;
    physics->hooks.take(physics->hooks.user, index, &physical);
    shared_def_set(physics, index, &physical);
    shape_store_add_user(physics->store, &def->shape);
    record->user_data = def->user_data;
    record->centre = shape_data->centre;
    record->scale = scale;
    record->placed =
        pose_combine(pose_from_keel(def->position, def->rotation, physics->dimensions), shape_data->centre);
    update_materials(physics, index);
    moving_bodies_mark(physics, index, def->type != KEEL_STATIC);

    BodyEdit *edit = edit_body(physics, index);
    edit->flags = EDIT_POSE | EDIT_VELOCITY | (clears_strain ? EDIT_CLEAR_STRAIN : 0);
    edit->pose = record->placed;
    bool can_move = def->type != KEEL_STATIC, can_turn = can_move && !def->lock_rotation;
    vec3_store(edit->velocity, can_move ? vec3_from_keel(def->velocity) : glms_vec3_zero());
    vec3_store(edit->angular_velocity, can_turn ? vec3_from_keel(def->angular_velocity) : glms_vec3_zero());
    if (can_move) {
        physics->added_count++;
        physics->next.levels.has_additions = true;
    } else {
        tell_body_changed(physics, index);
    }
}

bool physics_add_bodies(Physics *physics, const keel_body_def *def, uint32_t count, const keel_vec3 *positions,
                        const keel_quat *rotations, keel_body *ids) {
    ShapeData shape_data;
    if (!shape_store_body_data(physics->store, 0, def, GLMS_VEC3_ONE, &shape_data) ||
        !reserve_bodies(physics, &shape_data, count) || !load_optional_programs(physics, def, count)) {
        return false;
    }
    keel_body_def copy = *def;
    for (uint32_t i = 0; i < count; i++) {
        uint32_t unused = physics_body_end(physics), index = id_pool_take(&physics->body_ids);
        physics->bodies.items[index].generation++;
        copy.position = positions[i];
        copy.rotation = rotations ? rotations[i] : def->rotation;
        build_body(physics, index, &copy, (keel_vec3){1, 1, 1}, &shape_data);
        if (index == unused && def->type == KEEL_STATIC) {
            edit_body(physics, index)->flags |= EDIT_ONLY_POSE;
        }
        if (ids) {
            ids[i] = physics_body_id(physics, index);
        }
    }
    return true;
}

keel_body physics_add_body(Physics *physics, const keel_body_def *def) {
    keel_body body = {0};
    physics_add_bodies(physics, def, 1, &def->position, NULL, &body);
    return body;
}

keel_body physics_add_kinematic_proxy(Physics *physics, const keel_body_def *def) {
    keel_body body = physics_add_body(physics, def);
    if (body.id) {
        ((Shape *)table_edit(&physics->shapes, first_shape_of(physics, (uint32_t)body.id)))->flags |=
            SHAPE_KINEMATIC_PROXY;
        edit_body(physics, (uint32_t)body.id)->flags |= EDIT_KINEMATIC_PROXY;
    }
    return body;
}

// The body's proxies have been invalidated, which reserved room for these edits.
static void remove_shapes(Physics *physics, uint32_t body) {
    shape_store_remove_user(physics->store, &physics_body_def(physics, body)->shape);
    for (uint32_t shape = first_shape_of(physics, body); shape;) {
        Shape *row = table_edit(&physics->shapes, shape);
        for (uint32_t proxy = row->first_proxy; proxy < row->first_proxy + row->piece_count; proxy++) {
            edit_proxy(physics, proxy)->shape = 0;
            physics->proxies.items[proxy].shape = 0;
            physics->moving.proxy_count -= physics->proxies.items[proxy].tree == TREE_MOVING;
            id_pool_return(&physics->proxy_ids, proxy);
        }
        id_pool_return(&physics->shape_ids, shape);
        shape = row->next;
        *row = (Shape){0};
    }
    physics->shape_revision++;
}

bool physics_remove_body(Physics *physics, uint32_t index) {
    if (!joints_remove_from(physics, index) || !invalidate_proxies(physics, index, false)) {
        return false;
    }
    remove_shapes(physics, index);
    shape_store_release(physics->store, index);
    target_drop(physics, index);
    moving_bodies_mark(physics, index, false);
    *(Mass *)table_edit(&physics->masses, index) = (Mass){0};
    *edit_body(physics, index) = (BodyEdit){.body = index, .flags = EDIT_REMOVE | EDIT_POSE | EDIT_VELOCITY};
    physics->bodies.items[index].generation++;
    id_pool_return(&physics->body_ids, index);
    if (physics->listener.removed) {
        physics->listener.removed(physics->listener.user, index);
    }
    return true;
}

bool physics_rebuild_body(Physics *physics, uint32_t index, const keel_body_def *def, keel_vec3 scale) {
    ShapeData shape_data;
    if (!shape_store_body_data(physics->store, index, def, vec3_from_keel(scale), &shape_data) ||
        !joints_reserve_edits(physics, index) || !invalidate_proxies(physics, index, false) ||
        !reserve_bodies(physics, &shape_data, 1)) {
        return false;
    }
    Pose old_centre = physics_body_centre(physics, index);
    remove_shapes(physics, index);
    if (glms_vec3_eq(vec3_from_keel(scale), 1)) {
        shape_store_release(physics->store, index);
    }
    if (def->type != KEEL_KINEMATIC) {
        target_drop(physics, index);
    }
    build_body(physics, index, def, scale, &shape_data);
    return joints_follow_body(physics, index, old_centre, true);
}
