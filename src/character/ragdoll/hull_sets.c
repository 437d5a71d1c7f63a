// Turns a model's anatomy into hulls of a character's size.
#include "animation/affine.h"
#include "character/character_system_internal.h"
#include "physics/shape/geometry.h"

#include <string.h>

#define SIZE_STEP 0.02F
// No limb has less than this share of the volume's mass, since joints between very unequal bodies stretch.
#define LIGHTEST_LIMB 0.025F
// A limb's radius of gyration is at least this share of the way to its furthest joint. A bone with little skin would
// otherwise be a speck on a long lever, which spins faster than the solver can follow and blows the ragdoll apart.
#define LEAST_GYRATION 0.4F

void hulls_free(Hulls *hulls) {
    for (uint32_t i = 0; i < hulls->sets.count; i++) {
        HullSet *set = hulls->sets.items[i];
        free(set->owns_anatomy ? (Anatomy *)set->anatomy : NULL);
        free(set);
    }
    free(hulls->sets.items);
    free(hulls->orders.items);
    Buffer *buffers[] = {&hulls->hull_buffer, &hulls->order_buffer, &hulls->memories, &hulls->results};
    for (size_t i = 0; i < COUNT_OF(buffers); i++) {
        buffer_free(buffers[i]);
    }
}

HullSize hull_size_of(const CharacterSystem *characters, const Character *member) {
    const MoverState *state = &member->last.state;
    HullSize size = {.quarter_turns = characters->is_flat ? (int32_t)(lroundf(state->heading / GLM_PI_2f) & 3) : 0};
    for (int axis = 0; axis < 3; axis++) {
        size.steps[axis] = (int32_t)lroundf(logf(member->fit.scale * state->stature.scale[axis]) / SIZE_STEP);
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

static void describe_hull(const HullSet *set, const Part *part, const ShapeData *blueprint, bool is_flat,
                          BoneHull *hull) {
    vec3s centre = vec3_load(blueprint->centre.position);
    vec3s middle = glms_mat3_mulv(set->layout, part->middle);
    centre.z = is_flat ? middle.z - glms_mat3_mulv(set->layout, part->pivot).z : centre.z;
    mat3s from_node = glms_mat3_mul(set->layout, affine_linear(&part->standing));
    vec3s origin = linear_solve(from_node, centre);
    *hull = (BoneHull){.first_row = blueprint->shapes->first_row, .node = part->node, .depth = is_flat ? middle.z : 0};
    for (int column = 0; column < 4; column++) {
        vec3s image = column < 3 ? linear_solve(from_node, GLMS_MAT3_IDENTITY.col[column]) : origin;
        for (int row = 0; row < 3; row++) {
            hull->into_node[4 * row + column] = image.raw[row];
        }
    }
    memcpy(hull->principal, blueprint->centre.rotation, sizeof hull->principal);
    memcpy(hull->half_size, blueprint->shapes->half_size, sizeof hull->half_size);
}

static void raise_inertia(const HullSet *set, uint32_t index, bool is_flat, Balance *balance) {
    const Part *parts = set->anatomy->parts;
    float lever = 0;
    for (uint32_t i = index; i < set->anatomy->count; i++) {
        if (i > 0 && (i == index || parts[i].parent == index)) {
            vec3s joint = glms_mat3_mulv(set->layout, glms_vec3_sub(parts[i].pivot, parts[index].pivot));
            joint.z = is_flat ? 0 : joint.z;
            lever = fmaxf(lever, glms_vec3_distance(joint, vec3_load(balance->centre.position)));
        }
    }
    for (int axis = is_flat ? 2 : 0; axis < 3; axis++) {
        balance->inertia[axis] = fmaxf(balance->inertia[axis], balance->mass * glm_pow2(LEAST_GYRATION * lever));
    }
}

// Its origin is its bone's, which is then where its body is.
static bool make_hull(CharacterSystem *characters, HullSet *set, uint32_t index, BoneHull *hull) {
    const Part *part = &set->anatomy->parts[index];
    ShapeStore *store = physics_shape_store(characters->physics);
    keel_vec3 points[PART_POINTS];
    for (int i = 0; i < PART_POINTS; i++) {
        points[i] = keel_vec3_load(glms_mat3_mulv(set->layout, glms_vec3_sub(part->points[i], part->pivot)).raw);
        points[i].z = characters->is_flat ? 0 : points[i].z;
    }
    Geometry *geometry = hull_build(points, PART_POINTS, characters->is_flat ? 2 : 3, "limb");
    if (geometry) {
        raise_inertia(set, index, characters->is_flat, &geometry->header->balance);
    }
    ShapeData blueprint;
    set->shapes[index] = shape_store_add(store, geometry);
    if (!set->shapes[index].kind || !shape_store_data(store, &set->shapes[index], 1, &blueprint)) {
        return false;
    }
    set->volumes[index] = blueprint.mass;
    describe_hull(set, part, &blueprint, characters->is_flat, hull);
    return true;
}

static bool make_hulls(CharacterSystem *characters, const Model *model, HullSet *set) {
    BoneHull hulls[MAX_HULLS];
    uint32_t count = set->anatomy->count;
    float volume = 0, sum = 0;
    for (uint32_t i = 0; i < count; i++) {
        if (!make_hull(characters, set, i, &hulls[i])) {
            return FAIL_IN("the hull on bone \"%s\"", model->nodes[set->anatomy->parts[i].node].name);
        }
        volume += set->volumes[i];
    }
    for (uint32_t i = 0; i < count; i++) {
        sum += fmaxf(set->volumes[i], LIGHTEST_LIMB * volume);
    }
    for (uint32_t i = 0; i < count; i++) {
        hulls[i].mass_share = set->mass_shares[i] = fmaxf(set->volumes[i], LIGHTEST_LIMB * volume) / sum;
    }
    set->first_hull = characters->acting.hulls.hull_count;
    characters->acting.hulls.hull_count += count;
    buffer_upload(characters->device, &characters->acting.hulls.hull_buffer, set->first_hull * sizeof *hulls, hulls,
                  count * sizeof *hulls);
    return device_ok(characters->device);
}

// The anatomy is that of the model's other sizes, or NULL for the first.
static const HullSet *add_set(CharacterSystem *characters, const CharacterAsset *asset, HullSize size,
                              const Anatomy *anatomy) {
    HullSet *set = NEW(HullSet, 1);
    Anatomy *own = anatomy ? NULL : NEW(Anatomy, 1);
    if (set && (anatomy || (own && anatomy_fit(asset->model, &asset->rig, own)))) {
        *set = (HullSet){asset->skeleton, size, own ? own : anatomy, own != NULL, .layout = layout_of(size)};
        if (make_hulls(characters, asset->model, set) && ARRAY_PUSH(characters->acting.hulls.sets, set)) {
            return set;
        }
    }
    free(own);
    free(set);
    return NULL;
}

const HullSet *hull_set_find(CharacterSystem *characters, const Character *member, HullSize size) {
    const Anatomy *anatomy = NULL;
    for (uint32_t i = 0; i < characters->acting.hulls.sets.count; i++) {
        const HullSet *set = characters->acting.hulls.sets.items[i];
        if (set->skeleton == member->asset->skeleton) {
            if (memcmp(&set->size, &size, sizeof size) == 0) {
                return set;
            }
            anatomy = set->anatomy;
        }
    }
    return add_set(characters, member->asset, size, anatomy);
}
