// Makes the ShapeData of a shape that is scaled along its body's axes.
#include "base/hash.h"
#include "def/definitions.h"
#include "physics/shape/primitives.h"
#include "physics/shape/shape_store_internal.h"

// A round shape stays round under a non-uniform scale: its radius takes the largest factor that applies to it.
static keel_shape scaled_primitive(keel_shape def, vec3s scale, uint32_t dimensions) {
    if (def.kind == SHAPE_DEF_BOX) {
        vec3s size = glms_vec3_mul(vec3_load(def.size), scale);
        return keel_box(size.x, size.y, size.z);
    }
    float across = dimensions == 3 ? fmaxf(scale.x, scale.z) : scale.x, radius = def.size[SHAPE_DEF_RADIUS];
    if (def.kind == SHAPE_DEF_CYLINDER) {
        return keel_cylinder(radius * across, def.size[SHAPE_DEF_HEIGHT] * scale.y);
    }
    return def.kind == SHAPE_DEF_SPHERE
               ? keel_sphere(radius * fmaxf(across, scale.y))
               : keel_capsule(radius * across, fmaxf(def.size[SHAPE_DEF_HEIGHT] * scale.y, 2 * radius * across));
}

static keel_shape def_of_part(const Shape *part) {
    vec3s half = vec3_load(part->half_size);
    return part->kind == SHAPE_BOX        ? keel_box(2 * half.x, 2 * half.y, 2 * half.z)
           : part->kind == SHAPE_CYLINDER ? keel_cylinder(half.x, 2 * half.y)
           : half.y > 0                   ? keel_capsule(part->radius, 2 * (half.y + part->radius))
                                          : keel_sphere(part->radius);
}

// The scale along each of a part's own axes. A rotated part is not sheared.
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

// Takes a copy of the original from the free list, or makes one, and stores it in `*link`.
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
        if (!shape_store_insert(store, copy)) {
            free(copy);
            return false;
        }
    }
    copy->next_copy = NULL;
    copy->is_free = false;
    *link = copy;
    return true;
}

// A body's copies are linked in the order of its parts, and `*link` is this part's.
static bool scale_geometry(ShapeStore *store, const Shape *part, vec3s scale, Geometry **link) {
    if (!*link && !take_copy(store, shape_store_geometry(store, part), link)) {
        return false;
    }
    Geometry *copy = *link;
    if (part->kind == SHAPE_HULL) {
        hull_scale(copy, scale);
    } else if (!mesh_scale(copy, scale)) {
        return false;
    }
    copy->hash = HASH_VALUE(copy->original->hash, scale.raw);
    shape_store_upload(store, copy);
    return true;
}

static void add_part_mass(MassMoments *moments, MassProperties own, const Shape *part, float density,
                          uint32_t dimensions) {
    own.centre = pose_combine(part_pose(part), own.centre);
    own.mass *= density;
    glm_vec3_scale(own.inertia, density, own.inertia);
    moments_add_part(moments, &own, dimensions);
}

// The parts are in the body's frame. Their mass is summed for a body density of 1.
static bool scale_parts(ShapeStore *store, Geometry **link, uint32_t count, vec3s scale, MassMoments *moments) {
    for (Shape *part = store->parts.items; count-- > 0; part++) {
        vec3s own = scale_of_part(part, scale);
        Shape scaled;
        MassProperties mass_properties;
        if (IS_LISTED_KIND(part->kind)) {
            if (!scale_geometry(store, part, own, link)) {
                return false;
            }
            scaled = geometry_part(*link, 0), mass_properties = (*link)->header->mass_properties;
            scaled.first_row = (*link)->first_row;
            link = &(*link)->next_copy;
        } else {
            keel_shape def = scaled_primitive(def_of_part(part), own, store->dimensions);
            scaled = shape_from_def(&def, store->dimensions);
            mass_properties = shape_mass(&scaled, 1, store->dimensions);
        }
        glm_vec3_mul(part->position, scale.raw, scaled.position);
        memcpy(scaled.rotation, part->rotation, sizeof scaled.rotation);
        add_part_mass(moments, mass_properties, &scaled, part_density(part), store->dimensions);
        *part = scaled;
    }
    return true;
}

static bool scale_stored_shape(ShapeStore *store, uint32_t body, float density, vec3s scale, ShapeData *shape_data) {
    Shape *parts = store->parts.items;
    uint32_t count = shape_data->shape_count;
    for (uint32_t i = 0; i < count; i++) {
        parts[i] = part_transformed(parts[i], shape_data->centre);
        if (!part_check(&parts[i], scale, store->dimensions)) {
            return false;
        }
    }
    MassMoments moments = {0};
    if (!ARRAY_RESERVE(store->copies, body + 1) ||
        !scale_parts(store, &store->copies.items[body], count, scale, &moments)) {
        return false;
    }
    MassProperties mass_properties = shape_data->mass > 0 ? mass_from_moments(&moments, store->dimensions)
                                                          : (MassProperties){.centre = POSE_IDENTITY};
    for (uint32_t i = 0; i < count; i++) {
        part_recentre(store, &parts[i], &mass_properties.centre);
    }
    *shape_data = shape_data_of(mass_properties, density, parts, count);
    return true;
}

bool shape_store_scaled_data(ShapeStore *store, uint32_t body, const keel_body_def *def, vec3s scale,
                             ShapeData *shape_data) {
    if (!shape_def_is_stored(&def->shape)) {
        keel_shape shape = scaled_primitive(def->shape, scale, store->dimensions);
        return (shape_def_check(&shape, def->type, store->dimensions) || FAIL_IN("with this scale")) &&
               shape_store_data(store, &shape, def->density, shape_data);
    }
    return shape_store_data(store, &def->shape, def->density, shape_data) &&
           (glms_vec3_eq(scale, 1) || scale_stored_shape(store, body, def->density, scale, shape_data));
}

void shape_store_release(ShapeStore *store, uint32_t body) {
    while (body < store->copies.capacity && store->copies.items[body]) {
        Geometry *copy = store->copies.items[body];
        store->copies.items[body] = copy->next_copy;
        copy->next_copy = store->copies.items[0];
        store->copies.items[0] = copy;
        copy->is_free = true;
        store->unswept_bytes += copy->size;
    }
}
