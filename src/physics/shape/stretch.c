// The blueprint of a shape that is scaled along its body's axes.
#include "base/hash.h"
#include "def/definitions.h"
#include "physics/shape/geometry_cache.h"
#include "physics/shape/primitives.h"

// A round shape stays round, and holds the shape that stretching would have made of its middle.
static keel_shape stretched_def(keel_shape def, vec3s scale, uint32_t dimensions) {
    float across = dimensions == 3 ? fmaxf(scale.x, scale.z) : scale.x, *size = def.size;
    if (def.kind == SHAPE_DEF_BOX) {
        return keel_box(size[0] * scale.x, size[1] * scale.y, size[2] * scale.z);
    }
    return def.kind == SHAPE_DEF_SPHERE
               ? keel_sphere(size[0] * fmaxf(across, scale.y))
               : keel_capsule(size[0] * across, fmaxf(size[1] * scale.y, 2 * size[0] * across));
}

static keel_shape def_of_part(const Shape *part) {
    const float *half = part->half_size;
    return part->kind == SHAPE_BOX ? keel_box(2 * half[0], 2 * half[1], 2 * half[2])
           : half[1] > 0           ? keel_capsule(part->radius, 2 * (half[1] + part->radius))
                                   : keel_sphere(part->radius);
}

// How much longer each of a part's own axes gets. A part that is turned askew is not sheared.
static vec3s scale_of_part(const Shape *part, vec3s scale) {
    mat3s axes = glms_quat_mat3(quat_load(part->rotation));
    vec3s own;
    for (int axis = 0; axis < 3; axis++) {
        own.raw[axis] = glms_vec3_norm(glms_vec3_mul(axes.col[axis], scale));
    }
    return own;
}

static bool part_check(const Shape *part, vec3s scale, uint32_t dimensions) {
    vec3s own = scale_of_part(part, scale), extent = glms_vec3_adds(vec3_load(part->half_size), part->radius);
    extent = glms_vec3_mul(extent, own);
    float furthest =
        glms_vec3_max(glms_vec3_add(extent, glms_vec3_abs(glms_vec3_mul(vec3_load(part->position), scale))));
    float thinnest = 2 * fminf(fminf(extent.x, extent.y), extent.raw[dimensions - 1]);
    return (furthest <= LARGEST_VALUE ||
            FAIL("scale: the shape would reach %g m, beyond %g", furthest, LARGEST_VALUE)) &&
           (part->kind == SHAPE_MESH || thinnest >= 1e-4F ||
            FAIL("scale: the shape would be only %g m thick", thinnest));
}

// Moves a spare copy of the original, or a new one, to `*link`.
static bool take_copy(ShapeStore *store, const Geometry *original, Geometry **link) {
    Geometry **spare = store->copies.items;
    while (*spare && (*spare)->original != original) {
        spare = &(*spare)->next_copy;
    }
    Geometry *copy = *spare;
    if (copy) {
        *spare = copy->next_copy;
    } else {
        if (!(copy = geometry_create(original->header))) {
            return false;
        }
        copy->original = original;
        copy->first_row = (uint32_t)store->catalogue.row_count;
        if (!catalogue_add(&store->catalogue, copy)) {
            free(copy);
            return false;
        }
    }
    copy->next_copy = NULL;
    *link = copy;
    return true;
}

// A body's copies are in the order of its parts, and `*link` is the place of this part's.
static bool stretch_rows(ShapeStore *store, const Shape *part, vec3s scale, Geometry **link) {
    if (!*link && !take_copy(store, shape_store_holder(store, part), link)) {
        return false;
    }
    Geometry *copy = *link;
    if (part->kind == SHAPE_HULL) {
        hull_stretch(copy, scale);
    } else if (!mesh_stretch(copy, scale)) {
        return false;
    }
    copy->name = HASH_VALUE(copy->original->name, scale.raw);
    copy->parts->first_row = copy->first_row;
    shape_store_upload(store, copy);
    return true;
}

static void add_weight(Solid *solid, Balance own, const Shape *part, float density, uint32_t dimensions) {
    own.centre = pose_combine(part_pose(part), own.centre);
    own.mass *= density;
    glm_vec3_scale(own.inertia, density, own.inertia);
    solid_add_body(solid, &own, dimensions);
}

// The parts are in the frame that the body is placed by. Their mass is summed at the body's density of 1.
static bool stretch_parts(ShapeStore *store, Geometry **link, uint32_t count, vec3s scale, Solid *solid) {
    for (Shape *part = store->blueprint_shapes.items; count-- > 0; part++) {
        vec3s own = scale_of_part(part, scale);
        Shape made;
        Balance balance;
        if (part->kind > SHAPE_BOX) {
            if (!stretch_rows(store, part, own, link)) {
                return false;
            }
            made = *(*link)->parts, balance = (*link)->header->balance;
            link = &(*link)->next_copy;
        } else {
            keel_shape def = stretched_def(def_of_part(part), own, store->dimensions);
            made = shape_from_def(&def, store->dimensions);
            ShapeMass mass = shape_mass(&made, 1, store->dimensions);
            balance = (Balance){POSE_IDENTITY, mass.mass, {mass.inertia[0], mass.inertia[1], mass.inertia[2]}};
        }
        glm_vec3_mul(part->position, scale.raw, made.position);
        memcpy(made.rotation, part->rotation, sizeof made.rotation);
        add_weight(solid, balance, &made, part_density(part), store->dimensions);
        *part = made;
    }
    return true;
}

static bool stretch_made(ShapeStore *store, uint32_t body, float density, vec3s scale, ShapeData *blueprint) {
    Shape *parts = store->blueprint_shapes.items;
    uint32_t count = blueprint->shape_count;
    for (uint32_t i = 0; i < count; i++) {
        parts[i] = part_moved(parts[i], blueprint->centre);
        if (!part_check(&parts[i], scale, store->dimensions)) {
            return false;
        }
    }
    Solid solid = {0};
    if (!ARRAY_RESERVE(store->copies, body + 1) ||
        !stretch_parts(store, &store->copies.items[body], count, scale, &solid)) {
        return false;
    }
    Balance balance =
        blueprint->mass > 0 ? solid_balance(&solid, store->dimensions) : (Balance){.centre = POSE_IDENTITY};
    for (uint32_t i = 0; i < count; i++) {
        part_centre(store, &parts[i], &balance.centre);
    }
    *blueprint = (ShapeData){balance.centre, density * balance.mass, {0}, count, parts};
    glm_vec3_scale(balance.inertia, density, blueprint->inertia);
    return true;
}

bool shape_store_stretch(ShapeStore *store, uint32_t body, const keel_body_def *def, vec3s scale,
                         ShapeData *blueprint) {
    if (def->shape.kind < SHAPE_DEF_HULL) {
        keel_shape shape = stretched_def(def->shape, scale, store->dimensions);
        return (shape_def_check(&shape, def->type, store->dimensions) || FAIL_IN("with this scale")) &&
               shape_store_data(store, &shape, def->density, blueprint);
    }
    return shape_store_data(store, &def->shape, def->density, blueprint) &&
           (glms_vec3_eq(scale, 1) || stretch_made(store, body, def->density, scale, blueprint));
}

void shape_store_release(ShapeStore *store, uint32_t body) {
    while (body < store->copies.capacity && store->copies.items[body]) {
        Geometry *copy = store->copies.items[body];
        store->copies.items[body] = copy->next_copy;
        copy->next_copy = store->copies.items[0];
        store->copies.items[0] = copy;
    }
}
