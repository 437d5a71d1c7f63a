// Finds hands and feet in a skeleton whose names say nothing, from its rest pose.
#include "asset/humanoid/finder.h"

// As fractions of the skeleton's height.
static const float SHORTEST_LEG = 0.2F, ANKLE_HEIGHT = 0.1F;

static float along(const Finder *finder, int32_t node, vec3s axis) {
    return glms_vec3_dot(finder_position(finder, node), axis);
}

// The candidate that is furthest along an axis, outside the subtrees of `not_in` and off the path to `not_above`.
static int32_t furthest(const Finder *finder, vec3s axis, const int32_t not_in[2], int32_t not_above) {
    int32_t best = -1;
    for (int32_t i = 0; i < (int32_t)finder->model->node_count; i++) {
        if (finder->is_candidate[i] && (best < 0 || along(finder, i, axis) > along(finder, best, axis)) &&
            !(not_in[0] >= 0 && model_in_subtree(finder->model, i, not_in[0])) &&
            !(not_in[1] >= 0 && model_in_subtree(finder->model, i, not_in[1])) &&
            !(not_above >= 0 && model_in_subtree(finder->model, not_above, i))) {
            best = i;
        }
    }
    return best;
}

static int count_children(const Finder *finder, int32_t node) {
    int count = 0;
    for (int32_t i = node + 1; i < (int32_t)finder->model->node_count; i++) {
        count += finder->model->nodes[i].parent == node && finder->is_candidate[i];
    }
    return count;
}

// A hand is where the fingers branch; or else it ends the two bones in a row that are most like an arm's.
static int32_t find_hand(const Finder *finder, const NodeChain *arm) {
    int32_t hand = -1;
    float best = -INFINITY;
    for (int i = 2; i < arm->count; i++) {
        if (count_children(finder, arm->nodes[i]) >= 4) {
            return arm->nodes[i];
        }
        float likeness = limb_likeness(finder_distance(finder, arm->nodes[i - 2], arm->nodes[i - 1]),
                                       finder_distance(finder, arm->nodes[i - 1], arm->nodes[i]));
        hand = likeness > best ? arm->nodes[i] : hand;
        best = fmaxf(best, likeness);
    }
    return hand;
}

// The first bone near the floor, after a thigh and a shin.
static int32_t find_foot(const Finder *finder, const NodeChain *leg, vec3s up, float ankle_height) {
    for (int i = 2; i < leg->count; i++) {
        if (along(finder, leg->nodes[i], up) < ankle_height) {
            return leg->nodes[i];
        }
    }
    return -1;
}

// The bone of a leg that hangs from the body, which is the first ancestor to lead to the top of the skeleton too.
static int32_t leg_root(const Finder *finder, int32_t toe, int32_t top, vec3s up, float hip_height) {
    NodeChain path = finder_chain(finder, finder_fork(finder, toe, top), toe);
    int first = 0;
    while (first + 3 < path.count && count_children(finder, path.nodes[first]) > 1 &&
           along(finder, path.nodes[first + 1], up) > hip_height) {
        first++; // a pelvis that carries both legs
    }
    return path.count > 0 ? path.nodes[first] : -1;
}

static LimbEnd ending_at(const Finder *finder, int32_t end) {
    return (LimbEnd){end < 0 ? -1 : finder->model->nodes[end].parent, end};
}

bool find_ends_by_shape(const Finder *finder, vec3s up, LimbEnd ends[2][2]) {
    int32_t legs[2] = {-1, -1}, toes[2], top = furthest(finder, up, legs, -1);
    float floor = 0, height = 0;
    for (int side = 0; side < 2; side++) {
        toes[side] = top < 0 ? -1 : furthest(finder, glms_vec3_negate(up), legs, top);
        if (toes[side] < 0) {
            return false;
        }
        floor = side == 0 ? along(finder, toes[0], up) : floor;
        height = along(finder, top, up) - floor;
        legs[side] = leg_root(finder, toes[side], top, up, floor + SHORTEST_LEG * height);
        if (legs[side] < 0 ||
            angle_of(glms_vec3_sub(finder_position(finder, legs[side]), finder_position(finder, toes[side])), up) >
                GLM_PI_4f) {
            return false;
        }
    }
    int32_t pelvis = finder_fork(finder, toes[0], toes[1]), fingers[2];
    vec3s across = snap_to_axis(
        perpendicular_part(glms_vec3_sub(finder_position(finder, toes[0]), finder_position(finder, toes[1])), up));
    for (int side = 0; side < 2; side++) {
        NodeChain leg = finder_chain(finder, pelvis, toes[side]);
        ends[LIMB_LEG][side] = ending_at(finder, find_foot(finder, &leg, up, floor + ANKLE_HEIGHT * height));
        fingers[side] = furthest(finder, glms_vec3_scale(across, side_sign(side)), legs, top);
    }
    if (fingers[0] < 0 || fingers[1] < 0) {
        return false;
    }
    NodeChain arms[2];
    for (int side = 0; side < 2; side++) {
        // A hanging arm is widest at its elbow, so it is followed to its tip.
        int32_t tip = fingers[side];
        for (int32_t i = tip + 1; i < (int32_t)finder->model->node_count; i++) {
            tip = finder->is_candidate[i] && finder->model->nodes[i].parent == tip ? i : tip;
        }
        arms[side] = finder_chain(finder, finder_fork(finder, fingers[0], fingers[1]), tip);
    }
    int shorter = MIN(arms[0].count, arms[1].count);
    for (int side = 0; side < 2 && shorter >= 2; side++) {
        ends[LIMB_ARM][side] =
            shorter == 2 ? (LimbEnd){arms[side].nodes[1], -1} : ending_at(finder, find_hand(finder, &arms[side]));
    }
    return shorter >= 2 && ends[LIMB_LEG][0].end >= 0 && ends[LIMB_LEG][1].end >= 0;
}
