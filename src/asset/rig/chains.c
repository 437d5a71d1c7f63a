// The root, and the three bones of each leg and arm that IK turns.
#include "asset/model/pose.h"
#include "asset/rig/analysis.h"
#include "asset/rig/words.h"

// As shares of the model's height.
static const float ANKLE_HEIGHT = 0.15F, PELVIS_SIZE = 0.1F, SHORTEST_LEG = 0.1F, SHORTEST_ARM = 0.15F;

static const char FEET[] = "foot feet ankle paw hoof", GIRDLES[] = "shoulder* clavicle collar* scapula hip pelvis";

enum { MAX_PATH = 16 };

// Bones from the top of a limb downwards.
typedef struct Path {
    int32_t count, nodes[MAX_PATH];
} Path;

static float distance(const Study *study, int32_t a, int32_t b) {
    return glms_vec3_distance(study_node(study, (uint32_t)a), study_node(study, (uint32_t)b));
}

static bool is_named(const Study *study, int32_t node, const char *patterns) {
    Words words = words_split(study->model->nodes[node].name);
    return words_have(&words, patterns);
}

// A foot that hangs off the root, where an artist's IK put it.
static bool is_loose_foot(const Study *study, int32_t node) {
    return study_starts_limb(study, (uint32_t)node, PART_BIT(PART_LEG)) &&
           (is_named(study, node, FEET) ||
            study_node(study, (uint32_t)node).y < study->rig->floor + ANKLE_HEIGHT * study->rig->height / 2);
}

static bool is_end(const Study *study, int32_t node) {
    return study->bones[node].label == PART_HAND || is_named(study, node, FEET);
}

// Down to the first hand or foot, or else to the bone furthest away.
static Path trace_limb(const Study *study, int32_t top) {
    int32_t tip = top;
    for (int32_t i = top + 1; i < (int32_t)study->model->node_count && !is_end(study, tip); i++) {
        if (study->bones[i].matters && model_is_within(study->model, i, top) &&
            (is_end(study, i) || distance(study, top, i) > distance(study, top, tip))) {
            tip = i;
        }
    }
    Path path = {.count = 1};
    for (int32_t node = tip; node != top; node = study->model->nodes[node].parent) {
        path.count++;
    }
    for (int32_t i = path.count, node = tip; i-- > 0; node = study->model->nodes[node].parent) {
        path.nodes[MIN(i, MAX_PATH - 1)] = node;
    }
    path.count = MIN(path.count, MAX_PATH - 1); // leaves room for a loose foot
    return path;
}

static void add_loose_foot(const Study *study, Path *path) {
    int32_t knee = path->nodes[path->count - 1], foot = -1;
    for (int32_t i = 0; !is_end(study, knee) && i < (int32_t)study->model->node_count; i++) {
        if (is_loose_foot(study, i) && (foot < 0 || distance(study, knee, i) < distance(study, knee, foot))) {
            foot = i;
        }
    }
    path->nodes[path->count] = foot;
    path->count += foot >= 0;
}

// A knee or an elbow is the joint that leaves the two longest bones, whatever twist bones lie between.
static float shorter_bone(const Study *study, RigChain chain) {
    return fminf(distance(study, chain.upper, chain.lower), distance(study, chain.lower, chain.end));
}

static bool fit_chain(const Study *study, const Path *path, RigChain *chain) {
    const int32_t *nodes = path->nodes;
    int32_t last = path->count - 1, first = 0;
    while (first + 2 < last && is_named(study, nodes[first], GIRDLES)) {
        first++;
    }
    float best = 0;
    for (int32_t i = first + 1; i < last; i++) {
        RigChain tried = is_end(study, nodes[last]) ? (RigChain){nodes[first], nodes[i], nodes[last]}
                                                    : (RigChain){nodes[i - 1], nodes[i], nodes[i + 1]};
        *chain = shorter_bone(study, tried) > best ? tried : *chain;
        best = fmaxf(best, shorter_bone(study, tried));
    }
    return best > 0;
}

// Left before right, and hind before fore.
static void sort_chains(const Study *study, RigChain *chains, uint32_t count) {
    for (uint32_t pass = 0; pass <= count; pass++) {
        bool by_side = pass == count;
        for (uint32_t i = 1; i < count; i += by_side ? 2 : 1) {
            vec3s a = study_node(study, (uint32_t)chains[i - 1].upper),
                  b = study_node(study, (uint32_t)chains[i].upper);
            if (by_side ? a.x < b.x : a.z > b.z) {
                RigChain swapped = chains[i];
                chains[i] = chains[i - 1];
                chains[i - 1] = swapped;
            }
        }
    }
}

static uint32_t find_limbs(const Study *study, uint32_t parts, RigChain *chains, uint32_t most) {
    uint32_t count = 0;
    for (int32_t i = 0; i < (int32_t)study->model->node_count && count < most; i++) {
        if (study_starts_limb(study, (uint32_t)i, parts) && !is_loose_foot(study, i)) {
            Path path = trace_limb(study, i);
            if (parts == PART_BIT(PART_LEG)) {
                add_loose_foot(study, &path);
            }
            count += fit_chain(study, &path, &chains[count]);
        }
    }
    sort_chains(study, chains, count);
    return count;
}

static bool suit_ik(const Study *study, const RigChain *chains, uint32_t count, float shortest) {
    bool suit = count > 0 && count % 2 == 0;
    for (uint32_t i = 0; i < count; i++) {
        float length =
            distance(study, chains[i].upper, chains[i].lower) + distance(study, chains[i].lower, chains[i].end);
        suit = suit && length >= shortest * study->rig->height;
    }
    return suit;
}

// The bone that carries every limb, or the top of the cluster of pelvis bones that it is in.
static int32_t find_root(const Study *study) {
    const ModelNode *nodes = study->model->nodes;
    int32_t root = -1;
    for (int32_t i = 0; i < (int32_t)study->model->node_count; i++) {
        if (study_starts_limb(study, (uint32_t)i, ~PART_BIT(PART_OTHER)) && !is_loose_foot(study, i)) {
            int32_t shared = root < 0 ? i : root;
            while (shared >= 0 && !model_is_within(study->model, i, shared)) {
                shared = nodes[shared].parent;
            }
            root = shared >= 0 ? shared : root;
        }
    }
    for (int32_t i = 0; root < 0 && i < (int32_t)study->model->node_count; i++) {
        root = nodes[i].is_joint && study->bones[i].matters ? i : root;
    }
    float near = PELVIS_SIZE * study->rig->height;
    while (root >= 0 && nodes[root].parent >= 0 && nodes[nodes[root].parent].is_joint &&
           distance(study, root, nodes[root].parent) < near &&
           study_node(study, (uint32_t)nodes[root].parent).y > study->rig->floor + near) {
        root = nodes[root].parent;
    }
    return root;
}

void rig_find_chains(Study *study) {
    Rig *rig = study->rig;
    study_pose_idle(study);
    rig->root = find_root(study);
    rig->leg_count = find_limbs(study, PART_BIT(PART_LEG), rig->legs, MAX_LEGS);
    rig->arm_count = find_limbs(study, ARM_BITS, rig->arms, MAX_ARMS);
    rig->foot_ik = rig->root >= 0 && suit_ik(study, rig->legs, rig->leg_count, SHORTEST_LEG);
    rig->hand_ik = suit_ik(study, rig->arms, rig->arm_count, SHORTEST_ARM);
}
