// Adding, removing and changing bodies.
#include "base/vector.h"
#include "physics/pose.h"
#include "physics/state.h"

#include <inttypes.h>

uint32_t physics_body_end(const Physics *physics) {
    return id_pool_end(&physics->body_ids);
}

keel_body physics_body_id(const Physics *physics, uint32_t index) {
    uint64_t generation = index && index < physics_body_end(physics) ? physics->bodies.items[index].generation : 0;
    return (keel_body){generation % 2 ? generation << 32 | index : 0};
}

uint32_t physics_body_index(const Physics *physics, keel_body body) {
    uint32_t index = (uint32_t)body.id;
    if (body.id == 0 || physics_body_id(physics, index).id != body.id) {
        error_set("body %#" PRIx64 " is not in this world: it was removed, or never added", body.id);
        return 0;
    }
    return index;
}

keel_body_type physics_body_type(const Physics *physics, uint32_t index) {
    return physics->bodies.items[index].type;
}

// All the memory comes first, so that a failure leaves the world as it was.
static bool reserve_body(Physics *physics, const Blueprint *blueprint) {
    uint32_t shapes = blueprint->shape_count, pieces = 0;
    for (uint32_t i = 0; i < shapes; i++) {
        pieces += blueprint->shapes[i].piece_count;
    }
    uint32_t bodies = id_pool_end(&physics->body_ids) + 1;
    return id_pool_reserve(&physics->body_ids, 1) && id_pool_reserve(&physics->shape_ids, shapes) &&
           id_pool_reserve(&physics->proxy_ids, pieces) && ARRAY_RESERVE(physics->bodies, bodies) &&
           ARRAY_RESERVE(physics->proxies, (size_t)id_pool_end(&physics->proxy_ids) + pieces) &&
           table_grow(&physics->masses, bodies) &&
           table_grow(&physics->shapes, id_pool_end(&physics->shape_ids) + shapes) && edits_reserve(physics, pieces);
}

static uint32_t add_shape(Physics *physics, Shape shape, const keel_body_def *def) {
    bool is_water = def->water_density > 0, is_sensor = def->sensor || is_water;
    shape.color = def->color;
    shape.friction = def->friction;
    shape.restitution = def->restitution;
    shape.layers = def->layers;
    shape.collides_with = def->collides_with;
    shape.flags =
        (is_water ? SHAPE_WATER : 0) | (is_sensor ? SHAPE_SENSOR : 0) | (is_sensor || def->events ? SHAPE_REPORTS : 0);
    shape.first_proxy = id_pool_take_run(&physics->proxy_ids, shape.piece_count);
    uint32_t index = id_pool_take(&physics->shape_ids), tree = def->type == KEEL_STATIC ? TREE_STATIC : TREE_MOVING;
    *(Shape *)table_edit(&physics->shapes, index) = shape;
    for (uint32_t proxy = shape.first_proxy; proxy < shape.first_proxy + shape.piece_count; proxy++) {
        physics->proxies.items[proxy] = (ProxyRecord){.shape = index, .tree = tree};
        edit_proxy(physics, proxy)->leaf = tree_take_leaf(&physics->trees[tree]);
    }
    physics->next.bounces |= shape.restitution > 0;
    physics->shape_revision++;
    return index;
}

static Mass mass_of(const keel_body_def *def, const Blueprint *blueprint) {
    if (def->type != KEEL_DYNAMIC) {
        return (Mass){0};
    }
    Mass mass = {.inverse_mass = 1 / blueprint->mass,
                 .linear_damping = def->linear_damping,
                 .angular_damping = def->angular_damping,
                 .gravity_scale = def->gravity_scale};
    for (int axis = 0; axis < 3 && !def->lock_rotation; axis++) {
        mass.inverse_inertia[axis] = blueprint->inertia[axis] > 0 ? 1 / blueprint->inertia[axis] : 0;
    }
    return mass;
}

static void set_velocity(BodyEdit *edit, keel_vec3 velocity, keel_vec3 angular_velocity) {
    edit->flags |= EDIT_VELOCITY;
    vec3_store(edit->velocity, vec3_from_keel(velocity));
    vec3_store(edit->angular_velocity, vec3_from_keel(angular_velocity));
    glm_vec3_zero(edit->impulse);
    glm_vec3_zero(edit->angular_impulse);
}

