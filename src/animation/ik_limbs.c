// Measures a skeleton's legs and arms for IK.
#include "animation/affine.h"
#include "animation/animator_internal.h"
#include "asset/model/pose.h"

_Static_assert(LEG_COUNT == MAX_LEGS && ARM_COUNT == MAX_ARMS, "every chain of a rig has a limb");

// Fractions of a limb's length.
#define MIN_BEND 0.03f // a knee or elbow nearer than this to the limb's axis gives no bend direction
#define HEEL_OFFSET 0.05f
#define MIN_FOOT_LENGTH 0.05f
#define DEFAULT_FOOT_LENGTH 0.15f
// As a fraction of the height.
#define HUMAN_LEG 0.45f

typedef struct StandingPose {
    const SkeletonDef *def;
    Affine *worlds;
    vec3s up, forward;
} StandingPose;

static vec3s node_position(const StandingPose *pose, uint32_t node) {
    return affine_origin(&pose->worlds[node]);
}

static vec3s to_node_space(const StandingPose *pose, uint32_t node, vec3s direction) {
    return linear_solve(affine_linear(&pose->worlds[node]), direction);
}

// Finds the heel and the toe. The toe is the foot's foremost child bone, about which clips roll the foot; with no
// child, it is a point on the floor ahead of the ankle.
static void measure_sole(const StandingPose *pose, Limb *leg) {
    const Model *model = pose->def->model;
    uint32_t foot = leg->nodes[LIMB_END];
    vec3s ankle = node_position(pose, foot);
    float ankle_height = glms_vec3_dot(ankle, pose->up) - pose->def->floor;
    vec3s down = glms_vec3_scale(pose->up, -ankle_height);
    vec3s soles[] = {glms_vec3_add(down, glms_vec3_scale(pose->forward, -HEEL_OFFSET * leg->length)),
                     glms_vec3_add(down, glms_vec3_scale(pose->forward, DEFAULT_FOOT_LENGTH * leg->length))};
    float furthest = MIN_FOOT_LENGTH * leg->length;
    for (uint32_t node = foot + 1; node < model->node_count; node++) {
        vec3s to_child = glms_vec3_sub(node_position(pose, node), ankle);
        if (model->nodes[node].parent == (int32_t)foot && glms_vec3_dot(to_child, pose->forward) > furthest) {
            furthest = glms_vec3_dot(to_child, pose->forward);
            soles[SOLE_TOE] = to_child;
        }
    }
    for (int i = 0; i < 2; i++) {
        vec3_store(leg->soles[i], to_node_space(pose, foot, soles[i]));
    }
    for (int i = 0; i < CONTACT_COUNT; i++) {
        leg->contacts[i] = (ContactPoint){{foot, foot}, .height = ankle_height + glms_vec3_dot(soles[i % 2], pose->up)};
        glm_vec3_copy(leg->soles[i % 2], leg->contacts[i].points[0]);
    }
}

// A heel is often skinned to the shin as well, and would be centimetres out if it followed only the foot.
static ContactPoint contact_at(const StandingPose *pose, const ModelVertex *vertex, uint32_t node, vec3s point) {
    ContactPoint contact = {.nodes = {node, node}};
    for (int i = 0; i < 4; i++) {
        uint32_t other = vertex->weights[i] > contact.mix ? pose->def->model->bindings[vertex->bindings[i]].node : node;
        contact.nodes[1] = other == node ? contact.nodes[1] : other;
        contact.mix = other == node ? contact.mix : vertex->weights[i];
    }
    for (int i = 0; i < 2; i++) {
        vec3s offset = glms_vec3_sub(point, node_position(pose, contact.nodes[i]));
        vec3_store(contact.points[i], to_node_space(pose, contact.nodes[i], offset));
    }
    return contact;
}

