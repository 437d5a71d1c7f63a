// Builds and caches the collision hulls for a model's anatomy at each size.
#include "character/ragdoll/hull_sets.h"

#include "animation/affine.h"
#include "physics/shape/geometry.h"

#include <string.h>

#define SIZE_STEP 0.02F
// No limb has less than this fraction of the total mass, since joints between very unequal masses stretch.
#define MIN_MASS_SHARE 0.025F
// A limb's radius of gyration is at least this fraction of the distance to its furthest joint. A bone with little skin
// would otherwise have a tiny inertia on a long lever, and spin too fast for the solver, so the ragdoll would explode.
#define MIN_GYRATION 0.4F

// For a set that is not in the list.
static void free_set(const HullSets *sets, HullSet *set) {
    bool is_shared = false;
    for (uint32_t i = 0; !is_shared && i < sets->list.count; i++) {
        is_shared = sets->list.items[i]->anatomy == set->anatomy;
    }
    free(is_shared ? NULL : set->anatomy);
    free(set);
}

// The same in a world that goes on, where others reuse its room. The set may be partly built.
static void discard_set(HullSets *sets, HullSet *set) {
    for (uint32_t i = 0; i < MAX_HULLS; i++) {
        shape_store_remove_user(physics_shape_store(sets->physics), &set->shapes[i]);
    }
    if (set->first_hull != NO_INDEX) {
        range_pool_give(&sets->rows, set->first_hull, set->anatomy->count);
    }
    range_pool_give(&sets->node_rows, set->first_node_limb, set->node_count);
    free_set(sets, set);
}

void hull_sets_free(HullSets *sets) {
    while (sets->list.count > 0) {
        free_set(sets, sets->list.items[--sets->list.count]);
    }
    free(sets->list.items);
    free(sets->rows.gaps.items);
    buffer_free(&sets->all_hulls);
    free(sets->node_rows.gaps.items);
    buffer_free(&sets->node_limbs);
}

static bool is_loaded(const AssetCache *assets, uint64_t serial) {
    for (uint32_t i = 0; i < assets->list.count; i++) {
        if (assets->list.items[i]->serial == serial) {
            return true;
        }
    }
    return false;
}

// No result depends on which sets stay, since one is built again bit for bit.
void hull_sets_sweep(HullSets *sets, const AssetCache *assets) {
    for (uint32_t i = sets->list.count; i-- > 0;) {
        HullSet *set = sets->list.items[i];
        if (set->idle_ticks < MAX_IDLE_HULL_TICKS && (set->idle_ticks == 0 || is_loaded(assets, set->asset_serial))) {
            set->idle_ticks++;
        } else {
            sets->list.items[i] = sets->list.items[--sets->list.count];
            discard_set(sets, set);
        }
    }
}

HullSize hull_size_of(const HullSets *sets, const Character *character) {
    const MoverState *state = &character->last.state;
    HullSize size = {.quarter_turns = sets->is_2d ? (int32_t)(lroundf(state->heading / GLM_PI_2f) & 3) : 0};
    for (int axis = 0; axis < 3; axis++) {
        size.steps[axis] = (int32_t)lroundf(logf(character->fit.scale * state->shape.scale[axis]) / SIZE_STEP);
    }
    return size;
}

static mat3s layout_of(HullSize size) {
    mat3s layout = glms_quat_mat3(glms_quatv((float)size.quarter_turns * GLM_PI_2f, GLMS_YUP));
    for (int axis = 0; axis < 3; axis++) {
        layout.col[axis] = glms_vec3_scale(layout.col[axis], expf((float)size.steps[axis] * SIZE_STEP));
    }
    return layout;
}

static void describe_hull(const HullSet *set, const Part *part, const ShapeData *data, bool is_2d, BoneHull *hull) {
    vec3s centre = vec3_load(data->centre.position);
    vec3s middle = glms_mat3_mulv(set->layout, part->middle);
    centre.z = is_2d ? middle.z - glms_mat3_mulv(set->layout, part->pivot).z : centre.z;
    mat3s from_node = glms_mat3_mul(set->layout, affine_linear(&part->standing));
    vec3s origin = linear_solve(from_node, centre);
    *hull = (BoneHull){.first_row = data->shapes->first_row, .node = part->node, .depth = is_2d ? middle.z : 0};
    for (int column = 0; column < 4; column++) {
        vec3s image = column < 3 ? linear_solve(from_node, GLMS_MAT3_IDENTITY.col[column]) : origin;
        for (int row = 0; row < 3; row++) {
            hull->hull_to_node[4 * row + column] = image.raw[row];
        }
    }
    memcpy(hull->principal_axes, data->centre.rotation, sizeof hull->principal_axes);
    memcpy(hull->half_size, data->shapes->half_size, sizeof hull->half_size);
}

static void raise_inertia(const HullSet *set, uint32_t index, bool is_2d, MassProperties *mass_properties) {
    const Part *parts = set->anatomy->parts;
    float lever = 0;
    for (uint32_t i = index; i < set->anatomy->count; i++) {
        if (i > 0 && (i == index || parts[i].parent == index)) {
            vec3s joint = glms_mat3_mulv(set->layout, glms_vec3_sub(parts[i].pivot, parts[index].pivot));
            joint.z = is_2d ? 0 : joint.z;
            lever = fmaxf(lever, glms_vec3_distance(joint, vec3_load(mass_properties->centre.position)));
        }
    }
    for (int axis = is_2d ? 2 : 0; axis < 3; axis++) {
        mass_properties->inertia[axis] =
            fmaxf(mass_properties->inertia[axis], mass_properties->mass * glm_pow2(MIN_GYRATION * lever));
    }
}