keel_body physics_add_body(Physics *physics, const keel_body_def *def) {
    Blueprint blueprint;
    if (!shape_store_blueprint(physics->store, &def->shape, def->density, &blueprint) ||
        !reserve_body(physics, &blueprint)) {
        return (keel_body){0};
    }
    uint32_t index = id_pool_take(&physics->body_ids);
    Mass mass = mass_of(def, &blueprint);
    for (uint32_t i = blueprint.shape_count; i-- > 0;) {
        Shape shape = blueprint.shapes[i];
        shape.body = index;
        shape.next = mass.first_shape;
        mass.first_shape = add_shape(physics, shape, def);
    }
    *(Mass *)table_edit(&physics->masses, index) = mass;
    BodyRecord *record = &physics->bodies.items[index];
    *record = (BodyRecord){.generation = record->generation + 1,
                           .type = def->type,
                           .reach = blueprint.centre.reach,
                           .origin = pose_inverse(blueprint.centre)};

    BodyEdit *edit = edit_body(physics, index);
    edit->flags = EDIT_POSE | EDIT_VELOCITY;
    edit->pose = pose_combine(pose_from_keel(def->position, def->rotation, physics->dimensions), blueprint.centre);
    if (def->type != KEEL_STATIC) {
        set_velocity(edit, def->velocity, def->angular_velocity);
        physics->added_count++;
    }
    return physics_body_id(physics, index);
}

static const Shape *shape_at(const Physics *physics, uint32_t index) {
    return table_row(&physics->shapes, index);
}

static uint32_t first_shape_of(const Physics *physics, uint32_t body) {
    return ((const Mass *)table_row(&physics->masses, body))->first_shape;
}

keel_body physics_add_puppet(Physics *physics, const keel_body_def *def) {
    keel_body body = physics_add_body(physics, def);
    if (body.id) {
        ((Shape *)table_edit(&physics->shapes, first_shape_of(physics, (uint32_t)body.id)))->flags |= SHAPE_PUPPET;
        edit_body(physics, (uint32_t)body.id)->flags |= EDIT_PUPPET;
    }
    return body;
}

// Has the body's proxies fitted afresh, and what touches them woken.
static bool disturb(Physics *physics, uint32_t body) {
    for (uint32_t shape = first_shape_of(physics, body); shape; shape = shape_at(physics, shape)->next) {
        const Shape *row = shape_at(physics, shape);
        if (!edits_reserve(physics, row->piece_count)) {
            return false;
        }
        for (uint32_t piece = 0; piece < row->piece_count; piece++) {
            edit_proxy(physics, row->first_proxy + piece);
        }
    }
    return true;
}

bool physics_remove_body(Physics *physics, uint32_t index) {
    if (!disturb(physics, index)) {
        return false;
    }
    for (uint32_t shape = first_shape_of(physics, index); shape;) {
        Shape *row = table_edit(&physics->shapes, shape);
        for (uint32_t proxy = row->first_proxy; proxy < row->first_proxy + row->piece_count; proxy++) {
            edit_proxy(physics, proxy)->shape = 0;
            physics->proxies.items[proxy].shape = 0;
            id_pool_return(&physics->proxy_ids, proxy);
        }
        id_pool_return(&physics->shape_ids, shape);
        shape = row->next;
        *row = (Shape){0};
    }
    *edit_body(physics, index) = (BodyEdit){.body = index, .flags = EDIT_REMOVE | EDIT_POSE | EDIT_VELOCITY};
    physics->bodies.items[index].generation++;
    physics->shape_revision++;
    id_pool_return(&physics->body_ids, index);
    return true;
}

bool physics_set_velocity(Physics *physics, uint32_t index, keel_vec3 velocity, keel_vec3 angular_velocity) {
    if (physics_body_type(physics, index) == KEEL_STATIC) {
        return FAIL("a static body cannot have a velocity: make it kinematic");
    }
    if (!disturb(physics, index)) {
        return false;
    }
    set_velocity(edit_body(physics, index), velocity, angular_velocity);
    return true;
}

bool physics_apply_impulse(Physics *physics, uint32_t index, keel_vec3 impulse, keel_vec3 point) {
    if (physics_body_type(physics, index) != KEEL_DYNAMIC) {
        return true;
    }
    if (!edits_reserve(physics, 0)) {
        return false;
    }
    // The host does not know where the centre is, so moments are summed about the latest point.
    BodyEdit *edit = edit_body(physics, index);
    vec3s moment =
        glms_vec3_cross(glms_vec3_sub(vec3_load(edit->point), vec3_from_keel(point)), vec3_load(edit->impulse));
    glm_vec3_add(edit->angular_impulse, moment.raw, edit->angular_impulse);
    glm_vec3_add(edit->impulse, vec3_from_keel(impulse).raw, edit->impulse);
    vec3_store(edit->point, vec3_from_keel(point));
    return true;
}