static void consider_vertex(const StandingPose *pose, const ModelVertex *vertex, uint32_t node, Limb *leg,
                            float *extents) {
    // Directions (left, up, forward) of the skin's extreme vertices: the heel, the sole's corners and the toe. The last
    // four find the ball, which is lowest once the toes bend, so they take only the foot bone's own vertices.
    enum { FIRST_OF_BALL = 8 };
    static const vec3s directions[CONTACT_COUNT] = {{{0, -0.5f, -1}},    {{0.2f, -1, -0.2f}}, {{-0.2f, -1, -0.2f}},
                                                    {{0.2f, -1, 0.2f}},  {{-0.2f, -1, 0.2f}}, {{0, -1, 1}},
                                                    {{0, -0.2f, 1}},     {{0, 0.6f, 1}},      {{0.2f, -1, 0.2f}},
                                                    {{-0.2f, -1, 0.2f}}, {{0, -1, 1}},        {{0, -0.2f, 1}}};
    // Measure along the foot, which may point outwards.
    vec3s toe = glms_mat3_mulv(affine_linear(&pose->worlds[leg->nodes[LIMB_END]]), vec3_load(leg->soles[SOLE_TOE]));
    toe = glms_vec3_normalize(without_part_along(toe, pose->up));
    mat3s axes = {.col = {glms_vec3_cross(pose->up, toe), pose->up, toe}};
    vec3s point;
    model_skin_vertex(pose->def->model, pose->worlds, vertex, point.raw);
    for (int i = 0; i < (node == leg->nodes[LIMB_END] ? CONTACT_COUNT : FIRST_OF_BALL); i++) {
        float extent = glms_vec3_dot(point, glms_mat3_mulv(axes, directions[i]));
        if (extent > extents[i]) {
            extents[i] = extent;
            leg->contacts[i] = contact_at(pose, vertex, node, point);
        }
    }
}

// Boots and paws extend far beyond their bones, so a skinned foot takes its contact points from its vertices.
static void find_contact_points(const StandingPose *pose, Limb *leg) {
    const Model *model = pose->def->model;
    float extents[CONTACT_COUNT];
    for (int i = 0; i < CONTACT_COUNT; i++) {
        extents[i] = -INFINITY;
    }
    for (uint32_t m = 0; m < model->mesh_count; m++) {
        bool is_hidden = pose->def->hidden && pose->def->hidden[m];
        for (uint32_t v = 0; !is_hidden && v < model->meshes[m].vertex_count; v++) {
            const ModelVertex *vertex = &model->meshes[m].vertices[v];
            uint32_t node = model_dominant_node(model, vertex);
            if (model_in_subtree(model, (int32_t)node, (int32_t)leg->nodes[LIMB_END])) {
                consider_vertex(pose, vertex, node, leg, extents);
            }
        }
    }
    for (int i = 1; i < CONTACT_COUNT && isfinite(extents[0]); i++) {
        leg->contacts[i] = isfinite(extents[i]) ? leg->contacts[i] : leg->contacts[0];
    }
}

static bool measure_limb(const StandingPose *pose, RigChain chain, bool is_leg, Limb *limb) {
    const char *kind = is_leg ? "a leg" : "an arm";
    if (MIN(MIN(chain.upper, chain.lower), chain.end) < 0 ||
        MAX(MAX(chain.upper, chain.lower), chain.end) >= (int64_t)pose->def->model->node_count ||
        chain.upper == chain.lower || chain.lower == chain.end || chain.end == chain.upper) {
        return FAIL("%s must be three of the model's nodes, not %d, %d and %d", kind, chain.upper, chain.lower,
                    chain.end);
    }
    *limb = (Limb){.nodes = {(uint32_t)chain.upper, (uint32_t)chain.lower, (uint32_t)chain.end}};
    vec3s base = node_position(pose, limb->nodes[LIMB_UPPER]),
          knee = glms_vec3_sub(node_position(pose, limb->nodes[LIMB_LOWER]), base);
    vec3s end = glms_vec3_sub(node_position(pose, limb->nodes[LIMB_END]), base);
    if (!(glms_vec3_norm(knee) > 0 && glms_vec3_distance(knee, end) > 0)) {
        *limb = (Limb){0}; // a bone of zero length cannot bend, so IK ignores the limb
        return true;
    }
    limb->length = glms_vec3_norm(knee) + glms_vec3_distance(knee, end);
    vec3s bend = without_part_along(knee, glms_vec3_normalize(end));
    if (glms_vec3_norm(bend) < MIN_BEND * limb->length) {
        bend = glms_vec3_scale(pose->forward, is_leg ? 1 : -1);
    }
    vec3_store(limb->bend, to_node_space(pose, limb->nodes[LIMB_UPPER], bend));
    if (is_leg) {
        measure_sole(pose, limb);
        find_contact_points(pose, limb);
    }
    return true;
}

