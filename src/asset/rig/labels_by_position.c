// Labels the bones whose names are missing or misleading, from their positions in the idle pose.
#include "asset/rig/analysis.h"

// As fractions of the model's height.
static const float FORELEG_REACH = 0.15F, MIDLINE_WIDTH = 0.08F;

static bool any_part(const RigAnalysis *analysis, uint32_t parts) {
    for (uint32_t i = 0; i < analysis->model->node_count; i++) {
        if (PART_BIT(analysis->bones[i].part) & parts) {
            return true;
        }
    }
    return false;
}

static bool is_arm(const RigAnalysis *analysis, int32_t node) {
    return node >= 0 && (PART_BIT(analysis->bones[node].part) & ARM_BITS);
}

static int32_t arm_root(const RigAnalysis *analysis, int32_t node) {
    while (is_arm(analysis, analysis->model->nodes[node].parent)) {
        node = analysis->model->nodes[node].parent;
    }
    return node;
}

// A quadruped's forelegs are often named as arms, so two arms that reach the floor are relabelled as legs.
static void label_forelegs(RigAnalysis *analysis) {
    int32_t first = -1;
    for (int32_t i = 0; i < (int32_t)analysis->model->node_count; i++) {
        bool is_low = node_position(analysis, i).y < analysis->rig->floor + FORELEG_REACH * analysis->rig->height;
        if (is_low && (PART_BIT(analysis->bones[i].label) & ARM_BITS) && is_arm(analysis, i)) {
            int32_t root = arm_root(analysis, i);
            first = first < 0 ? root : first;
            if (root != first) {
                analysis->bones[first].label = analysis->bones[root].label = PART_LEG;
            }
        }
    }
}

static void measure_tops(RigAnalysis *analysis) {
    const ModelNode *nodes = analysis->model->nodes;
    BoneLabel *bones = analysis->bones;
    for (uint32_t i = 0; i < analysis->model->node_count; i++) {
        bones[i].top = bones[i].deforms ? node_position(analysis, i).y : -INFINITY;
    }
    for (uint32_t i = analysis->model->node_count; i-- > 0;) {
        if (nodes[i].parent >= 0) {
            bones[nodes[i].parent].top = fmaxf(bones[nodes[i].parent].top, bones[i].top);
        }
    }
}

// A leg runs from a foot up to the first bone with a descendant well above it, such as the pelvis.
static void label_leg(RigAnalysis *analysis, int32_t foot) {
    const Model *model = analysis->model;
    for (int32_t node = foot; model->nodes[node].parent >= 0; node = model->nodes[node].parent) {
        BoneLabel *bone = &analysis->bones[node];
        if (bone->label == PART_LEG ||
            bone->top > node_position(analysis, node).y + MIDLINE_WIDTH * analysis->rig->height) {
            return;
        }
        bone->label = PART_LEG;
    }
}

// The highest bone on the midline.
static int32_t find_head_top(const RigAnalysis *analysis) {
    float middle = 0;
    for (uint32_t s = 0; s < analysis->sole_count; s++) {
        middle += sole_position(analysis, s).x / (float)analysis->sole_count;
    }
    int32_t head_top = -1;
    for (uint32_t i = 0; i < analysis->model->node_count; i++) {
        vec3s at = node_position(analysis, i);
        if (analysis->bones[i].deforms && fabsf(at.x - middle) < 2 * MIDLINE_WIDTH * analysis->rig->height &&
            (head_top < 0 || at.y > node_position(analysis, head_top).y)) {
            head_top = (int32_t)i;
        }
    }
    return head_top;
}

static bool is_upper_body(const RigAnalysis *analysis, int32_t node) {
    return node >= 0 &&
           !((analysis->bones[node].descendant_labels | PART_BIT(analysis->bones[node].part)) & PART_BIT(PART_LEG));
}

// The chest is the ancestor of the top of the head from which the widest branch leaves.
static int32_t find_chest(const RigAnalysis *analysis, int32_t head_top) {
    int32_t chest = -1;
    float widest = MIDLINE_WIDTH * analysis->rig->height;
    for (uint32_t i = 0; i < analysis->model->node_count; i++) {
        int32_t parent = analysis->model->nodes[i].parent, fork = (int32_t)i;
        if (!rig_in_subtree(analysis, head_top, fork)) {
            fork = parent < 0 ? -1 : analysis->bones[parent].fork;
        }
        analysis->bones[i].fork = fork;
        if (analysis->bones[i].deforms && is_upper_body(analysis, fork)) {
            float width = fabsf(node_position(analysis, i).x - node_position(analysis, fork).x);
            chest = width > widest ? fork : chest;
            widest = fmaxf(widest, width);
        }
    }
    return chest;
}

static void label_upper_body(RigAnalysis *analysis) {
    int32_t head_top = find_head_top(analysis), chest = head_top < 0 ? -1 : find_chest(analysis, head_top);
    for (int32_t i = 0; chest >= 0 && i < (int32_t)analysis->model->node_count; i++) {
        int32_t parent = analysis->model->nodes[i].parent;
        BoneLabel *bone = &analysis->bones[i];
        if (!bone->deforms || !is_upper_body(analysis, i)) {
            continue;
        }
        if (rig_in_subtree(analysis, chest, i)) {
            bone->label = PART_SPINE;
        } else if (rig_in_subtree(analysis, head_top, i)) {
            bone->label = parent == chest && i != head_top ? PART_NECK : PART_HEAD;
        } else if (parent >= 0 && (parent == chest || analysis->bones[parent].label == PART_ARM)) {
            bone->label = PART_ARM;
        }
    }
}

// Rigify names its neck and head bones "spine" too, so spine bones above the shoulders are relabelled.
static void label_top_of_spine(RigAnalysis *analysis) {
    float shoulders = -INFINITY;
    for (uint32_t i = 0; i < analysis->model->node_count; i++) {
        if (is_arm(analysis, (int32_t)i) && !is_arm(analysis, analysis->model->nodes[i].parent)) {
            shoulders = fmaxf(shoulders, node_position(analysis, i).y);
        }
    }
    for (uint32_t i = 0; isfinite(shoulders) && i < analysis->model->node_count; i++) {
        BoneLabel *bone = &analysis->bones[i];
        if (bone->label == PART_SPINE && !(bone->descendant_labels & ARM_BITS) &&
            node_position(analysis, i).y >= shoulders) {
            bone->label = bone->descendant_labels & PART_BIT(PART_SPINE) ? PART_NECK : PART_HEAD;
        }
    }
}

void rig_label_by_position(RigAnalysis *analysis) {
    analysis_pose_idle(analysis);
    if (!analysis->rig->human.is_humanoid) {
        label_forelegs(analysis);
    }
    rig_propagate_labels(analysis);
    if (!any_part(analysis, PART_BIT(PART_LEG))) {
        measure_tops(analysis);
        for (uint32_t s = 0; s < analysis->sole_count; s++) {
            label_leg(analysis, (int32_t)analysis->soles[s].node);
        }
        rig_propagate_labels(analysis);
    }
    if (!any_part(analysis, PART_BIT(PART_SPINE) | ARM_BITS | HEAD_BITS)) {
        label_upper_body(analysis);
    } else if (!any_part(analysis, PART_BIT(PART_HEAD))) {
        label_top_of_spine(analysis);
    }
    rig_propagate_labels(analysis);
    rig_find_soles(analysis);
}
