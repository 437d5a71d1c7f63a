// Chooses a model's ragdoll parts from its rig, and fits a convex hull to each part's skin.
#include "character/ragdoll/anatomy.h"

#include "animation/affine.h"
#include "asset/model/pose.h"

// Fractions of the model's height.
#define MIN_PART_RADIUS 0.015F
#define MIN_BRANCH_LENGTH 0.2F
// The chest pivots at the bone that is nearest to this fraction of the way from the hips to the shoulders.
#define WAIST 0.4F
#define MIN_BEND 0.26F // radians; a straighter limb does not reveal its hinge axis

// The support points, in each of the fixed directions, of a set of skinned vertices.
typedef struct ExtremePoints {
    uint32_t count;
    vec3s points[PART_POINTS];
} ExtremePoints;

typedef struct AnatomyFitting {
    const Model *model;
    const Rig *rig;
    Anatomy *anatomy;
    Affine *worlds;
    ExtremePoints *skins;
    int32_t trunk; // a node that is kept in the hips' part, or -1
} AnatomyFitting;

// The directions to a cube's faces, edges and corners. Direction PART_POINTS - 1 - i is the opposite of i.
static vec3s direction_of(int index) {
    int cell = index + (index >= PART_POINTS / 2), x = cell % 3 - 1, y = cell / 3 % 3 - 1, z = cell / 9 - 1;
    return glms_vec3_normalize((vec3s){{(float)x, (float)y, (float)z}});
}

static void skin_add(ExtremePoints *skin, vec3s point) {
    for (int i = 0; i < PART_POINTS; i++) {
        if (!skin->count || glms_vec3_dot(glms_vec3_sub(point, skin->points[i]), direction_of(i)) > 0) {
            skin->points[i] = point;
        }
    }
    skin->count++;
}

static void skin_merge(ExtremePoints *skin, const ExtremePoints *other) {
    for (int i = 0; other->count && i < PART_POINTS; i++) {
        skin_add(skin, other->points[i]);
    }
}

static float width_along(const vec3s points[PART_POINTS], int index) {
    return glms_vec3_dot(glms_vec3_sub(points[index], points[PART_POINTS - 1 - index]), direction_of(index));
}

// Hair, a cape or a tail that swings on springs is no part of a rigid limb.
static bool is_on_spring(const Model *model, int32_t node) {
    while (model->springs.bones.count && node >= 0 && !springs_swing(&model->springs, (uint32_t)node)) {
        node = model->nodes[node].parent;
    }
    return model->springs.bones.count && node >= 0;
}

static void gather_skins(const AnatomyFitting *fitting) {
    const Model *model = fitting->model;
    for (uint32_t index = 0; index < model->mesh_count; index++) {
        const ModelMesh *mesh = &model->meshes[index];
        for (uint32_t i = 0; i < mesh->vertex_count && !(fitting->rig->hidden && fitting->rig->hidden[index]); i++) {
            const ModelVertex *vertex = &mesh->vertices[i];
            vec3s point;
            model_skin_vertex(model, fitting->worlds, vertex, point.raw);
            uint32_t node = model_dominant_node(model, vertex);
            if (!is_on_spring(model, (int32_t)node)) {
                skin_add(&fitting->skins[node], point);
            }
        }
    }
}

// A node of -1 is ignored. Returns `a` if the two have no common ancestor.
static int32_t common_ancestor(const Model *model, int32_t a, int32_t b) {
    for (int32_t above = a; above >= 0; above = model->nodes[above].parent) {
        if (model_in_subtree(model, b, above)) {
            return above;
        }
    }
    return a >= 0 ? a : b;
}

uint32_t anatomy_owner_of(const Anatomy *anatomy, const Model *model, int32_t node) {
    for (; node >= 0; node = model->nodes[node].parent) {
        for (uint32_t i = 0; i < anatomy->count; i++) {
            if (anatomy->parts[i].node == (uint32_t)node) {
                return i;
            }
        }
    }
    return NO_INDEX;
}

uint32_t anatomy_part_of(const Anatomy *anatomy, const Model *model, int32_t node) {
    uint32_t part = anatomy_owner_of(anatomy, model, node);
    return part == NO_INDEX ? 0 : part;
}

// A parent of NO_INDEX means the part that contains the node. Returns the node's part, which may already exist.
static uint32_t add_part(const AnatomyFitting *fitting, int32_t node, PartKind kind, uint32_t parent) {
    Anatomy *anatomy = fitting->anatomy;
    uint32_t carrier = anatomy_part_of(anatomy, fitting->model, node);
    if (node < 0 || node == fitting->trunk || anatomy->count == MAX_HULLS ||
        (anatomy->count && (anatomy->parts[carrier].node == (uint32_t)node || is_on_spring(fitting->model, node)))) {
        return carrier;
    }
    anatomy->parts[anatomy->count] =
        (Part){kind, (uint32_t)node, parent == NO_INDEX ? carrier : parent, .standing = fitting->worlds[node],
               .pivot = affine_origin(&fitting->worlds[node])};
    return anatomy->count++;
}