// Packs the usable legs at the start of the legs' range, and likewise the arms.
static bool measure_limbs(const StandingPose *pose, LimbSet *set) {
    const SkeletonDef *def = pose->def;
    Limb *leg = set->limbs, *arm = set->limbs + LEG_COUNT;
    for (uint32_t i = 0; i < def->leg_count; i++) {
        if (!measure_limb(pose, def->legs[i], true, leg)) {
            return false;
        }
        set->size = fmaxf(set->size, fmaxf(leg->length, HUMAN_LEG * def->height));
        leg += leg->length > 0;
    }
    for (uint32_t i = 0; i < def->arm_count; i++) {
        if (!measure_limb(pose, def->arms[i], false, arm)) {
            return false;
        }
        vec3s left = glms_vec3_cross(pose->up, pose->forward);
        arm->side = glms_vec3_dot(node_position(pose, arm->nodes[LIMB_UPPER]), left) < 0 ? -1 : 1;
        arm += arm->length > 0;
    }
    return true;
}

// For each node, the limb bone that moves it: itself, or its nearest ancestor that is one.
static void map_limb_bones(const Model *model, const LimbSet *set, uint32_t *limb_bones) {
    for (uint32_t node = 0; node < model->node_count; node++) {
        limb_bones[node] = model->nodes[node].parent < 0 ? NO_INDEX : limb_bones[model->nodes[node].parent];
        for (uint32_t bone = 0; bone < LIMB_COUNT * BONES_PER_LIMB; bone++) {
            const Limb *limb = &set->limbs[bone / BONES_PER_LIMB];
            limb_bones[node] = limb->length > 0 && limb->nodes[bone % BONES_PER_LIMB] == node ? bone : limb_bones[node];
        }
    }
}

bool skeleton_append_limbs(Animator *animator, HostSkeleton *skeleton, const SkeletonDef *def) {
    skeleton->limb_set = NO_INDEX;
    if (def->leg_count > LEG_COUNT || def->arm_count > ARM_COUNT) {
        return FAIL("a skeleton may have at most %d legs and %d arms", LEG_COUNT, ARM_COUNT);
    }
    if (def->leg_count + def->arm_count == 0) {
        return true;
    }
    const Model *model = def->model;
    StandingPose pose = {def, NEW(Affine, model->node_count), vec3_load(skeleton->shared.up),
                         vec3_load(skeleton->shared.forward)};
    Transform *locals = NEW(Transform, model->node_count);
    uint32_t *limb_bones = NEW(uint32_t, model->node_count);
    LimbSet set = {.floor = def->floor};
    bool ok = pose.worlds && locals && limb_bones;
    if (ok) {
        model_sample(model, def->clip_count ? def->clips->clip : -1, def->clip_count ? def->clips->start : 0, locals);
        model_compose(model, locals, pose.worlds);
        ok = measure_limbs(&pose, &set);
    }
    if (ok) {
        map_limb_bones(model, &set, limb_bones);
        ok = table_append(animator->device, &animator->parents, limb_bones, model->node_count, sizeof *limb_bones,
                          &set.first_limb_bone) &&
             table_append(animator->device, &animator->limb_sets, &set, 1, sizeof set, &skeleton->limb_set);
        skeleton->first_limb_bone = set.first_limb_bone;
    }
    free(pose.worlds);
    free(locals);
    free(limb_bones);
    return ok;
}