// The hull's origin is its bone's, so the limb's body reports the bone's position.
static bool make_hull(HullSets *sets, HullSet *set, uint32_t index, BoneHull *hull) {
    const Part *part = &set->anatomy->parts[index];
    ShapeStore *store = physics_shape_store(sets->physics);
    keel_vec3 points[PART_POINTS];
    for (int i = 0; i < PART_POINTS; i++) {
        points[i] = keel_vec3_load(glms_mat3_mulv(set->layout, glms_vec3_sub(part->points[i], part->pivot)).raw);
        points[i].z = sets->is_2d ? 0 : points[i].z;
    }
    Geometry *geometry = hull_build(points, PART_POINTS, sets->is_2d ? 2 : 3, "limb");
    if (geometry) {
        raise_inertia(set, index, sets->is_2d, &geometry->header->mass_properties);
    }
    ShapeData data;
    keel_shape shape = shape_store_add(store, geometry);
    if (!shape.kind || !shape_store_data(store, &shape, 1, &data)) {
        return false;
    }
    shape_store_add_user(store, &shape);
    set->shapes[index] = shape;
    set->volumes[index] = data.mass;
    describe_hull(set, part, &data, sets->is_2d, hull);
    return true;
}

static bool make_hulls(HullSets *sets, const Model *model, HullSet *set) {
    BoneHull hulls[MAX_HULLS];
    uint32_t count = set->anatomy->count;
    float volume = 0, sum = 0;
    for (uint32_t i = 0; i < count; i++) {
        if (!make_hull(sets, set, i, &hulls[i])) {
            return FAIL_IN("the hull on bone \"%s\"", model->nodes[set->anatomy->parts[i].node].name);
        }
        volume += set->volumes[i];
    }
    for (uint32_t i = 0; i < count; i++) {
        sum += fmaxf(set->volumes[i], MIN_MASS_SHARE * volume);
    }
    for (uint32_t i = 0; i < count; i++) {
        hulls[i].mass_share = set->mass_shares[i] = fmaxf(set->volumes[i], MIN_MASS_SHARE * volume) / sum;
    }
    if (!range_pool_take(&sets->rows, count, &set->first_hull)) {
        return FAIL("the world has no room for more hulls");
    }
    buffer_upload(sets->device, &sets->all_hulls, set->first_hull * sizeof *hulls, hulls, count * sizeof *hulls);
    return device_ok(sets->device);
}

static bool list_node_limbs(HullSets *sets, const Model *model, HullSet *set) {
    uint32_t *limbs = NEW(uint32_t, model->node_count);
    bool ok = limbs && (range_pool_take(&sets->node_rows, model->node_count, &set->first_node_limb) ||
                        FAIL("the world has no room for more hulls"));
    set->node_count = ok ? model->node_count : 0;
    for (uint32_t node = 0; node < set->node_count; node++) {
        limbs[node] = anatomy_owner_of(set->anatomy, model, (int32_t)node);
    }
    buffer_upload(sets->device, &sets->node_limbs, set->first_node_limb * sizeof *limbs, limbs,
                  set->node_count * sizeof *limbs);
    free(limbs);
    return ok;
}

// `anatomy` is shared with the model's other sizes, or NULL for its first.
static const HullSet *add_set(HullSets *sets, const CharacterAsset *asset, HullSize size, Anatomy *anatomy) {
    HullSet *set = NEW(HullSet, 1);
    Anatomy *own = anatomy ? NULL : NEW(Anatomy, 1);
    if (set && (anatomy || (own && anatomy_fit(asset->model, &asset->rig, own)))) {
        *set = (HullSet){asset->serial, size, own ? own : anatomy, .layout = layout_of(size), .first_hull = NO_INDEX};
        if (list_node_limbs(sets, asset->model, set) && make_hulls(sets, asset->model, set) &&
            ARRAY_PUSH(sets->list, set)) {
            return set;
        }
        discard_set(sets, set);
        return NULL;
    }
    free(own);
    free(set);
    return NULL;
}

const HullSet *hull_set_find(HullSets *sets, const Character *character) {
    HullSize size = ragdoll_is_limp(&character->ragdoll) ? character->ragdoll.size : hull_size_of(sets, character);
    return hull_set_of_size(sets, character->asset, size);
}

const HullSet *hull_set_of_size(HullSets *sets, const CharacterAsset *asset, HullSize size) {
    Anatomy *anatomy = NULL;
    for (uint32_t i = 0; i < sets->list.count; i++) {
        HullSet *set = sets->list.items[i];
        if (set->asset_serial == asset->serial) {
            if (memcmp(&set->size, &size, sizeof size) == 0) {
                set->idle_ticks = 0;
                return set;
            }
            anatomy = set->anatomy;
        }
    }
    return add_set(sets, asset, size, anatomy);
}