static int32_t find_hips(const AnatomyFitting *fitting) {
    const Rig *rig = fitting->rig;
    int32_t hips = rig->head;
    for (uint32_t i = 0; i < rig->leg_count; i++) {
        hips = common_ancestor(fitting->model, hips, rig->legs[i].upper);
    }
    for (int32_t node = 0; rig->leg_count == 0 && node < (int32_t)fitting->model->node_count; node++) {
        hips = fitting->skins[node].count ? common_ancestor(fitting->model, hips, node) : hips;
    }
    return MAX(hips, 0);
}

static int32_t find_chest(const AnatomyFitting *fitting, int32_t hips) {
    const Rig *rig = fitting->rig;
    const RigChain *fore = rig->arm_count ? rig->arms : rig->leg_count > 2 ? &rig->legs[2] : NULL;
    int32_t top = fore ? common_ancestor(fitting->model, rig->head, fore->upper) : -1, chest = -1;
    if (!fore || !model_in_subtree(fitting->model, top, hips)) {
        return -1;
    }
    vec3s waist =
        glms_vec3_lerp(affine_origin(&fitting->worlds[hips]), affine_origin(&fitting->worlds[fore->upper]), WAIST);
    float nearest = INFINITY;
    for (int32_t node = top; node != hips; node = fitting->model->nodes[node].parent) {
        float distance = glms_vec3_distance(affine_origin(&fitting->worlds[node]), waist);
        chest = distance < nearest ? node : chest;
        nearest = fminf(distance, nearest);
    }
    return chest;
}

// Adds an arm's or a leg's three parts. `first` is the kind of the upper one.
static void add_chain(const AnatomyFitting *fitting, RigChain chain, PartKind first) {
    uint32_t middle = add_part(fitting, chain.lower, first + 1, add_part(fitting, chain.upper, first, NO_INDEX));
    add_part(fitting, chain.end, first + 2, middle);
    vec3s knee = affine_origin(&fitting->worlds[chain.lower]);
    vec3s upper = glms_vec3_normalize(glms_vec3_sub(knee, affine_origin(&fitting->worlds[chain.upper])));
    vec3s lower = glms_vec3_normalize(glms_vec3_sub(affine_origin(&fitting->worlds[chain.end]), knee));
    Part *part = &fitting->anatomy->parts[middle];
    part->hinge = glms_vec3_cross(upper, lower);
    part->bend = atan2f(glms_vec3_norm(part->hinge), glms_vec3_dot(upper, lower));
    if (part->bend < MIN_BEND) {
        part->hinge = glms_vec3_cross(upper, (vec3s){{0, 0, first == PART_THIGH ? -1.0F : 1.0F}});
    }
    part->hinge = glms_vec3_normalize(part->hinge);
}

static bool carries_a_part(const AnatomyFitting *fitting, int32_t node) {
    bool carries = false;
    for (uint32_t i = 0; i < fitting->anatomy->count; i++) {
        carries |= model_in_subtree(fitting->model, (int32_t)fitting->anatomy->parts[i].node, node);
    }
    return carries;
}

// A long branch such as a tail gets its own part, or it would inflate the hull of the hips or chest.
static void add_long_branches(const AnatomyFitting *fitting) {
    const Model *model = fitting->model;
    for (int32_t node = 0; node < (int32_t)model->node_count; node++) {
        uint32_t carrier = anatomy_owner_of(fitting->anatomy, model, node);
        if (carrier == NO_INDEX || fitting->anatomy->parts[carrier].kind > PART_CHEST || !model->nodes[node].is_bone ||
            carries_a_part(fitting, node)) {
            continue;
        }
        ExtremePoints branch = {0};
        for (int32_t below = node; below < (int32_t)model->node_count; below++) {
            if (model_in_subtree(model, below, node)) {
                skin_merge(&branch, &fitting->skins[below]);
            }
        }
        float length = 0;
        for (int i = 0; i < PART_POINTS / 2; i++) {
            length = fmaxf(length, width_along(branch.points, i));
        }
        if (length > MIN_BRANCH_LENGTH * fitting->rig->height) {
            add_part(fitting, node, PART_OTHER, NO_INDEX);
        }
    }
}

static void choose_parts(const AnatomyFitting *fitting) {
    const Rig *rig = fitting->rig;
    int32_t hips = find_hips(fitting);
    fitting->anatomy->count = 0;
    add_part(fitting, hips, PART_HIPS, 0);
    add_part(fitting, find_chest(fitting, hips), PART_CHEST, NO_INDEX);
    add_part(fitting, rig->head, PART_HEAD, NO_INDEX);
    for (uint32_t i = 0; i < rig->leg_count; i++) {
        add_chain(fitting, rig->legs[i], PART_THIGH);
    }
    for (uint32_t i = 0; i < rig->arm_count; i++) {
        add_chain(fitting, rig->arms[i], PART_UPPER_ARM);
    }
    add_long_branches(fitting);
}

