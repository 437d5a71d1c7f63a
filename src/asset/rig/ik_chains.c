// Finds the root bone, and the two-bone IK chain of each leg and arm.
#include "asset/model/name_tokens.h"
#include "asset/rig/analysis.h"

// As fractions of the model's height.
static const float ANKLE_HEIGHT = 0.15F, PELVIS_SIZE = 0.1F, SHORTEST_LEG = 0.1F, SHORTEST_ARM = 0.15F;

static const char FEET[] = "foot feet ankle paw hoof", GIRDLES[] = "shoulder* clavicle collar* scapula hip pelvis";

enum { MAX_PATH_BONES = 16 };

// Bones from the top of a limb downwards.
typedef struct BonePath {
    int32_t count, nodes[MAX_PATH_BONES];
} BonePath;

static float distance(const RigAnalysis *analysis, int32_t a, int32_t b) {
    return glms_vec3_distance(node_position(analysis, a), node_position(analysis, b));
}

static bool is_named(const RigAnalysis *analysis, int32_t node, const char *patterns) {
    return name_has_token(analysis->model->nodes[node].name, patterns);
}

// A foot that is not a child of its leg: IK rigs often parent it to the root.
static bool is_detached_foot(const RigAnalysis *analysis, int32_t node) {
    return rig_is_limb_root(analysis, node, PART_BIT(PART_LEG)) &&
           (is_named(analysis, node, FEET) ||
            node_position(analysis, node).y < analysis->rig->floor + ANKLE_HEIGHT * analysis->rig->height / 2);
}

static bool is_end_effector(const RigAnalysis *analysis, int32_t node) {
    return analysis->bones[node].label == PART_HAND || is_named(analysis, node, FEET);
}

// The bones from `top` down to the first hand or foot, or else to the furthest descendant.
static BonePath trace_limb(const RigAnalysis *analysis, int32_t top) {
    int32_t tip = top;
    for (int32_t i = top + 1; i < (int32_t)analysis->model->node_count && !is_end_effector(analysis, tip); i++) {
        if (analysis->bones[i].deforms && rig_in_subtree(analysis, i, top) &&
            (is_end_effector(analysis, i) || distance(analysis, top, i) > distance(analysis, top, tip))) {
            tip = i;
        }
    }
    BonePath path = {.count = 1};
    for (int32_t node = tip; node != top; node = analysis->model->nodes[node].parent) {
        path.count++;
    }
    for (int32_t i = path.count, node = tip; i-- > 0; node = analysis->model->nodes[node].parent) {
        path.nodes[MIN(i, MAX_PATH_BONES - 1)] = node;
    }
    path.count = MIN(path.count, MAX_PATH_BONES - 1); // leaves room for a detached foot
    return path;
}

static void add_detached_foot(const RigAnalysis *analysis, BonePath *path) {
    int32_t knee = path->nodes[path->count - 1], foot = -1;
    for (int32_t i = 0; !is_end_effector(analysis, knee) && i < (int32_t)analysis->model->node_count; i++) {
        if (is_detached_foot(analysis, i) &&
            (foot < 0 || distance(analysis, knee, i) < distance(analysis, knee, foot))) {
            foot = i;
        }
    }
    path->nodes[path->count] = foot;
    path->count += foot >= 0;
}

// The knee or elbow is the node that maximises this length, which skips any twist bones in between.
static float shorter_bone(const RigAnalysis *analysis, RigChain chain) {
    return fminf(distance(analysis, chain.upper, chain.lower), distance(analysis, chain.lower, chain.end));
}

static bool fit_chain(const RigAnalysis *analysis, const BonePath *path, RigChain *chain) {
    const int32_t *nodes = path->nodes;
    int32_t last = path->count - 1, first = 0;
    while (first + 2 < last && is_named(analysis, nodes[first], GIRDLES)) {
        first++;
    }
    float best = 0;
    for (int32_t i = first + 1; i < last; i++) {
        RigChain tried = is_end_effector(analysis, nodes[last]) ? (RigChain){nodes[first], nodes[i], nodes[last]}
                                                                : (RigChain){nodes[i - 1], nodes[i], nodes[i + 1]};
        *chain = shorter_bone(analysis, tried) > best ? tried : *chain;
        best = fmaxf(best, shorter_bone(analysis, tried));
    }
    return best > 0;
}

