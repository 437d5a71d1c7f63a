// Finds the hips, the spine and the head, once the limbs are known.
#include "asset/humanoid/finder.h"

// As fractions of the distance from the hip joints to the shoulder joints.
static const float PELVIS_SIZE = 0.6F, MIDLINE_WIDTH = 0.3F;

typedef struct Torso {
    vec3s base, up; // between the hip joints, and towards the shoulders
    float length;
} Torso;

static vec3s between(const Finder *finder, HumanBone bone) {
    return glms_vec3_center(finder_position(finder, finder->map->nodes[human_sided(bone, HUMAN_LEFT)]),
                            finder_position(finder, finder->map->nodes[human_sided(bone, HUMAN_RIGHT)]));
}

static float height_of(const Finder *finder, const Torso *torso, int32_t node) {
    return glms_vec3_dot(glms_vec3_sub(finder_position(finder, node), torso->base), torso->up);
}

static float from_base(const Finder *finder, const Torso *torso, int32_t node) {
    return glms_vec3_distance(finder_position(finder, node), torso->base);
}

static bool is_in_limb(const Finder *finder, int32_t node) {
    for (int bone = HUMAN_SHOULDER; bone < HUMAN_BONE_COUNT; bone++) {
        if (finder->map->nodes[bone] >= 0 && model_in_subtree(finder->model, node, finder->map->nodes[bone])) {
            return true;
        }
    }
    return false;
}

// A head that is no higher than the shoulders is the heaviest child of the chest on the midline.
static int32_t find_hunched_head(const Finder *finder, const Torso *torso, int32_t chest) {
    const int32_t *arms = &finder->map->nodes[HUMAN_UPPER_ARM];
    int32_t head = -1;
    for (int32_t i = chest + 1; i < (int32_t)finder->model->node_count; i++) {
        float aside = finder_distance(finder, i, arms[0]) - finder_distance(finder, i, arms[HUMAN_SIDE_BONES]);
        if (finder->model->nodes[i].parent == chest && finder->is_candidate[i] && !is_in_limb(finder, i) &&
            fabsf(aside) < 0.1F * torso->length && height_of(finder, torso, i) > 0.9F * torso->length &&
            finder->masses[i] > (head < 0 ? 0 : finder->masses[head]) &&
            !finder_is_named(finder, i, "cape cloak* back* spine")) {
            head = i;
        }
    }
    return head;
}

// With no name, the head is the bone that carries the most vertices on the way to the highest bone of the midline.
static int32_t find_head(const Finder *finder, const Torso *torso, int32_t chest) {
    int32_t top = -1;
    for (int32_t i = 0; i < (int32_t)finder->model->node_count; i++) {
        if (!finder->is_candidate[i] || is_in_limb(finder, i)) {
            continue;
        }
        if (finder_is_named(finder, i, "head skull") && !finder_is_helper(finder, i)) {
            return i;
        }
        vec3s aside = perpendicular_part(glms_vec3_sub(finder_position(finder, i), torso->base), torso->up);
        if (glms_vec3_norm(aside) < 2 * MIDLINE_WIDTH * torso->length && i != chest &&
            height_of(finder, torso, i) > (top < 0 ? torso->length : height_of(finder, torso, top))) {
            top = i;
        }
    }
    if (top < 0) {
        return chest < 0 ? -1 : find_hunched_head(finder, torso, chest);
    }
    NodeChain path = finder_chain(finder, chest < 0 ? -1 : finder_fork(finder, chest, top), top);
    int32_t head = path.count > 0 ? path.nodes[MIN(path.count - 1, 1)] : -1;
    for (int i = 0; i < path.count; i++) {
        bool is_high = height_of(finder, torso, path.nodes[i]) > torso->length;
        bool is_better =
            finder->masses[path.nodes[i]] > finder->masses[head] || height_of(finder, torso, head) <= torso->length;
        head = is_high && is_better ? path.nodes[i] : head;
    }
    return head;
}

static int32_t find_hips(const Finder *finder, const Torso *torso, int32_t top) {
    const ModelNode *nodes = finder->model->nodes;
    int32_t hips = finder_fork(finder, top,
                               finder_fork(finder, finder->map->nodes[human_sided(HUMAN_THIGH, HUMAN_LEFT)],
                                           finder->map->nodes[human_sided(HUMAN_THIGH, HUMAN_RIGHT)]));
    float near = PELVIS_SIZE * torso->length;
    if (hips < 0 || from_base(finder, torso, hips) > near) { // the legs hang from the root
        NodeChain path = finder_chain(finder, hips, top);
        for (int i = 0; i < path.count; i++) {
            bool is_nearer = hips < 0 || from_base(finder, torso, path.nodes[i]) < from_base(finder, torso, hips);
            hips = is_nearer && path.nodes[i] != finder->map->nodes[HUMAN_HEAD] ? path.nodes[i] : hips;
        }
    }
    // 3ds Max's Biped hangs the thighs from the first bone of the spine.
    while (hips >= 0 && nodes[hips].parent >= 0 && !finder_is_named(finder, hips, "hip hips pelvis") &&
           (finder->masses[nodes[hips].parent] > 0 || finder_is_named(finder, nodes[hips].parent, "hip hips pelvis")) &&
           from_base(finder, torso, nodes[hips].parent) < near) {
        hips = nodes[hips].parent;
    }
    return hips;
}

// The place in the path of the bone that the arms hang from, or of the last one below them. -1 if there is no spine.
static int find_chest(const Finder *finder, const Torso *torso, const NodeChain *path, int32_t fork) {
    int chest = -1;
    for (int i = 0; i < path->count && path->nodes[i] != finder->map->nodes[HUMAN_HEAD]; i++) {
        if (finder_is_named(finder, path->nodes[i], "neck")) {
            break;
        }
        if (path->nodes[i] == fork) {
            return i;
        }
        chest = height_of(finder, torso, path->nodes[i]) < torso->length ? i : chest;
    }
    return chest;
}

void find_trunk(const Finder *finder) {
    int32_t *nodes = finder->map->nodes;
    Torso torso = {.base = between(finder, HUMAN_THIGH)};
    torso.length = glms_vec3_distance(between(finder, HUMAN_UPPER_ARM), torso.base);
    torso.up = unit(glms_vec3_sub(between(finder, HUMAN_UPPER_ARM), torso.base));
    int32_t fork = finder_fork(finder, nodes[human_sided(HUMAN_UPPER_ARM, HUMAN_LEFT)],
                               nodes[human_sided(HUMAN_UPPER_ARM, HUMAN_RIGHT)]);
    nodes[HUMAN_HEAD] = find_head(finder, &torso, fork);
    int32_t top = nodes[HUMAN_HEAD] >= 0 ? nodes[HUMAN_HEAD] : fork;
    nodes[HUMAN_HIPS] = find_hips(finder, &torso, top);
    if (nodes[HUMAN_HIPS] >= 0 && fork >= 0 && !model_in_subtree(finder->model, top, nodes[HUMAN_HIPS])) {
        top = fork;
    }
    NodeChain path = finder_chain(finder, nodes[HUMAN_HIPS], top);
    int chest = find_chest(finder, &torso, &path, fork);
    nodes[HUMAN_SPINE] = chest > 0 ? path.nodes[0] : -1;
    nodes[HUMAN_CHEST] = chest >= 0 ? path.nodes[chest] : -1;
    nodes[HUMAN_NECK] = chest + 2 < path.count ? path.nodes[chest + 1] : -1;
}
