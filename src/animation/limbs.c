// Measures a skeleton's legs and arms for IK.
#include "animation/affine.h"
#include "animation/internal.h"
#include "asset/model/pose.h"
#include "kernels/animation/ik/tables.h"

_Static_assert(LEG_COUNT == MAX_LEGS && ARM_COUNT == MAX_ARMS, "every chain of a rig has a limb");

// Shares of a limb's length.
#define CLEAR_BEND 0.03f // a joint that stands out less than this does not show which way it bends
#define HEEL_BEHIND 0.05f
#define SHORTEST_FOOT 0.05f
#define USUAL_FOOT 0.15f

typedef struct Standing {
    const SkeletonDef *def;
    Affine *worlds;
    vec3s up, forward;
} Standing;

static vec3s node_at(const Standing *standing, uint32_t node) {
    return affine_origin(&standing->worlds[node]);
}

static vec3s into_node(const Standing *standing, uint32_t node, vec3s direction) {
    return linear_solve(affine_linear(&standing->worlds[node]), direction);
}

// The toe is the foot's foremost child, about which clips roll it; with none, a point on the floor ahead of the ankle.
static void measure_sole(const Standing *standing, Limb *leg) {
    const Model *model = standing->def->model;
    uint32_t foot = leg->nodes[2];
    vec3s ankle = node_at(standing, foot);
    float ankle_height = glms_vec3_dot(ankle, standing->up) - standing->def->floor;
    vec3s down = glms_vec3_scale(standing->up, -ankle_height);
    vec3s soles[] = {glms_vec3_add(down, glms_vec3_scale(standing->forward, -HEEL_BEHIND * leg->length)),
                     glms_vec3_add(down, glms_vec3_scale(standing->forward, USUAL_FOOT * leg->length))};
    float furthest = SHORTEST_FOOT * leg->length;
    for (uint32_t node = foot + 1; node < model->node_count; node++) {
        vec3s way = glms_vec3_sub(node_at(standing, node), ankle);
        if (model->nodes[node].parent == (int32_t)foot && glms_vec3_dot(way, standing->forward) > furthest) {
            furthest = glms_vec3_dot(way, standing->forward);
            soles[1] = way;
        }
    }
    for (int i = 0; i < 2; i++) {
        vec3_store(leg->soles[i], into_node(standing, foot, soles[i]));
    }
    for (int i = 0; i < TREAD_COUNT; i++) {
        leg->treads[i] = (Tread){foot, .height = ankle_height + glms_vec3_dot(soles[i % 2], standing->up)};
        glm_vec3_copy(leg->soles[i % 2], leg->treads[i].point);
    }
}

static void offer_tread(const Standing *standing, const ModelVertex *vertex, uint32_t node, Limb *leg, float *reaches) {
    // To the left, up and forwards: round the heel, the sole's corners, and over the toe. The rest are for the ball,
    // which is lowest once the toes bend, and so lie on the foot's own bone.
    enum { FIRST_OF_BALL = 8 };
    static const vec3s ways[TREAD_COUNT] = {{{0, -0.5f, -1}},    {{0.2f, -1, -0.2f}}, {{-0.2f, -1, -0.2f}},
                                            {{0.2f, -1, 0.2f}},  {{-0.2f, -1, 0.2f}}, {{0, -1, 1}},
                                            {{0, -0.2f, 1}},     {{0, 0.6f, 1}},      {{0.2f, -1, 0.2f}},
                                            {{-0.2f, -1, 0.2f}}, {{0, -1, 1}},        {{0, -0.2f, 1}}};
    // A foot may stand turned out.
    vec3s toe = glms_mat3_mulv(affine_linear(&standing->worlds[leg->nodes[2]]), vec3_load(leg->soles[1]));
    toe = glms_vec3_normalize(without_part_along(toe, standing->up));
    mat3s axes = {.col = {glms_vec3_cross(standing->up, toe), standing->up, toe}};
    vec3s point;
    model_skin_vertex(standing->def->model, standing->worlds, vertex, point.raw);
    for (int i = 0; i < (node == leg->nodes[2] ? TREAD_COUNT : FIRST_OF_BALL); i++) {
        float reach = glms_vec3_dot(point, glms_mat3_mulv(axes, ways[i]));
        if (reach > reaches[i]) {
            reaches[i] = reach;
            leg->treads[i] = (Tread){.node = node};
            vec3_store(leg->treads[i].point, into_node(standing, node, glms_vec3_sub(point, node_at(standing, node))));
        }
    }
}