// Left before right, and hind before fore.
static void sort_chains(const RigAnalysis *analysis, RigChain *chains, uint32_t count) {
    for (uint32_t pass = 0; pass <= count; pass++) {
        bool by_side = pass == count;
        for (uint32_t i = 1; i < count; i += by_side ? 2 : 1) {
            vec3s a = node_position(analysis, chains[i - 1].upper), b = node_position(analysis, chains[i].upper);
            if (by_side ? a.x < b.x : a.z > b.z) {
                RigChain swapped = chains[i];
                chains[i] = chains[i - 1];
                chains[i - 1] = swapped;
            }
        }
    }
}

static uint32_t find_limbs(const RigAnalysis *analysis, uint32_t parts, RigChain *chains, uint32_t limit) {
    uint32_t count = 0;
    for (int32_t i = 0; i < (int32_t)analysis->model->node_count && count < limit; i++) {
        if (rig_is_limb_root(analysis, i, parts) && !is_detached_foot(analysis, i)) {
            BonePath path = trace_limb(analysis, i);
            if (parts == PART_BIT(PART_LEG)) {
                add_detached_foot(analysis, &path);
            }
            count += fit_chain(analysis, &path, &chains[count]);
        }
    }
    sort_chains(analysis, chains, count);
    return count;
}

static bool are_fit_for_ik(const RigAnalysis *analysis, const RigChain *chains, uint32_t count, float shortest) {
    bool are_fit = count > 0 && count % 2 == 0;
    for (uint32_t i = 0; i < count; i++) {
        float length =
            distance(analysis, chains[i].upper, chains[i].lower) + distance(analysis, chains[i].lower, chains[i].end);
        are_fit = are_fit && length >= shortest * analysis->rig->height;
    }
    return are_fit;
}

// The lowest common ancestor of the limbs, or the topmost of the pelvis bones that lie close to it.
static int32_t find_root(const RigAnalysis *analysis) {
    const ModelNode *nodes = analysis->model->nodes;
    int32_t root = -1;
    for (int32_t i = 0; i < (int32_t)analysis->model->node_count; i++) {
        if (rig_is_limb_root(analysis, i, ~PART_BIT(PART_OTHER)) && !is_detached_foot(analysis, i)) {
            int32_t shared = root < 0 ? i : root;
            while (shared >= 0 && !rig_in_subtree(analysis, i, shared)) {
                shared = nodes[shared].parent;
            }
            root = shared >= 0 ? shared : root;
        }
    }
    for (int32_t i = 0; root < 0 && i < (int32_t)analysis->model->node_count; i++) {
        root = nodes[i].is_bone && analysis->bones[i].deforms ? i : root;
    }
    float near = PELVIS_SIZE * analysis->rig->height;
    while (root >= 0 && nodes[root].parent >= 0 && nodes[nodes[root].parent].is_bone &&
           distance(analysis, root, nodes[root].parent) < near &&
           node_position(analysis, nodes[root].parent).y > analysis->rig->floor + near) {
        root = nodes[root].parent;
    }
    return root;
}

void rig_find_chains(RigAnalysis *analysis) {
    Rig *rig = analysis->rig;
    analysis_pose_idle(analysis);
    rig->root = find_root(analysis);
    rig->leg_count = find_limbs(analysis, PART_BIT(PART_LEG), rig->legs, MAX_LEGS);
    rig->arm_count = find_limbs(analysis, ARM_BITS, rig->arms, MAX_ARMS);
    if (rig->human.is_humanoid) {
        rig_take_human_chains(rig);
    }
    rig->foot_ik = rig->root >= 0 && are_fit_for_ik(analysis, rig->legs, rig->leg_count, SHORTEST_LEG);
    rig->hand_ik = are_fit_for_ik(analysis, rig->arms, rig->arm_count, SHORTEST_ARM);
}
