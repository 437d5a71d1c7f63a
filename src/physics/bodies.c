// Adding, removing and changing bodies.
#include "base/vector.h"
#include "physics/shapes.h"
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
static bool reserve_body(Physics *physics) {
    uint32_t bodies = id_pool_end(&physics->body_ids) + 1, proxies = id_pool_end(&physics->proxy_ids) + 1;
    return id_pool_reserve(&physics->body_ids, 1) && id_pool_reserve(&physics->shape_ids, 1) &&
           id_pool_reserve(&physics->proxy_ids, 1) && ARRAY_RESERVE(physics->bodies, bodies) &&
           ARRAY_RESERVE(physics->proxies, proxies) && table_grow(&physics->masses, bodies) &&
           table_grow(&physics->shapes, id_pool_end(&physics->shape_ids) + 1) && edits_reserve(physics, 1);
}

static uint32_t add_shape(Physics *physics, Shape shape, uint32_t which_tree) {
    uint32_t index = id_pool_take(&physics->shape_ids);
    shape.first_proxy = id_pool_take(&physics->proxy_ids);
    *(Shape *)table_edit(&physics->shapes, index) = shape;
    physics->proxies.items[shape.first_proxy] = (ProxyRecord){.shape = index, .tree = which_tree};
    edit_proxy(physics, shape.first_proxy)->leaf = tree_take_leaf(&physics->trees[which_tree]);
    physics->next.bounces |= shape.restitution > 0;
    physics->shape_revision++;
    return index;
}

static void set_velocity(BodyEdit *edit, keel_vec3 velocity, keel_vec3 angular_velocity) {
    edit->flags |= EDIT_VELOCITY;
    vec3_store(edit->velocity, vec3_from_keel(velocity));
    vec3_store(edit->angular_velocity, vec3_from_keel(angular_velocity));
    glm_vec3_zero(edit->impulse);
    glm_vec3_zero(edit->angular_impulse);
}

keel_body physics_add_body(Physics *physics, const keel_body_def *def) {
    if (!reserve_body(physics)) {
        return (keel_body){0};
    }
    uint32_t index = id_pool_take(&physics->body_ids);
    Shape shape = shape_from_def(&def->shape);
    shape.body = index;
    shape.color = def->color;
    shape.friction = def->friction;
    shape.restitution = def->restitution;
    ShapeMass of_shape = shape_mass(&shape, def->density);

    BodyRecord *record = &physics->bodies.items[index];
    *record = (BodyRecord){.generation = record->generation + 1, .type = def->type, .reach = of_shape.reach};
    Mass mass = {.first_shape = add_shape(physics, shape, def->type == KEEL_STATIC ? TREE_STATIC : TREE_MOVING)};
    if (def->type == KEEL_DYNAMIC) {
        mass.inverse_mass = 1 / of_shape.mass;
        mass.gravity_scale = 1;
        for (int axis = 0; axis < 3; axis++) {
            mass.inverse_inertia[axis] = 1 / of_shape.inertia[axis];
        }
    }
    *(Mass *)table_edit(&physics->masses, index) = mass;

    BodyEdit *edit = edit_body(physics, index);
    edit->flags = EDIT_POSE | EDIT_VELOCITY;
    keel_vec3 p = def->position;
    versors q = glms_quat_normalize((versors){{def->rotation.x, def->rotation.y, def->rotation.z, def->rotation.w}});
    edit->pose = (Pose){{p.x, p.y, p.z}, record->reach, {q.x, q.y, q.z, q.w}};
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
        if (!edits_reserve(physics, 1)) {
            return false;
        }
        edit_proxy(physics, shape_at(physics, shape)->first_proxy);
    }
    return true;
}

bool physics_remove_body(Physics *physics, uint32_t index) {
    if (!disturb(physics, index)) {
        return false;
    }
    for (uint32_t shape = first_shape_of(physics, index); shape;) {
        Shape *row = table_edit(&physics->shapes, shape);
        edit_proxy(physics, row->first_proxy)->shape = 0;
        physics->proxies.items[row->first_proxy].shape = 0;
        id_pool_return(&physics->proxy_ids, row->first_proxy);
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