static ExtremePoints skin_of_part(const AnatomyFitting *fitting, uint32_t index) {
    ExtremePoints skin = {0};
    for (uint32_t node = 0; node < fitting->model->node_count; node++) {
        if (anatomy_part_of(fitting->anatomy, fitting->model, (int32_t)node) == index) {
            skin_merge(&skin, &fitting->skins[node]);
        }
    }
    return skin;
}

// A minimum radius gives volume to a part whose skin is flat or missing.
static void fit_part_hull(const AnatomyFitting *fitting, uint32_t index) {
    Part *part = &fitting->anatomy->parts[index];
    ExtremePoints skin = skin_of_part(fitting, index);
    for (int i = 0; i < PART_POINTS; i++) {
        glm_vec3_muladds(skin.count ? skin.points[i].raw : part->pivot.raw, 1.0F / PART_POINTS, part->middle.raw);
    }
    float thinnest = MIN_PART_RADIUS * (fitting->rig->height > 0 ? fitting->rig->height : 1);
    for (int i = 0; i < PART_POINTS; i++) {
        skin_add(&skin, glms_vec3_add(part->middle, glms_vec3_scale(direction_of(i), thinnest)));
    }
    // Some rigs have the hips' bone outside its skin, behind the back or between the feet. No joint holds it, so it
    // would come to rest under the floor.
    for (int i = 0; index == HIPS_HULL && i < PART_POINTS; i++) {
        vec3s point = glms_vec3_add(part->pivot, glms_vec3_scale(direction_of(i), 2 * thinnest));
        point.y = fmaxf(point.y, fitting->rig->floor);
        skin_add(&skin, point);
    }
    for (int i = 0; i < PART_POINTS; i++) {
        part->points[i] = skin.points[i];
    }
}

// The node of the largest part that is a child of the hips.
static int32_t find_trunk(const AnatomyFitting *fitting) {
    int32_t trunk = -1;
    float largest = 0;
    for (uint32_t index = 1; index < fitting->anatomy->count; index++) {
        const Part *part = &fitting->anatomy->parts[index];
        ExtremePoints skin = skin_of_part(fitting, index);
        float size = 0;
        for (int i = 0; part->parent == 0 && i < PART_POINTS / 2; i++) {
            size += width_along(skin.points, i);
        }
        trunk = size > largest ? (int32_t)part->node : trunk;
        largest = fmaxf(size, largest);
    }
    return trunk;
}

static bool parts_overlap(const Part *a, const Part *b) {
    bool overlap = true;
    for (int i = 0; i < PART_POINTS; i++) {
        overlap &= glms_vec3_dot(glms_vec3_sub(a->points[i], b->points[PART_POINTS - 1 - i]), direction_of(i)) > 0;
    }
    return overlap;
}

static void pose_standing(const AnatomyFitting *fitting, Transform *locals) {
    const Rig *rig = fitting->rig;
    const float *q = rig->rotation;
    Affine upright = affine_from_transform(&(Transform){.rotation = {q[0], q[1], q[2], q[3]}, .scale = {1, 1, 1}});
    model_sample(fitting->model, rig->roles[ROLE_IDLE].clip, rig->roles[ROLE_IDLE].start, locals);
    model_compose(fitting->model, locals, fitting->worlds);
    for (uint32_t node = 0; node < fitting->model->node_count; node++) {
        fitting->worlds[node] = affine_multiply(&upright, &fitting->worlds[node]);
    }
}

bool anatomy_fit(const Model *model, const Rig *rig, Anatomy *anatomy) {
    AnatomyFitting fitting = {
        model, rig, anatomy, NEW(Affine, model->node_count), NEW(ExtremePoints, model->node_count), -1};
    Transform *locals = NEW(Transform, model->node_count);
    bool ok = fitting.worlds && fitting.skins && locals;
    anatomy->count = 0;
    if (ok) {
        pose_standing(&fitting, locals);
        gather_skins(&fitting);
        choose_parts(&fitting);
    }
    // Hips with no skin would be a tiny body that the limbs whip about, so they absorb the trunk.
    if (anatomy->count > 1 && skin_of_part(&fitting, 0).count == 0) {
        fitting.trunk = find_trunk(&fitting);
        choose_parts(&fitting);
    }
    for (uint32_t i = 0; i < anatomy->count; i++) {
        fit_part_hull(&fitting, i);
        for (uint32_t other = 0; other < i; other++) {
            anatomy->parts[i].overlaps |= (uint32_t)parts_overlap(&anatomy->parts[i], &anatomy->parts[other]) << other;
        }
    }
    free(fitting.worlds);
    free(fitting.skins);
    free(locals);
    return ok;
}