// Boots and paws reach far beyond their bones, so where a foot has skin, that is what meets the ground.
static void find_treads(const Standing *standing, Limb *leg) {
    const Model *model = standing->def->model;
    float reaches[TREAD_COUNT];
    for (int i = 0; i < TREAD_COUNT; i++) {
        reaches[i] = -INFINITY;
    }
    for (uint32_t m = 0; m < model->mesh_count; m++) {
        bool is_hidden = standing->def->hidden && standing->def->hidden[m];
        for (uint32_t v = 0; !is_hidden && v < model->meshes[m].vertex_count; v++) {
            const ModelVertex *vertex = &model->meshes[m].vertices[v];
            uint32_t node = model_vertex_owner(model, vertex);
            if (model_is_within(model, (int32_t)node, (int32_t)leg->nodes[2])) {
                offer_tread(standing, vertex, node, leg, reaches);
            }
        }
    }
    for (int i = 1; i < TREAD_COUNT && isfinite(reaches[0]); i++) {
        leg->treads[i] = isfinite(reaches[i]) ? leg->treads[i] : leg->treads[0];
    }
}

static bool measure_limb(const Standing *standing, RigChain chain, bool is_leg, Limb *limb) {
    const char *kind = is_leg ? "a leg" : "an arm";
    if (MIN(MIN(chain.upper, chain.lower), chain.end) < 0 ||
        MAX(MAX(chain.upper, chain.lower), chain.end) >= (int64_t)standing->def->model->node_count ||
        chain.upper == chain.lower || chain.lower == chain.end || chain.end == chain.upper) {
        return FAIL("%s must be three of the model's nodes, not %d, %d and %d", kind, chain.upper, chain.lower,
                    chain.end);
    }
    *limb = (Limb){.nodes = {(uint32_t)chain.upper, (uint32_t)chain.lower, (uint32_t)chain.end}};
    vec3s base = node_at(standing, limb->nodes[0]), knee = glms_vec3_sub(node_at(standing, limb->nodes[1]), base);
    vec3s end = glms_vec3_sub(node_at(standing, limb->nodes[2]), base);
    if (!(glms_vec3_norm(knee) > 0 && glms_vec3_distance(knee, end) > 0)) {
        *limb = (Limb){0}; // a limb with a bone of no length cannot bend, so it is left as it is animated
        return true;
    }
    limb->length = glms_vec3_norm(knee) + glms_vec3_distance(knee, end);
    vec3s bend = without_part_along(knee, glms_vec3_normalize(end));
    if (glms_vec3_norm(bend) < CLEAR_BEND * limb->length) {
        bend = glms_vec3_scale(standing->forward, is_leg ? 1 : -1);
    }
    vec3_store(limb->bend, into_node(standing, limb->nodes[0], bend));
    if (is_leg) {
        measure_sole(standing, limb);
        find_treads(standing, limb);
    }
    return true;
}

// Limbs that can bend come first among the legs, and among the arms.
static bool measure_limbs(const Standing *standing, LimbSet *set) {
    const SkeletonDef *def = standing->def;
    Limb *leg = set->limbs, *arm = set->limbs + LEG_COUNT;
    for (uint32_t i = 0; i < def->leg_count; i++) {
        if (!measure_limb(standing, def->legs[i], true, leg)) {
            return false;
        }
        leg += leg->length > 0;
    }
    for (uint32_t i = 0; i < def->arm_count; i++) {
        if (!measure_limb(standing, def->arms[i], false, arm)) {
            return false;
        }
        arm->side =
            glms_vec3_dot(node_at(standing, arm->nodes[0]), glms_vec3_cross(standing->up, standing->forward)) < 0 ? -1
                                                                                                                  : 1;
        arm += arm->length > 0;
    }
    return true;
}

static void find_carriers(const Model *model, const LimbSet *set, uint32_t *carriers) {
    for (uint32_t node = 0; node < model->node_count; node++) {
        carriers[node] = model->nodes[node].parent < 0 ? NO_INDEX : carriers[model->nodes[node].parent];
        for (uint32_t bone = 0; bone < LIMB_COUNT * BONES_PER_LIMB; bone++) {
            const Limb *limb = &set->limbs[bone / BONES_PER_LIMB];
            carriers[node] = limb->length > 0 && limb->nodes[bone % BONES_PER_LIMB] == node ? bone : carriers[node];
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
    Standing standing = {def, NEW(Affine, model->node_count), vec3_load(skeleton->shared.up),
                         vec3_load(skeleton->shared.forward)};
    Transform *locals = NEW(Transform, model->node_count);
    uint32_t *carriers = NEW(uint32_t, model->node_count);
    LimbSet set = {.floor = def->floor};
    bool ok = standing.worlds && locals && carriers;
    if (ok) {
        model_sample(model, def->clip_count ? def->clips->clip : -1, def->clip_count ? def->clips->start : 0, locals);
        model_compose(model, locals, standing.worlds);
        ok = measure_limbs(&standing, &set);
    }
    if (ok) {
        find_carriers(model, &set, carriers);
        ok = table_append(animator->device, &animator->parents, carriers, model->node_count, sizeof *carriers,
                          &set.first_carrier) &&
             table_append(animator->device, &animator->limb_sets, &set, 1, sizeof set, &skeleton->limb_set);
    }
    free(standing.worlds);
    free(locals);
    free(carriers);
    return ok;
}
