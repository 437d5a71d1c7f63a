// Measures a skeleton's legs and arms for IK.
#include "animation/affine.h"
#include "animation/internal.h"
#include "asset/model_pose.h"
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
        leg->sole_heights[i] = ankle_height + glms_vec3_dot(soles[i], standing->up);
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
